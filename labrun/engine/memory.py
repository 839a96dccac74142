"""Large arrays, reused from step to step.

The system hands out a large block as untouched pages, and touching them costs more than most
kernels do. So blocks are kept, and one is free again when no array refers to it.
"""

from __future__ import annotations

import functools
import math
import os
import sys
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine.values import Array

POOLED_FROM = 1 << 17  # bytes; the allocator is quick for less
_POOLED_UP_TO = 1 << 26
_CAPACITY = 1 << 28  # after this many new bytes, the unused blocks are given back
_ALIGNMENT = 64

Entry = tuple[Array, int]  # a block, and its aligned start
_blocks: dict[int, list[Entry]] = {}  # by size
_lock = threading.RLock()  # a signal handler may run a step in the middle of another
_held = 0


def _unlock() -> None:
    """A forked child lacks the thread that may have held the lock."""
    global _lock
    _lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock)

# Smaller arrays come from the heap. glibc returns its free top to the system at every step,
# unless it has once seen a large block freed.
np.empty(31 << 20, np.uint8)


def _unused(entries: list[Entry], references: int) -> Entry | None:
    for entry in entries:
        if sys.getrefcount(entry[0]) == references:
            return entry
    return None


# How many references an unused block has, counted the same way, as Pythons differ in this.
_UNUSED = next(count for count in range(1, 4) if _unused([(np.empty(1), 0)], count))


def _new_block(size: int) -> Entry:
    global _held
    if _held + size > _CAPACITY:  # the shapes in use may have changed
        for entries in _blocks.values():
            entries[:] = [entry for entry in entries if not _unused([entry], _UNUSED)]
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
    size = -(-size // step) * step
    with _lock:
        block, start = _unused(_blocks.get(size, []), _UNUSED) or _new_block(size)
        return np.ndarray(shape, dtype, block, start)


def zeros(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    array = empty(shape, dtype)
    array.fill(0)
    return array


def order_of(array: Array) -> tuple[int, ...]:
    """An array's axes as they lie in memory, outermost first."""
    if array.flags.c_contiguous or 0 in array.strides:
        return tuple(range(array.ndim))
    return _by_stride(array.strides)


@functools.lru_cache(1024)
def _by_stride(strides: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(sorted(range(len(strides)), key=lambda axis: -abs(strides[axis])))


def ordered(shape: tuple[int, ...], dtype: np.dtype[Any], order: Sequence[int]) -> Array:
    """An empty array whose axes lie in memory in the given order."""
    stored, axes = _layout(shape, tuple(order))
    return empty(stored, dtype).transpose(axes)


@functools.lru_cache(1024)
def _layout(shape: tuple[int, ...], order: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
    return tuple(shape[axis] for axis in order), tuple(map(order.index, range(len(shape))))


def like(array: Array, dtype: np.dtype[Any]) -> Array:
    """An empty array laid out as `array` is, so that numpy goes through both in one sweep."""
    if array.flags.c_contiguous:
        return empty(array.shape, dtype)
    return ordered(array.shape, dtype, order_of(array))


def copy_into(target: Array, source: Array) -> None:
    """numpy is slow on short rows, so where they are runs of memory each goes as one element."""
    width = source.shape[-1] * source.itemsize
    if source.strides[-1] == target.strides[-1] == source.itemsize < width < 1024:
        target, source = target.view(f"V{width}"), source.view(f"V{width}")
    target[...] = source


def pixel_order(images: Array) -> list[int]:
    """The axes as they lie in memory, but with the channels last."""
    last = images.ndim - 1
    return [*(axis for axis in order_of(images) if axis != last), last]


def pixels(images: Array) -> Array:
    """The images transposed so that they reshape to [pixels, channels] without a copy."""
    return images.transpose(pixel_order(images))
