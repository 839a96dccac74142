"""Large arrays, reused from step to step.

The system hands out a large block as untouched pages, and touching them costs more than most
kernels do. So blocks are kept, and one is free again when no array refers to it.
"""

from __future__ import annotations

import math
import sys
import threading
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
