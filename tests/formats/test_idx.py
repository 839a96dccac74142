import gzip
import struct
import tracemalloc

import numpy as np
import pytest

from labrun.formats import idx


def random_array(seed):
    random = np.random.default_rng(seed)
    return random.integers(0, 256, random.integers(1, 6, random.integers(1, 4)), np.uint8)


def read(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    return idx.read(tmp_path / "file")


def test_the_layout(tmp_path):
    content = b"\0\0\x08\2" + b"\0\0\0\1" + b"\0\0\0\2" + b"\7\xff"
    assert read(tmp_path, content).tolist() == [[7, 255]]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("seed", range(8))
def test_round_trip_and_every_truncation(tmp_path, seed, pack):
    content = pack(idx.encode(random_array(seed)))
    np.testing.assert_array_equal(read(tmp_path, content), random_array(seed), strict=True)
    for size in range(len(content)):
        with pytest.raises(ValueError, match="damaged"):
            read(tmp_path, content[:size])


@pytest.mark.parametrize("seed", range(8))
def test_a_flipped_bit_is_refused_or_harmless(tmp_path, seed):
    array, random = random_array(seed), np.random.default_rng(seed)
    plain = idx.encode(array)
    packed = gzip.compress(plain)
    # A plain file has no checksum, so only its header can be judged.
    for content, judged in [(packed, len(packed)), (plain, len(plain) - array.size)]:
        for position in range(judged):
            damaged = bytearray(content)
            damaged[position] ^= 1 << random.integers(8)
            try:
                found = read(tmp_path, damaged)
            except ValueError:
                continue
            np.testing.assert_array_equal(found, array, strict=True)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_false_size_allocates_nothing(tmp_path, pack):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="early"):
            read(tmp_path, pack(b"\0\0\x08\3" + struct.pack(">3I", *[2**32 - 1] * 3) + b"abc"))
        assert tracemalloc.get_traced_memory()[1] < 1 << 22
    finally:
        tracemalloc.stop()
