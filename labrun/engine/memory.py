"""Large arrays, reused from step to step.

The system hands out a large block as untouched pages, and touching them costs more than most
kernels do. So blocks are kept, and one is free again when no array refers to it.
"""

from __future__ import annotations

import math
import sys
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine.values import Array

POOLED_FROM = 1 << 17  # bytes; the allocator is quick for less
_POOLED_UP_TO = 1 << 26
_CAPACITY = 1 << 28
_ALIGNMENT = 64

_blocks: dict[int, list[tuple[Array, int]]] = {}  # by size: each block and its aligned start
_lock = threading.Lock()
_held = 0


def _references(entry: tuple[Array, int]) -> int:
    return sys.getrefcount(entry[0])


_UNUSED = _references((np.empty(1), 0))


def _take(size: int) -> tuple[Array, int]:
    global _held
    for entry in _blocks.get(size, ()):
        if _references(entry) == _UNUSED:
            return entry
    if _held + size > _CAPACITY:  # start again: the shapes in use have changed
        _blocks.clear()
        _held = 0
    block = np.empty(size + _ALIGNMENT, np.uint8)
    entry = block, -block.ctypes.data % _ALIGNMENT
    _blocks.setdefault(size, []).append(entry)
    _held += size
    return entry


def empty(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    size = math.prod(shape) * dtype.itemsize
    if not POOLED_FROM <= size <= _POOLED_UP_TO or dtype.hasobject:
        return np.empty(shape, dtype)
    step = 1 << (size.bit_length() - 3)  # near sizes share blocks
    with _lock:
        block, start = _take(-(-size // step) * step)
        return np.ndarray(shape, dtype, block, start)


def zeros(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    array = empty(shape, dtype)
    array.fill(0)
    return array


def order_of(array: Array) -> tuple[int, ...]:
    """An array's axes as they lie in memory, outermost first."""
    if array.flags.c_contiguous or 0 in array.strides:
        return tuple(range(array.ndim))
    steps = [-abs(stride) for stride in array.strides]
    return tuple(sorted(range(array.ndim), key=steps.__getitem__))


def ordered(shape: tuple[int, ...], dtype: np.dtype[Any], order: Sequence[int]) -> Array:
    """An empty array whose axes lie in memory in the given order."""
    array = empty(tuple([shape[axis] for axis in order]), dtype)
    return array.transpose([order.index(axis) for axis in range(len(shape))])


def like(array: Array, dtype: np.dtype[Any]) -> Array:
    """An empty array laid out as `array` is, so that numpy goes through both in one sweep."""
    if array.flags.c_contiguous:
        return empty(array.shape, dtype)
    return ordered(array.shape, dtype, order_of(array))
