import shutil
import tracemalloc

import numpy as np
import pytest

from labrun.engine.errors import DataLossError, NotFoundError
from labrun.formats.checkpoint import layout, snappy, table, varint, writer
from labrun.formats.checkpoint.reader import Checkpoint
from labrun.formats.records import masked_crc32c
from tests.formats.checkpoint.samples import TENSORFLOW, comparable, random_values, read_all


def test_reads_every_type_as_tensorflow_wrote_it():
    assert comparable(read_all(TENSORFLOW / "types")) == comparable(
        {
            "layer/weights": np.array([[0, 0.25, 0.5], [0.75, 1, 1.25]], np.float32),
            "double": np.array(2.5),
            "half": np.array([1.5, -2], np.float16),
            "step": np.array(1 << 40, np.int64),
            "int32": np.array([-7], np.int32),
            "int16": np.array([-3], np.int16),
            "int8": np.array([-3], np.int8),
            "uint8": np.array([255], np.uint8),
            "flags": np.array([True, False]),
            "complex": np.array([1 + 2j], np.complex64),
            "words": np.array([[b"ab", b""], ["中".encode(), b"x" * 200]], object),
            "empty": np.zeros((0, 3), np.float32),
        }
    )


def test_reads_shards_and_partitioned_variables():
    assert len(layout.data_files(str(TENSORFLOW / "sharded-7"))) > 1
    assert comparable(read_all(TENSORFLOW / "sharded-7")) == comparable(
        {
            "rows": np.arange(400, dtype=np.float32).reshape(200, 2),
            "on_0": np.array([0, 10], np.int32),
            "on_1": np.array([1, 10], np.int32),
        }
    )


@pytest.mark.parametrize(
    ("compressed", "plain"),
    [
        (b"\x03\x08abc", b"abc"),
        (b"\x3d\xf0\x3c" + b"x" * 61, b"x" * 61),
        (b"\x09\x04ab\x0d\x02", b"ababababa"),
        (b"\x06\x0cabcd\x06\x03\x00", b"abcdbc"),
        (b"\x05\x0cabcd\x03\x04\x00\x00\x00", b"abcda"),
    ],
)
def test_snappy_elements(compressed, plain):
    assert snappy.decompress(compressed) == plain


@pytest.mark.parametrize("compressed", [b"", b"\x03\x08ab", b"\x04\x01\x09", b"\xff\xff\xff\x7f"])
def test_snappy_refuses_damage(compressed):
    with pytest.raises(ValueError, match=r"length|compressed"):
        snappy.decompress(compressed)


def test_reads_a_compressed_block():
    def sealed(block, compression):
        return block + compression + masked_crc32c(block + compression).to_bytes(4, "little")

    restarts = b"\0\0\0\0\1\0\0\0"
    # The row k -> "aaaaaaaaa", whose last eight bytes are a copy.
    rows = b"\x15\x10\0\1\x09ka\x11\x01\x1c" + restarts
    directory = b"\0\1\2k" + varint.encode(0, len(rows)) + restarts
    footer = varint.encode(0, 0, len(rows) + 5, len(directory)).ljust(40, b"\0")
    content = sealed(rows, b"\1") + sealed(directory, b"\0") + footer + table.encode({})[-8:]
    assert table.decode(content) == {b"k": b"a" * 9}


@pytest.mark.parametrize("seed", range(12))
def test_truncation_is_refused(tmp_path, seed):
    writer.write(str(tmp_path / "m"), random_values(seed) | {"z": np.ones(2)})
    random = np.random.default_rng(seed)
    for path in list(tmp_path.iterdir()):
        whole = path.read_bytes()
        for size in {0, len(whole) - 1, *random.integers(0, len(whole), 10)}:
            path.write_bytes(whole[:size])
            with pytest.raises(DataLossError, match=path.name):
                read_all(tmp_path / "m")
        path.write_bytes(whole)


@pytest.mark.parametrize("name", ["types.index", "types.data-00000-of-00001"])
def test_no_flipped_bit_changes_a_value_unnoticed(tmp_path, name):
    shutil.copytree(TENSORFLOW, tmp_path, dirs_exist_ok=True)
    expected = comparable(read_all(tmp_path / "types"))
    whole = (tmp_path / name).read_bytes()
    random = np.random.default_rng(0)
    harmless = 0
    for position in range(len(whole)):
        damaged = bytearray(whole)
        damaged[position] ^= 1 << random.integers(8)
        (tmp_path / name).write_bytes(damaged)
        try:
            assert comparable(read_all(tmp_path / "types")) == expected
            harmless += 1
        except DataLossError:
            pass
    # Only the index has bytes that nothing reads: its empty block and the footer's padding.
    assert harmless <= (53 if name.endswith("index") else 0)


@pytest.mark.parametrize(
    "entry",
    [
        {"dtype": 1, "size": 1 << 40},
        {"dtype": 1, "size": 8, "offset": 1 << 63},
        {"dtype": 1, "size": 8, "shape": {"dim": [{"size": 1 << 40}]}},
        {"dtype": 7, "size": 8, "shape": {"dim": [{"size": 1 << 40}]}},
        {"dtype": 1, "shape": {"dim": [{"size": 1 << 40}]}, "slices": [{"extent": [{}]}]},
    ],
)
def test_a_false_length_allocates_nothing(tmp_path, entry):
    writer.write(str(tmp_path / "m"), {"w": np.zeros(2, np.float32)})
    index = tmp_path / "m.index"
    row = layout.Entry(crc32c=masked_crc32c(bytes(8)), **entry).SerializeToString()
    index.write_bytes(table.encode(table.decode(index.read_bytes()) | {b"w": row}))
    tracemalloc.start()
    try:
        with pytest.raises(DataLossError):
            read_all(tmp_path / "m")
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("asked", "advice"),
    [
        ("types.index", "Leave out the file's ending"),
        ("types.data-00000-of-00001", "Leave out the file's ending"),
        ("sharded", "sharded-7"),
        ("", "latest_checkpoint"),
        ("elsewhere/model", "Run the program that saves them"),
    ],
)
def test_a_wrong_name_says_what_was_meant(asked, advice):
    with pytest.raises(NotFoundError, match=advice):
        Checkpoint(str(TENSORFLOW / asked))


def test_an_unknown_tensor_lists_the_nearest():
    with pytest.raises(NotFoundError, match="are: layer/weights"):
        Checkpoint(str(TENSORFLOW / "types")).read("layer_1/weights")
