"""Finds the student's line behind a call into labrun."""

from __future__ import annotations

import functools
import os
import sys
from types import FrameType
from typing import TypeAlias

Origin: TypeAlias = tuple[str, int]  # file and line

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_LIBRARY = os.path.dirname(os.__file__) + os.sep


@functools.cache
def is_students(filename: str) -> bool:
    """Built-in labs count as the student's. Python's own library does not."""
    if filename.startswith(_PACKAGE):
        return filename.startswith(_PACKAGE + "exercises")
    return not filename.startswith((_LIBRARY, "<frozen"))


def find_origin() -> Origin | None:
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        if is_students(frame.f_code.co_filename):
            return frame.f_code.co_filename, frame.f_lineno
        frame = frame.f_back
    return None


def show_origin(origin: Origin | None) -> str:
    return "an unknown line" if origin is None else f"{os.path.basename(origin[0])}:{origin[1]}"
