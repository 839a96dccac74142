"""The kernel that sums over axes, shared by reductions and by the gradient of broadcasting."""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import Any

import numpy as np

from labrun.engine import memory
from labrun.engine.opdef import Kernel

# Beyond this, numpy's pairwise sum is as quick as a product with ones, and more exact.
_LONGEST_ROW = 2048


def summer(
    shape: tuple[int, ...], axes: Collection[int], result: tuple[int, ...], dtype: np.dtype[Any]
) -> Kernel:
    """Sum an array of `shape` over `axes`, into a new array of shape `result`."""
    wide = [axis in axes for axis, n in enumerate(shape) if n != 1]
    count, kept = math.prod(shape[axis] for axis in axes), math.prod(result)
    # numpy reduces short rows and columns slowly; BLAS does not.
    if dtype.char in "fd" and count and kept:
        if wide == sorted(wide) and count <= _LONGEST_ROW:
            ones = np.ones((count, *result[-1:]) if kept == 1 else count, dtype)
            if len(shape) == 1 and len(result) <= 1 and kept == 1:
                return lambda x: x.dot(ones)
            return lambda x: x.reshape(kept, count).dot(ones).reshape(result)
        if wide == sorted(wide, reverse=True) and kept > 1:
            ones = np.ones(count, dtype)
            if (count, kept) == shape and len(result) == 1:
                return ones.dot
            if len(shape) == 4 and kept == shape[3]:  # the pixels may be taken in any order
                return lambda x: ones.dot(memory.pixels(x).reshape(count, kept)).reshape(result)
            return lambda x: ones.dot(x.reshape(count, kept)).reshape(result)
    over, wider = tuple(axes), np.dtype(np.float32) if dtype.char == "e" else dtype
    return lambda x: np.add.reduce(x, over, wider).astype(dtype, copy=False).reshape(result)
