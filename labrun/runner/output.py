"""Keep what the program prints, and pass it on if asked."""

from __future__ import annotations

import codecs
import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TextIO

from labrun.runner.patches import replaced
from labrun.runner.pipes import discard_the_rest, reader_has_left

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

KEPT_BYTES = 500_000
"""How much is kept of each end of a long output."""


class Output(io.RawIOBase):
    """The bytes beneath the program's `sys.stdout`, which is always UTF-8.

    Scripts reach for `sys.stdout.buffer` and wrap it anew, so a stand-in for text would not do.
    """

    name = "<stdout>"

    def __init__(self, console: TextIO | None) -> None:
        self.reader_left = False
        """Whether the other end of a pipe has closed, as `| head` does."""
        self._console = console
        self._head = bytearray()
        self._tail = bytearray()
        self._omitted = 0

    @contextmanager
    def installed(self) -> Iterator[None]:
        unbuffered = getattr(self._console, "write_through", False)
        stream = io.TextIOWrapper(
            self,
            encoding="utf-8",
            errors="backslashreplace",
            line_buffering=self.isatty(),
            write_through=unbuffered,
        )
        sys.stdout.flush()
        with replaced(sys, stdout=stream):
            try:
                yield
            finally:
                for each in (stream, sys.stdout):
                    with suppress(OSError, ValueError):  # a broken pipe, or a detached stream
                        each.flush()

    def text(self) -> str:
        omitted = self._omitted + max(0, len(self._tail) - KEPT_BYTES)
        gap = f"\n[... {omitted:,} bytes left out ...]\n".encode() if omitted else b""
        kept = self._head + gap + self._tail[-KEPT_BYTES:]
        return kept.decode("utf-8", "replace").replace("\r\n", "\n")

    def write(self, buffer: ReadableBuffer, /) -> int:
        data = bytes(buffer)
        room = KEPT_BYTES - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        if len(self._tail) > 2 * KEPT_BYTES:
            self._omitted += len(self._tail) - KEPT_BYTES
            del self._tail[:-KEPT_BYTES]
        if self._console is not None:
            self._pass_on(data, self._console)
        return len(data)

    def _pass_on(self, data: bytes, console: TextIO) -> None:
        if codecs.lookup(console.encoding).name != "utf-8":
            data = data.decode("utf-8", "replace").encode(console.encoding, "replace")
        try:
            console.buffer.write(data)
            console.buffer.flush()
        except OSError as error:
            if not reader_has_left(error, console):
                raise
            discard_the_rest(console)
            self.reader_left = True
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._console is not None and self._console.isatty()

    def fileno(self) -> int:
        return (self._console or sys.stderr).fileno()
