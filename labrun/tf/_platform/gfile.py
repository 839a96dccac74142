"""GFile: a binary file that takes and gives UTF-8 text unless its mode has a `b`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, Self

from labrun.engine import errors
from labrun.formats.files import AnyPath, os_errors
from labrun.tf.compat._text import as_bytes, as_text


class GFile:
    """As in TensorFlow, the file is opened by the first read or write, which is what can fail."""

    def __init__(self, name: AnyPath, mode: str = "r") -> None:
        self._access = mode.replace("b", "")
        if self._access not in ("r", "w", "a", "r+", "w+", "a+"):
            message = f"Expected a mode of r, w, a, r+, w+ or a+, with or without b, not {mode!r}"
            raise errors.InvalidArgumentError(None, None, message)
        self.name, self.mode = name, mode
        self._file: IO[bytes] | None = None

    def read(self, n: int = -1) -> Any:
        with self._reading() as file:
            return self._present(file.read(n))

    def readline(self) -> Any:
        with self._reading() as file:
            return self._present(file.readline().replace(b"\r", b""))

    def readlines(self) -> list[Any]:
        return list(self)

    def write(self, file_content: str | bytes) -> None:
        if self._access == "r":
            raise self._wrong_mode("writing")
        if self._file and not self._file.writable():
            self.close()
        with self._open() as file:
            file.write(as_bytes(file_content))

    def seek(self, offset: int = 0, whence: int = 0) -> None:
        with self._reading() as file:
            file.seek(offset, whence)

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        with self._open() as file:
            return file.tell()

    def size(self) -> int:
        with os_errors(self.name):
            return os.path.getsize(self.name)

    def flush(self) -> None:
        if self._file:
            with self._open() as file:
                file.flush()

    def close(self) -> None:
        if self._file:
            with self._open() as file:
                self._file = None
                file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        if line := self.readline():
            return line
        raise StopIteration

    next = __next__

    @contextmanager
    def _open(self, access: str = "") -> Iterator[IO[bytes]]:
        with os_errors(self.name):
            self._file = self._file or open(self.name, f"{access or self._access}b")  # noqa: SIM115
            yield self._file

    @contextmanager
    def _reading(self) -> Iterator[IO[bytes]]:
        if self._access in ("w", "a"):
            raise self._wrong_mode("reading")
        with self._open("r") as file:  # only a write empties a file in mode w+
            yield file

    def _present(self, content: bytes) -> str | bytes:
        try:
            return content if "b" in self.mode else as_text(content)
        except UnicodeDecodeError as error:
            error.add_note(f"{self.name!s} is not UTF-8 text. Open an image or a model with 'rb'.")
            raise

    def _wrong_mode(self, purpose: str) -> Exception:
        message = f"{self.name!s} is open with mode {self.mode!r}, not for {purpose}"
        return errors.PermissionDeniedError(None, None, message)
