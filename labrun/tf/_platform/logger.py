"""The standard library's logger named `tensorflow`."""

import functools
import logging
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

_calls_by_line: Counter[tuple[str, int]] = Counter()


@functools.cache
def get_logger() -> logging.Logger:
    logger = logging.getLogger("tensorflow")
    if not logging.getLogger().handlers:  # otherwise the program has set up logging itself
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter(logging.BASIC_FORMAT))
        logger.addHandler(handler)
    return logger


def get_verbosity() -> int:
    return get_logger().getEffectiveLevel()


def set_verbosity(v: int | str) -> None:
    get_logger().setLevel(v)


def log(level: int, msg: object, *args: object, **kwargs: Any) -> None:
    get_logger().log(level, msg, *args, **{"stacklevel": 2, **kwargs})


def _at(level: int) -> Callable[..., None]:
    return functools.partial(log, level)


debug = _at(logging.DEBUG)
info = _at(logging.INFO)
warn = warning = _at(logging.WARNING)
error = _at(logging.ERROR)
fatal = _at(logging.FATAL)
vlog = log


def log_if(level: int, msg: object, condition: object, *args: object) -> None:
    if condition:
        log(level, msg, *args, stacklevel=3)


def log_every_n(level: int, msg: object, n: int, *args: object) -> None:
    if _earlier_calls() % n == 0:
        log(level, msg, *args, stacklevel=3)


def log_first_n(level: int, msg: object, n: int, *args: object) -> None:
    if _earlier_calls() < n:
        log(level, msg, *args, stacklevel=3)


def _earlier_calls() -> int:
    """How often the line that called our caller has done so before."""
    frame = sys._getframe(2)
    line = frame.f_code.co_filename, frame.f_lineno
    _calls_by_line[line] += 1
    return _calls_by_line[line] - 1
