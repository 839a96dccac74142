"""A reader that leaves before the output ends, as `| more` or `| head` does."""

from __future__ import annotations

import errno
import os
import stat
from typing import TextIO


def reader_has_left(error: OSError, stream: TextIO) -> bool:
    """Windows calls a write to a closed pipe an invalid argument, not a broken pipe."""
    if os.name == "nt" and error.errno == errno.EINVAL and error.filename is None:
        return stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


def discard_the_rest(stream: TextIO) -> None:
    """Otherwise Python complains once more when it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
