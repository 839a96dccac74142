"""Sorting, searching, and the distinct values of a vector."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import REAL, Gradients, Kernel, OpDef, Spec, convert_to_tensor


class ArgSort(OpDef):
    """Equal values keep their order, in either direction."""

    signature = "values, axis:static"
    kinds = REAL
    fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        dims, axis = self.inputs[0].dims, self.ints(1)
        if dims is not None and axis is not None:
            shapes.axis_index(axis, len(dims))
        return [(dtypes.int32, dims)]

    def kernel(self) -> Kernel:
        axis, descending = self.ints(1), self.attrs.get("descending")
        turn = np.negative if self.dtype.is_floating else np.invert  # ~x never overflows
        return lambda x: (turn(x) if descending else x).argsort(axis, "stable").astype(np.int32)


class Permute(OpDef):
    """Each line along an axis, in an order of its own."""

    signature = "values, order:index, axis:static"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, self.inputs[0].dims)]

    def kernel(self) -> Kernel:
        axis = self.ints(2)
        return lambda x, order: np.take_along_axis(x, order, axis)

    def gradient(self, *grads: Any) -> Gradients:
        _, order, axis = self.inputs
        return [Permute.apply(grads[0], ArgSort.apply(order, axis), axis)]


def argsort(
    values: Any,
    axis: Any = -1,
    direction: str = "ASCENDING",
    stable: bool = False,  # it always is
    name: str | None = None,
) -> Tensor:
    if direction not in ("ASCENDING", "DESCENDING"):
        raise ValueError(f"Expected direction ASCENDING or DESCENDING, found {direction!r}.")
    return ArgSort.apply(values, axis, name=name or "argsort", descending=direction[0] == "D")


def sort(values: Any, axis: Any = -1, direction: str = "ASCENDING", name: Any = None) -> Tensor:
    with name_scope(name, "sort", [values]) as scope:
        values = convert_to_tensor(values, name="values")
        return Permute.apply(values, argsort(values, axis, direction), axis, name=scope)


class SearchSorted(OpDef):
    signature = "sorted_inputs, values"
    kinds = REAL
    fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        rows, wanted = (x.dims for x in self.inputs)
        shapes.merge(rows and rows[:-1], wanted and wanted[:-1])
        return [(self.attrs["out_type"], wanted)]

    def kernel(self) -> Kernel:
        side, dtype = self.attrs["side"], self.output.dtype.numpy

        def places(rows: Any, values: Any) -> Any:
            result = np.empty(values.shape, dtype)
            for row in np.ndindex(values.shape[:-1]):
                result[row] = rows[row].searchsorted(values[row], side)
            return result

        return places


def searchsorted(
    sorted_sequence: Any,
    values: Any,
    side: str = "left",
    out_type: Any = dtypes.int32,
    name: str | None = None,
) -> Tensor:
    if side not in ("left", "right"):
        raise ValueError(f"Expected side 'left' or 'right', found {side!r}.")
    dtype = dtypes.as_dtype(out_type)
    return SearchSorted.apply(sorted_sequence, values, name=name, side=side, out_type=dtype)


class UniqueWithCounts(OpDef):
    """The distinct values in the order they first appear, each element's place, and counts."""

    signature = "x"
    fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        dims, index = shapes.with_rank(self.inputs[0].dims, 1, "a vector"), self.attrs["out_idx"]
        return [(self.dtype, (None,)), (index, dims), (index, (None,))]

    def kernel(self) -> Kernel:
        index, wanted = self.attrs["out_idx"].numpy, len(self.outputs)

        def distinct(x: Any) -> Any:
            _, first, places, counts = np.unique(x, True, True, True, equal_nan=False)
            order = first.argsort()
            renumbered = order.argsort().astype(index)
            return (x[first[order]], renumbered[places], counts[order].astype(index))[:wanted]

        return distinct


class Unique(UniqueWithCounts):
    def infer(self) -> Sequence[Spec]:
        return super().infer()[:2]


class ListDiff(OpDef):
    signature = "x, y"
    fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        for tensor in self.inputs:
            shapes.with_rank(tensor.dims, 1, "a vector")
        return [(self.dtype, (None,)), (self.attrs["out_idx"], (None,))]

    def kernel(self) -> Kernel:
        index = self.attrs["out_idx"].numpy

        def missing(x: Any, y: Any) -> Any:
            places = np.flatnonzero(np.isin(x, y, invert=True))
            return x[places], places.astype(index)

        return missing


def _named(op: Any, *fields: str) -> Any:
    """An op's outputs as TensorFlow returns them, which prints as Unique(y=..., idx=...)."""
    return namedtuple(op.type, fields)(*op.outputs)


def unique(x: Any, out_idx: Any = dtypes.int32, name: str | None = None) -> Any:
    return _named(Unique.node(x, name=name, out_idx=dtypes.as_dtype(out_idx)), "y", "idx")


def unique_with_counts(x: Any, out_idx: Any = dtypes.int32, name: str | None = None) -> Any:
    op = UniqueWithCounts.node(x, name=name, out_idx=dtypes.as_dtype(out_idx))
    return _named(op, "y", "idx", "count")


def setdiff1d(x: Any, y: Any, index_dtype: Any = dtypes.int32, name: str | None = None) -> Any:
    return _named(
        ListDiff.node(x, y, name=name, out_idx=dtypes.as_dtype(index_dtype)), "out", "idx"
    )
