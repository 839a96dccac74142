import random
import struct
import tracemalloc

import pytest
from tensorboard.compat.tensorflow_stub.pywrap_tensorflow import masked_crc32c as reference_crc

from labrun.engine.errors import DataLossError
from labrun.formats.records import RecordWriter, frame, masked_crc32c, read_records
from labrun.formats.wire import varint


@pytest.fixture(params=range(4))
def written(request, tmp_path):
    rng = random.Random(request.param)
    records = [rng.randbytes(rng.choice([0, 1, 7, 130])) for _ in range(5)]
    writer = RecordWriter(tmp_path / "data")
    for record in records:
        writer.write_framed(frame(record))
    writer.close()
    return tmp_path / "data", records


def read_until_damage(path):
    found = []
    with pytest.raises(DataLossError) as caught:
        found.extend(read_records(path))
    assert str(path) in caught.value.message
    return found, caught.value.message


def test_round_trip(written):
    path, records = written
    assert list(read_records(path)) == records
    assert [masked_crc32c(record) for record in records] == list(map(reference_crc, records))


def test_every_truncation_keeps_the_whole_records(written):
    path, records = written
    content = path.read_bytes()
    ends = [sum(len(record) + 16 for record in records[:n]) for n in range(len(records) + 1)]
    for size in range(len(content)):
        path.write_bytes(content[:size])
        whole = records[: sum(end <= size for end in ends) - 1]
        assert list(read_records(path, growing=True)) == whole
        if size not in ends:
            found, message = read_until_damage(path)
            assert found == whole
            assert "truncated" in message


def test_every_flipped_byte_is_noticed(written):
    path, records = written
    content = path.read_bytes()
    for index in range(len(content)):
        damaged = bytearray(content)
        damaged[index] ^= 1 << index % 8
        path.write_bytes(damaged)
        found, message = read_until_damage(path)
        assert found == records[: len(found)]
        assert "damaged" in message


def test_a_huge_length_with_a_valid_checksum_allocates_little(tmp_path):
    length = struct.pack("<Q", 1 << 60)
    path = tmp_path / "data"
    path.write_bytes(frame(b"ok") + length + struct.pack("<I", masked_crc32c(length)) + b"abc")
    tracemalloc.start()
    found, message = read_until_damage(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (found, "truncated" in message) == ([b"ok"], True)
    assert peak < 50e6


@pytest.mark.parametrize(
    ("number", "encoded"),
    [(0, b"\0"), (127, b"\x7f"), (150, b"\x96\x01"), (-1, b"\xff" * 9 + b"\x01")],
)
def test_varint(number, encoded):
    assert varint(number) == encoded
