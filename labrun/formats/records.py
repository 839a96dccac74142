"""TFRecord framing, which event files share.

A record is its length (uint64), the checksum of that length, the data, and the data's checksum,
all little-endian.
"""

from __future__ import annotations

import contextlib
import os
import struct
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING

from google_crc32c import value as crc32c

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_LENGTH = struct.Struct("<Q")
_CHECKSUM = struct.Struct("<I")
_HEADER = struct.Struct("<8sI")
_LARGEST_READ = 1 << 24


def masked_crc32c(data: bytes | NDArray[np.uint8]) -> int:
    """The CRC-32C, rotated and offset so that data holding its own checksum is still protected."""
    crc: int = crc32c(data)
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


def frame(data: bytes) -> bytes:
    """Make one record."""
    length = _LENGTH.pack(len(data))
    return _HEADER.pack(length, masked_crc32c(length)) + data + _CHECKSUM.pack(masked_crc32c(data))


class RecordWriter:
    """Writes records with no buffer, so that what it has accepted survives even `kill -9`."""

    def __init__(self, path: str | os.PathLike[str], *, exclusive: bool = False) -> None:
        self.path = os.fspath(path)
        self._file = open(self.path, "xb" if exclusive else "wb", buffering=0)  # noqa: SIM115
        self._size = 0

    def write_framed(self, record: bytes) -> None:
        """Write a record whole or not at all: a full disk leaves the file readable."""
        try:
            written = self._file.write(record)
            while written < len(record):
                written += self._file.write(record[written:])
        except OSError as error:
            with contextlib.suppress(OSError):
                self._file.seek(self._size)
                self._file.truncate()
            error.filename = self.path
            raise
        self._size += written

    def close(self) -> None:
        self._file.close()


def read_records(path: str | os.PathLike[str], *, growing: bool = False) -> Iterator[bytes]:
    """Yield the data of each record in a file; see `read_stream`."""
    with open(path, "rb") as file:
        yield from read_stream(file, os.fspath(path), growing=growing)


def read_stream(file: IO[bytes], name: str, *, growing: bool = False) -> Iterator[bytes]:
    """Yield the data of each record, and raise DataLossError on reaching damage.

    In a file that may be `growing`, an unfinished last record is not damage.
    """
    offset = 0
    try:
        while first := file.read(1):
            length, checksum = _HEADER.unpack(first + _read_exactly(file, _HEADER.size - 1))
            if masked_crc32c(length) != checksum:
                raise _data_loss(name, "is damaged, or is not a file of records", offset)
            data = _read_exactly(file, _LENGTH.unpack(length)[0])
            if _CHECKSUM.unpack(_read_exactly(file, _CHECKSUM.size))[0] != masked_crc32c(data):
                raise _data_loss(name, "is damaged", offset)
            yield data
            offset += _HEADER.size + len(data) + _CHECKSUM.size
    except EOFError:
        if not growing:
            raise _data_loss(name, "is truncated", offset) from None


def _read_exactly(file: IO[bytes], size: int) -> bytes:
    """Read in pieces, so that a false length never allocates more than the file holds."""
    pieces = []
    while size:
        piece = file.read(min(size, _LARGEST_READ))
        if not piece:
            raise EOFError
        pieces.append(piece)
        size -= len(piece)
    return b"".join(pieces)


def _data_loss(name: str, problem: str, offset: int) -> Exception:
    from labrun.engine.errors import DataLossError

    error = DataLossError(None, None, f"{name} {problem}: cannot read the record at byte {offset}.")
    error.add_note("The records before it are intact. Copy or write the file again.")
    return error
