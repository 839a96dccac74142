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
_blas_lock = threading.RLock()  # a signal handler may run a step in the middle of another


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
def _jobs() -> Any:
    """The queue that the helper threads take their jobs from."""
    from queue import SimpleQueue

    jobs: Any = SimpleQueue()
    for _ in range(_HELPERS):
        threading.Thread(target=_serve, args=(jobs,), name="labrun", daemon=True).start()
    return jobs


def _forget_threads() -> None:
    """A forked child has neither the helpers nor a thread that held the lock."""
    global _blas_lock
    _blas_lock = threading.RLock()
    _jobs.cache_clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_threads)


def for_each(function: Callable[[T], object], items: Sequence[T], shared: bool = True) -> None:
    """Call `function` on each item. The caller works too, and never waits for a helper to start."""
    if len(items) == 1 or not shared:
        for item in items:
            function(item)
        return
    waiting, errors = iter(items), []
    at_work = [threading.Lock() for _ in range(min(_HELPERS, len(items) - 1))]

    def work(lock: threading.Lock) -> None:
        with lock:
            for item in waiting:
                try:
                    function(item)
                except Exception as error:
                    errors.append(error)

    try:
        for lock in at_work:
            _jobs().put(functools.partial(work, lock))
        work(threading.Lock())
        _wait_for(at_work)
    except BaseException:  # after Ctrl-C, no helper may go on changing a variable
        list(waiting)
        _wait_for(at_work)
        raise
    if errors:
        raise errors[0]


def _wait_for(locks: Sequence[threading.Lock]) -> None:
    for lock in locks:
        with lock:
            pass


def total(each: Callable[..., object], term: Callable[[T], Any], items: Sequence[T]) -> Any:
    """The sum of the items' terms, which are new arrays. `each` is a kind of `for_each`.

    They are added in order, so that a run repeats exactly, and early, so that few are held.
    """
    terms: dict[int, Any] = {}
    lock, following = threading.Lock(), 1

    def add(number: int) -> None:
        nonlocal following
        terms[number] = term(items[number])
        with lock:
            while 0 in terms and following in terms:
                terms[0] += terms.pop(following)
                following += 1

    each(add, range(len(items)))
    return terms[0]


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
    if len(items) == 1:  # it has all the cores to itself
        function(items[0])
        return
    with _blas_lock, _blas().limit(limits=1):
        for_each(function, items)
