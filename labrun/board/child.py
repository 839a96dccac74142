"""A child process that ends when labrun does, however labrun ends.

Each child watches its standard input. The system closes that pipe when labrun's process goes, even
after `kill -9`, and that is the child's signal to leave.
"""

import contextlib
import queue
import subprocess
import sys
import threading
import time
from collections import deque
from pathlib import Path

PROGRAMS = Path(__file__).with_name("programs")
_END_OF_OUTPUT = "\x04"  # the line by which a child that lives on says that no more will come


class ChildError(Exception):
    """The child ended or fell silent. The message is the last of what it printed."""


class Child:
    """One of `programs/`, spoken to in lines of text."""

    def __init__(self, program: str, *arguments: str) -> None:
        # -P keeps the current folder off sys.path: it may hold a student's tensorboard.py.
        # Without UTF-8 mode, a child on Windows would answer in the locale's code page.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-X", "utf8", str(PROGRAMS / program), *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            # Ctrl-C is for labrun, which then stops its children in order.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._last_words: deque[str] = deque(maxlen=6)
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            for line in output:
                if text := line.strip():
                    self._lines.put(None if text == _END_OF_OUTPUT else text)
        self._lines.put(None)

    def send(self, line: str) -> None:
        assert self._process.stdin
        # If it has ended, or another thread has closed it, `expect` tells why.
        with contextlib.suppress(OSError, ValueError):
            print(line, file=self._process.stdin, flush=True)

    def expect(self, prefix: str, timeout: float = float("inf")) -> str:
        """Wait for a line that starts with `prefix`, and return the rest of it."""
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline:
            try:
                line = self._lines.get(timeout=0.2)  # Ctrl-C cannot end a long wait on Windows
            except queue.Empty:
                continue
            if line is None:
                self._lines.put(None)
                raise ChildError("\n".join(self._last_words) or "it ended without a message")
            if line.startswith(prefix):
                return line.removeprefix(prefix)
            self._last_words.append(line)
        raise ChildError(f"no answer in {timeout:g} seconds")

    def close(self, patience: float = 0) -> None:
        """End the child, after up to `patience` seconds for it to tidy up."""
        assert self._process.stdin
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        self._process.kill()
        self._process.wait()
