"""Takes a large element-wise kernel through its arrays in slabs, shared among the cores."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from labrun.engine import memory, parallel, shapes
from labrun.engine.graph import Operation
from labrun.engine.opdef import Kernel

_SWEPT_FROM = 8 * parallel.PIECE  # elements; a plan always gives so large a result its `out`


def is_worth_sweeping(op: Operation) -> bool:
    if not (op.definition.elementwise and op.definition.accepts_out):
        return False
    if not all(shapes.is_known(x.dims) for x in op.inputs):  # slabs would hide a misfit
        return False
    output = op.outputs[0]
    return (shapes.size(output.dims) or 0) >= _SWEPT_FROM and output.dtype.kind != "O"


def swept(kernel: Kernel) -> Kernel:
    def run(*inputs: Any, out: Any) -> Any:
        order = memory.order_of(out)
        target = out.transpose(order)
        sources = [_lined_up(x, order, target.shape) for x in inputs]
        parts = parallel.pieces(len(target), math.prod(target.shape[1:]))

        def on(part: slice) -> None:
            kernel(*[x[part] if x.ndim and len(x) > 1 else x for x in sources], out=target[part])

        parallel.for_each(on, parts)
        return out

    return run


def _lined_up(x: Any, order: tuple[int, ...], shape: tuple[int, ...]) -> Any:
    """An operand with its axes in the result's order."""
    if not x.ndim:
        return x
    x = x.reshape((1,) * (len(order) - x.ndim) + x.shape).transpose(order)
    # numpy is slow to repeat a few values, such as a bias, so they are written out for one slab.
    is_repeated = len(x) == 1 and shape[0] >= 8 and 1 < x.size < math.prod(shape[1:])
    return np.ascontiguousarray(np.broadcast_to(x, (1, *shape[1:]))) if is_repeated else x
