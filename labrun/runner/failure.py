"""Turn an exception into what a student needs: their own lines, the message, and advice."""

from __future__ import annotations

import importlib.util
import linecache
import os
import re
import sys
from collections.abc import Iterable
from dataclasses import replace
from types import FrameType

import labrun
from labrun.engine.origin import is_students
from labrun.runner.imports import tensorflow_served, why_missing
from labrun.runner.record import Failure, Frame
from labrun.runner.source import syntax_advice

_MOST_FRAMES = 12

_PACKAGE_OF = {
    "matplotlib": "matplotlib",
    "mpl_toolkits": "matplotlib",
    "pylab": "matplotlib",
    "pandas": "pandas",
    "sklearn": "scikit-learn",
    "scipy": "scipy",
    "seaborn": "seaborn",
    "skimage": "scikit-image",
    "cv2": "opencv-python",
    "yaml": "pyyaml",
    "bs4": "beautifulsoup4",
    "IPython": "ipython",
    **{name: name for name in ("h5py", "jieba", "nltk", "requests", "six", "tqdm", "xlrd")},
}
_NEEDS_TENSORFLOW = {"keras", "tflearn", "tensorlayer", "tensorflow_hub", "tensorflow_datasets"}
_PYTHON_2_NAMES = {
    "xrange": "range",
    "raw_input": "input",
    "unicode": "str",
    "cPickle": "pickle",
    "urllib2": "urllib.request",
}


def explain(error: BaseException, *, with_cause: bool = True) -> Failure:
    import traceback

    failure = Failure(
        kind=type(error).__name__,
        message=str(getattr(error, "message", None) or error),
        advice=tuple(map(str, getattr(error, "__notes__", ()))),
        frames=_student_frames(traceback.walk_tb(error.__traceback__)),
        built_at=_built_at(error),
        traceback=_whole_traceback(error),
    )
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    # What labrun or a library handled on the way is no business of the student's.
    if with_cause and cause and (earlier := explain(cause, with_cause=False)).frames:
        failure = replace(failure, cause=earlier)

    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        failure = _at_syntax_error(failure, error, _frame(error.filename, error.lineno))
    elif isinstance(error, ImportError):
        failure = _at_import_error(failure, error)
    if isinstance(error, NameError | ImportError) and error.name in _PYTHON_2_NAMES:
        advice = f"{error.name} is from Python 2. In Python 3, use {_PYTHON_2_NAMES[error.name]}."
        return replace(failure, advice=(advice,))
    if isinstance(error, NameError | AttributeError) and not failure.advice:
        return replace(failure, advice=_spelling_advice(error))
    return failure


def _whole_traceback(error: BaseException) -> str:
    import traceback

    with tensorflow_served():  # to word a missing module, Python 3.15 imports its parent
        return "".join(traceback.format_exception(error))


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


def _short_path(path: str) -> str:
    """Without the current folder, where it is inside that."""
    return path.removeprefix(os.path.join(os.getcwd(), ""))


def _quote(frame: Frame) -> str:
    function = f", in {frame.function}" if frame.function not in ("", "<module>") else ""
    place = f'  File "{_short_path(frame.path)}", line {frame.line}{function}'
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


def _spelling_advice(error: NameError | AttributeError) -> tuple[str, ...]:
    import difflib
    import traceback

    if not error.name:
        return ()
    if isinstance(error, AttributeError):
        known = dir(error.obj)
    else:
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        known = [*frame.f_locals, *frame.f_globals, *frame.f_builtins]
    nearest = difflib.get_close_matches(error.name, known, 1, cutoff=0.75)
    return tuple(f"Did you mean {name}?" for name in nearest if name != error.name)


def _at_import_error(failure: Failure, error: ImportError) -> Failure:
    name = error.name or ""
    package = name.partition(".")[0]
    if package == "tensorflow" or name.startswith("labrun.tf"):
        if found := re.match(r"cannot import name '(\w+)'", error.msg):
            return replace(failure, message=why_missing(name, found[1]))
        if error.msg.startswith("No module named"):
            parent, _, child = name.rpartition(".")
            return replace(failure, message=why_missing(parent, child))
    elif isinstance(error, ModuleNotFoundError) and name == package:
        return replace(failure, advice=(*failure.advice, _install_advice(package)))
    return failure


def _install_advice(module: str) -> str:
    if module in _NEEDS_TENSORFLOW:
        return f"{module} needs the real TensorFlow, so labrun cannot run this program."
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    # Environments made by uv have no pip.
    has_pip = importlib.util.find_spec("pip")
    install = f"{python} -m pip install" if has_pip else f"uv pip install --python {python}"
    if module in _PACKAGE_OF:
        return f"Install it where labrun can import it:\n    {install} {_PACKAGE_OF[module]}"
    return (
        f"If {module}.py is a file of your course, put it in the same folder as the program.\n"
        f"If it is a library, install it where labrun can import it:\n    {install} {module}"
    )
