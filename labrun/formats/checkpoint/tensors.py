"""One tensor as the bytes of a .data file.

Numbers are stored little-endian in C order. Strings are stored as all their lengths, a checksum
of those lengths, and then all their bytes.
"""

import itertools
import math
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from labrun.formats.checkpoint import varint
from labrun.formats.records import masked_crc32c

Array = NDArray[Any]
Bytes = NDArray[np.uint8]


def encode(value: Array) -> tuple[Bytes, int]:
    """The stored form of a value, and its checksum."""
    if value.dtype != object:
        stored = value.ravel().view(np.uint8)
        return stored, masked_crc32c(stored)
    strings = list(value.flat)
    lengths = [len(string) for string in strings]
    counted = _as_words(lengths)
    rest = struct.pack("<I", masked_crc32c(counted)) + b"".join(strings)
    return np.frombuffer(varint.encode(*lengths) + rest, np.uint8), masked_crc32c(counted + rest)


def decode(stored: Bytes, checksum: int, dtype: np.dtype[Any], shape: list[int]) -> Array:
    """The value that `encode` stored. A ValueError says what is damaged."""
    count = math.prod(shape)
    if dtype.hasobject:
        return _decode_strings(stored.tobytes(), checksum, count).reshape(shape)
    _verify(stored, checksum)
    if stored.size != count * dtype.itemsize:
        raise ValueError(f"{stored.size} bytes are not {count} values of type {dtype}")
    return stored.view(dtype).reshape(shape)


def _decode_strings(stored: bytes, checksum: int, count: int) -> Array:
    lengths, start = varint.decode(stored, 0, count)
    if start + 4 + sum(lengths) != len(stored):
        raise ValueError("the lengths of its strings do not add up")
    _verify(_as_words(lengths) + stored[start:], checksum)
    bounds = itertools.pairwise(itertools.accumulate(lengths, initial=start + 4))
    return np.fromiter((stored[begin:end] for begin, end in bounds), object, count)


def _as_words(lengths: list[int]) -> bytes:
    """Checksums cover the lengths as 32-bit words, although they are not stored that way."""
    return struct.pack(f"<{len(lengths)}I", *lengths)


def _verify(content: bytes | Bytes, checksum: int) -> None:
    if masked_crc32c(content) != checksum:
        raise ValueError("its bytes do not match their checksum")
