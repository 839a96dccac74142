"""Make Ctrl-C stop labrun wherever it lands.

Python raises KeyboardInterrupt in whatever code is running, and some code loses it: an exception in
`__del__` or a weakref callback is dropped, one in `__set_name__` becomes a RuntimeError, and an
extension module that is being imported turns it into an ImportError, or goes on without a word.
"""

from __future__ import annotations

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, NoReturn

from labrun.runner.patches import replaced


class CtrlC(KeyboardInterrupt):
    """Lets labrun choose the exit status.

    Once a plain KeyboardInterrupt has passed through `exec(text)`, as it may while a dataclass is
    imported, `python -m` counts it as unhandled and ends by the signal, whoever catches it.
    """


@contextmanager
def never_lost() -> Iterator[None]:
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield  # a background job ignores it
        return
    report = sys.unraisablehook

    def dropped(unraisable: Any) -> None:
        if isinstance(unraisable.exc_value, CtrlC):
            _insist(sys._getframe(1))
        else:
            report(unraisable)

    try:
        with replaced(sys, unraisablehook=dropped):
            signal.signal(signal.SIGINT, _pressed)
            yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _pressed(_: int, frame: FrameType | None) -> NoReturn:
    caller = None
    while frame is not None:
        code, frame = frame.f_code, frame.f_back
        if code.co_name == "__set_name__" or code.co_filename.startswith("<frozen importlib"):
            caller = frame
    if caller is not None:
        _insist(caller)
    raise CtrlC


def _insist(frame: FrameType) -> None:
    """Raise CtrlC as soon as `frame` goes on, unless that is with a CtrlC already."""

    def going_on(_: FrameType, event: str, argument: Any) -> None:
        sys.settrace(None)
        if event != "exception" or not isinstance(argument[1], CtrlC):
            raise CtrlC

    frame.f_trace = going_on
    sys.settrace(lambda *_: None)  # no frame's f_trace is called while this is unset
