"""TFRecord files from Python, plain or compressed."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from typing import IO, Self, cast

from labrun.engine import errors
from labrun.formats import records
from labrun.formats.files import AnyPath, os_errors
from labrun.tf.compat._text import as_bytes


class TFRecordCompressionType:
    NONE, ZLIB, GZIP = range(3)


_COMPRESSION_NAMES = ["", "ZLIB", "GZIP"]
_WINDOW_BITS = {"ZLIB": zlib.MAX_WBITS, "GZIP": 16 + zlib.MAX_WBITS}


class TFRecordOptions:
    def __init__(
        self, compression_type: int | str | None = None, *, compression_level: int | None = None
    ) -> None:
        self.get_compression_type_string(compression_type)
        self.compression_type = compression_type
        self.compression_level = compression_level

    @classmethod
    def get_compression_type_string(cls, options: "Options") -> str:
        kind = options.compression_type if isinstance(options, TFRecordOptions) else options
        if not kind or kind in range(len(_COMPRESSION_NAMES)):
            return _COMPRESSION_NAMES[int(kind or 0)]
        if kind not in _COMPRESSION_NAMES:
            raise ValueError(f"Expected the compression type 'GZIP', 'ZLIB' or '', got {kind!r}")
        return str(kind)


Options = TFRecordOptions | int | str | None


class TFRecordWriter:
    def __init__(self, path: AnyPath, options: Options = None) -> None:
        kind = TFRecordOptions.get_compression_type_string(options)
        level = options.compression_level if isinstance(options, TFRecordOptions) else None
        self._compressor = (
            zlib.compressobj(-1 if level is None else level, wbits=_WINDOW_BITS[kind])
            if kind
            else None
        )
        with os_errors(path):
            self._writer = records.RecordWriter(os.fsdecode(path))
        self._closed = False

    def write(self, record: bytes | str) -> None:
        self._put(records.frame(as_bytes(record)), zlib.Z_NO_FLUSH)

    def flush(self) -> None:
        self._put(b"", zlib.Z_SYNC_FLUSH)

    def close(self) -> None:
        if not self._closed:
            self._put(b"", zlib.Z_FINISH)
            self._closed = True
            self._writer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        """A compressed file that was never closed would lack its end."""
        if hasattr(self, "_closed"):
            self.close()

    def _put(self, content: bytes, flush: int) -> None:
        if self._closed:
            message = f"The writer of {self._writer.path} is closed"
            raise errors.FailedPreconditionError(None, None, message)
        if self._compressor:
            content = self._compressor.compress(content) + self._compressor.flush(flush)
        with os_errors(self._writer.path):
            self._writer.write_framed(content)


def tf_record_iterator(path: AnyPath, options: Options = None) -> Iterator[bytes]:
    kind = TFRecordOptions.get_compression_type_string(options)
    name = os.fsdecode(path)
    with os_errors(path), open(path, "rb") as file:
        try:
            yield from records.read_stream(_unpacked(file, kind), name)
        except (zlib.error, gzip.BadGzipFile) as cause:
            message = f"{name} is damaged, or is not compressed with {kind}: {cause}"
            raise errors.DataLossError(None, None, message) from None


def _unpacked(file: IO[bytes], kind: str) -> IO[bytes]:
    if kind == "GZIP":
        return cast(IO[bytes], gzip.GzipFile(fileobj=file))
    return io.BytesIO(zlib.decompress(file.read())) if kind == "ZLIB" else file
