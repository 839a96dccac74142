"""Shares a large kernel's work among the cores. numpy lets go of the interpreter while it computes.

Waking a thread takes some tens of microseconds, as does each clash over the interpreter. So this
pays only for pieces in which each numpy call goes over some hundred thousand elements.
"""

from __future__ import annotations

import functools
import os
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

PIECE = 1 << 17  # elements
_HELPERS = min(os.cpu_count() or 1, 4) - 1  # more would only wait for memory
_blas_lock = threading.Lock()


def pieces(count: int, each: int = 1, size: int = PIECE) -> list[slice]:
    """Even slices of `count` items of `each` elements, with about `size` elements to a slice."""
    number = count * each // size
    if number > _HELPERS:  # so that no core waits for another's last piece
        number -= number % (_HELPERS + 1)
    number = max(min(number, count), 1)
    return [slice(count * i // number, count * (i + 1) // number) for i in range(number)]


def _serve(jobs: Any) -> None:
    np.seterr(all="ignore")
    while True:
        jobs.get()()


@functools.cache
def _helpers() -> tuple[Any, Any]:
    """The queue that the helper threads take their jobs from, and its class."""
    from queue import SimpleQueue

    jobs: Any = SimpleQueue()
    for _ in range(_HELPERS):
        threading.Thread(target=_serve, args=(jobs,), name="labrun", daemon=True).start()
    return jobs, SimpleQueue


def for_each(function: Callable[[T], object], items: Sequence[T], shared: bool = True) -> None:
    """Call `function` on each item. The caller works too, and never waits for a helper to start."""
    if len(items) == 1 or not shared:
        for item in items:
            function(item)
        return
    jobs, new_queue = _helpers()
    waiting, outcomes, left = iter(items), new_queue(), len(items)

    def help_out() -> None:
        for item in waiting:
            try:
                function(item)
            except Exception as error:
                outcomes.put(error)
            else:
                outcomes.put(None)

    for _ in range(min(_HELPERS, left - 1)):
        jobs.put(help_out)
    help_out()
    for error in filter(None, [outcomes.get() for _ in range(left)]):
        raise error


def by_rows(function: Callable[..., object], parts: Sequence[slice], *matrices: Any) -> None:
    """Call `function` on each part of the rows of some matrices, or stacks of matrices."""
    if len(parts) == 1:
        function(*matrices)
    else:
        for_each(lambda rows: function(*[x[..., rows, :] for x in matrices]), parts)


@functools.cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def for_each_product(function: Callable[[T], object], items: Sequence[T]) -> None:
    """`for_each` for matrix products, where BLAS's own threads would fight over the cores."""
    with _blas_lock, _blas().limit(limits=1):
        for_each(function, items)
