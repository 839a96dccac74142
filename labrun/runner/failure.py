"""Turn an exception into what a student needs: their own lines, the message, and advice."""

from __future__ import annotations

import linecache
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from types import FrameType

import labrun
from labrun.engine.origin import is_students
from labrun.runner.imports import tensorflow_served, why_missing
from labrun.runner.paths import short_path
from labrun.runner.record import Failure, Frame
from labrun.runner.source import syntax_advice

_MOST_FRAMES = 12
_TENSORFLOW = re.compile(r"(tensorflow|labrun\.tf)\b")


def explain(error: BaseException, *, with_cause: bool = True) -> Failure:
    import traceback

    from labrun.runner.advice import advise

    frames = _student_frames(traceback.walk_tb(error.__traceback__))
    notes = getattr(error, "__notes__", None) or advise(error, frames[-1] if frames else None)
    with tensorflow_served():  # to word a missing module, Python 3.15 imports its parent
        whole = "".join(traceback.format_exception(error))
    failure = Failure(
        kind=type(error).__name__,
        message=_message(error),
        advice=tuple(map(str, notes)),
        frames=frames,
        built_at=_built_at(error),
        traceback=whole,
    )
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    # What labrun or a library handled on the way is no business of the student's.
    if with_cause and cause and (earlier := explain(cause, with_cause=False)).frames:
        failure = replace(failure, cause=earlier)

    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return _at_syntax_error(failure, error, _frame(error.filename, error.lineno))
    return failure


def describe(failure: Failure, *, full: bool = False) -> str:
    """The failure as plain text. With `full`, Python's own traceback, labrun's frames included."""
    lines = []
    if full:
        lines.append(failure.traceback.rstrip("\n"))
    else:
        if failure.cause:
            lines += [describe(failure.cause), "", "While handling that error:", ""]
        if failure.frames:
            lines += ["Traceback (most recent call last):", *map(_quote, failure.frames)]
        lines.append(f"{failure.kind}: {failure.message}".removesuffix(": "))
    if failure.built_at:
        lines += ["", "The op was built here:", _quote(failure.built_at)]
    if advice := [note for note in failure.advice if not (full and note in failure.traceback)]:
        lines += ["", *advice]
    return "\n".join(lines)


def _quote(frame: Frame) -> str:
    function = f", in {frame.function}" if frame.function not in ("", "<module>") else ""
    place = f'  File "{short_path(frame.path)}", line {frame.line}{function}'
    return f"{place}\n    {frame.source}" if frame.source else place


def _frame(path: str, line: int, function: str = "") -> Frame:
    return Frame(path, line, linecache.getline(path, line).strip(), function)


def _is_shown(path: str) -> bool:
    """An installed library's frames say no more to a beginner than labrun's do."""
    installed = f"-packages{os.sep}" in path and not path.startswith(labrun.__path__[0])
    return is_students(path) and not installed and not path.startswith("<")


def _student_frames(steps: Iterable[tuple[FrameType, int]]) -> tuple[Frame, ...]:
    frames = [
        _frame(frame.f_code.co_filename, line, frame.f_code.co_name)
        for frame, line in steps
        if _is_shown(frame.f_code.co_filename)
    ]
    if len(frames) > _MOST_FRAMES:  # runaway recursion repeats a few lines a thousand times
        frames = list(dict.fromkeys(reversed(frames)))[::-1]
    return tuple(frames)


def _built_at(error: BaseException) -> Frame | None:
    origin = getattr(getattr(error, "op", None), "origin", None)
    return _frame(*origin) if origin else None


def _at_syntax_error(failure: Failure, error: SyntaxError, place: Frame) -> Failure:
    advice = (*failure.advice, *syntax_advice(error))
    return replace(failure, message=error.msg, frames=(*failure.frames, place), advice=advice)


def _message(error: BaseException) -> str:
    """Python's, except for an import from TensorFlow, where it would speak of `labrun.tf`."""
    if isinstance(error, ImportError) and error.name and _TENSORFLOW.match(error.name):
        if found := re.match(r"cannot import name '(\w+)'", error.msg):
            return why_missing(error.name, found[1])
        if error.msg.startswith("No module named"):
            parent, _, child = error.name.rpartition(".")
            return why_missing(parent, child)
    return str(getattr(error, "message", None) or error)
