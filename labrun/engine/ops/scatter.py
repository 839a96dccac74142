"""The rarer ways to change some elements of a variable, or of a copy of a tensor."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from labrun.engine import shapes
from labrun.engine.errors import OutOfRangeError
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import INTEGER, Gradients, Kernel, OpDef, Spec, convert_to_tensor
from labrun.engine.ops.arithmetic import add, negative
from labrun.engine.ops.create import zeros_like
from labrun.engine.ops.gather import gather_nd, row_numbers, scatter_nd
from labrun.engine.ops.shape import shape
from labrun.engine.ops.state import Cell, ScatterAdd, ScatterSub, ScatterUpdate


class ScatterMul(ScatterUpdate):
    ufunc: ClassVar[np.ufunc] = np.multiply

    @classmethod
    def scatter(cls, table: Any, indices: Any, rows: Any) -> None:
        cls.ufunc.at(table, indices, rows)


class ScatterDiv(ScatterMul):
    ufunc = np.divide

    @classmethod
    def scatter(cls, table: Any, indices: Any, rows: Any) -> None:
        if table.dtype.kind in "iu" and not rows.all():
            raise ValueError("Integer division by zero.")
        super().scatter(table, indices, rows)  # storing an integer rounds it toward zero


class ScatterMax(ScatterMul):
    ufunc = np.maximum


class ScatterMin(ScatterMul):
    ufunc = np.minimum


scatter_mul, scatter_div = ScatterMul.public(), ScatterDiv.public()
scatter_max, scatter_min = ScatterMax.public(), ScatterMin.public()


def _fitted(op: OpDef) -> Sequence[Spec]:
    """The inputs are a tensor, vectors that index it, and a value for each vector."""
    dims, picks, updates = (tensor.dims for tensor in op.inputs)
    if dims is not None and picks and picks[-1] is not None:
        shapes.merge(picks[:-1] + dims[picks[-1] :], updates)
    return [(op.dtype, dims)]


def _as_rows(array: Any, indices: Any) -> tuple[Any, Any]:
    """A view of the array with the indexed axes merged, and the indices as its row numbers."""
    dims, depth = array.shape, indices.shape[-1]
    return array.reshape(math.prod(dims[:depth]), *dims[depth:]), row_numbers(indices, dims)


class ScatterNdUpdate(ScatterUpdate):
    infer = _fitted

    def kernel(self) -> Kernel:
        return lambda cell, indices, rows: self.scatter(*_as_rows(cell.read(), indices), rows)


class ScatterNdAdd(ScatterNdUpdate):
    scatter = staticmethod(ScatterAdd.scatter)


class ScatterNdSub(ScatterNdUpdate):
    scatter = staticmethod(ScatterSub.scatter)


scatter_nd_update = ScatterNdUpdate.public()
scatter_nd_add, scatter_nd_sub = ScatterNdAdd.public(), ScatterNdSub.public()


class TensorScatterUpdate(OpDef):
    signature = "tensor, indices:index, updates"
    fresh = True
    infer = _fitted

    def kernel(self) -> Kernel:
        def updated(tensor: Any, indices: Any, rows: Any) -> Any:
            result = np.array(tensor, order="C")
            ScatterUpdate.scatter(*_as_rows(result, indices), rows)
            return result

        return updated

    def gradient(self, *grads: Any) -> Gradients:
        _, indices, rows = self.inputs
        return [self.apply(grads[0], indices, zeros_like(rows)), None, gather_nd(grads[0], indices)]


def tensor_scatter_nd_update(tensor: Any, indices: Any, updates: Any, name: Any = None) -> Tensor:
    return TensorScatterUpdate.apply(tensor, indices, updates, name=name)


def tensor_scatter_nd_add(tensor: Any, indices: Any, updates: Any, name: Any = None) -> Tensor:
    with name_scope(name, "TensorScatterAdd", [tensor, indices, updates]) as scope:
        tensor = convert_to_tensor(tensor, name="tensor")
        updates = convert_to_tensor(updates, tensor.dtype, "updates")
        return add(tensor, scatter_nd(indices, updates, shape(tensor)), scope)


def tensor_scatter_nd_sub(tensor: Any, indices: Any, updates: Any, name: Any = None) -> Tensor:
    return tensor_scatter_nd_add(tensor, indices, negative(updates), name or "TensorScatterSub")


class CountUpTo(OpDef):
    """Adds one to a variable, and gives the value from before."""

    signature = "ref:ref"
    kinds = INTEGER
    mutates = shape_blind = fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, shapes.with_rank(self.inputs[0].dims, 0, "a counter"))]

    def kernel(self) -> Kernel:
        limit = self.attrs["limit"]

        def count(cell: Cell) -> Any:
            before = cell.read()[()]
            if before >= limit:
                raise OutOfRangeError(None, None, f"The counter has reached its limit of {limit}.")
            cell.value += 1
            return before

        return count


def count_up_to(ref: Any, limit: int, name: str | None = None) -> Tensor:
    return CountUpTo.apply(ref, name=name, limit=limit)
