"""IDX, the format of MNIST: two zero bytes, a type, a rank, the sizes, then the values."""

import gzip
import math
import struct
import zlib
from io import BufferedIOBase
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_BYTES = b"\0\0\x08"  # the only type of value that image sets use
_GZIP = b"\x1f\x8b"
_CHUNK = 1 << 20


def read(path: Path) -> NDArray[np.uint8]:
    """The array in a file, gzipped or not. A ValueError says what is wrong with it."""
    try:
        with path.open("rb") as file:
            # Browsers unpack a download and keep its .gz name, so the name says nothing.
            gzipped = file.peek(2).startswith(_GZIP)
            return _read_array(gzip.GzipFile(fileobj=file) if gzipped else file)
    except (ValueError, EOFError, zlib.error, gzip.BadGzipFile) as cause:
        error = ValueError(f"{path} is damaged or is not an IDX file: {cause}")
        error.add_note("A download that was cut short looks like this. Fetch the file again.")
        raise error from None


def encode(array: NDArray[np.uint8]) -> bytes:
    return _BYTES + struct.pack(f">B{array.ndim}I", array.ndim, *array.shape) + array.tobytes()


def _read_array(stream: BufferedIOBase) -> NDArray[np.uint8]:
    magic = _read_exactly(stream, 4)
    if not magic.startswith(_BYTES):
        raise ValueError(f"it starts with {bytes(magic)!r}")
    rank = magic[3]
    shape = struct.unpack(f">{rank}I", _read_exactly(stream, 4 * rank))
    values = _read_exactly(stream, math.prod(shape))
    if stream.read(1):  # reaching the end is also what makes gzip verify its checksum
        raise ValueError(f"it holds more than its shape {list(shape)} says")
    return np.frombuffer(values, np.uint8).reshape(shape)


def _read_exactly(stream: BufferedIOBase, size: int) -> bytearray:
    """Memory grows with what is there, not with what a header claims."""
    content = bytearray()
    while len(content) < size:
        chunk = stream.read(min(_CHUNK, size - len(content)))
        if not chunk:
            raise ValueError(f"it ends {size - len(content)} bytes early")
        content += chunk
    return content
