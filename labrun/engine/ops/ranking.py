"""The largest few along the last axis."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import FLOAT, REAL, Gradients, Kernel, OpDef, Spec
from labrun.engine.ops import create
from labrun.engine.ops.gather import unsorted_segment_sum
from labrun.engine.ops.shape import reshape, shape, size


def _descending(rows: Any) -> Any:
    """Of equal values, the first comes first."""
    return np.argsort(-rows if rows.dtype.kind == "f" else ~rows, kind="stable")


def _largest(rows: Any, k: int) -> Any:
    count, width = rows.shape
    if k == 1:
        return rows.argmax(1)[:, None]
    if 0 < 8 * k < width:  # sort only those that reach the k-th value, unless there are ties
        reach = rows >= np.partition(rows, width - k)[:, width - k, None]
        if (np.count_nonzero(reach, 1) == k).all():
            columns = np.flatnonzero(reach).reshape(count, k) % width
            return np.take_along_axis(columns, _descending(rows[reach].reshape(count, k)), 1)
    return _descending(rows)[:, :k]


class TopKV2(OpDef):
    signature = "input, k:static"
    kinds = REAL
    fresh = True

    def infer(self) -> Sequence[Spec]:
        dims, k = self.inputs[0].dims, self.ints(1)
        if dims == () or (k or 0) < 0 or (dims and dims[-1] is not None and dims[-1] < (k or 0)):
            raise ValueError(f"Cannot take the {k} largest from rows of {shapes.show(dims)}.")
        dims = dims and (*dims[:-1], k)
        return [(self.dtype, dims), (dtypes.int32, dims)]

    def kernel(self) -> Kernel:
        dims = self.output_shape
        table = (math.prod(dims[:-1]), self.shape()[-1])

        def top(x: Any) -> Any:
            columns = _largest(x.reshape(table), dims[-1]).reshape(dims)
            return np.take_along_axis(x, columns, -1), columns.astype(np.int32)

        return top

    def gradient(self, *grads: Any) -> Gradients:
        if grads[0] is None:
            return []
        x, k = self.inputs
        starts = create.range(0, size(x), shape(x)[-1])
        places = reshape(self.outputs[1], [-1, k]) + reshape(starts, [-1, 1])
        flat = unsorted_segment_sum(reshape(grads[0], [-1, k]), places, size(x))
        return [reshape(flat, shape(x))]


class TopK(NamedTuple):
    values: Tensor
    indices: Tensor


TopK.__name__ = "TopKV2"  # as a fetched result prints


def top_k(input: Any, k: Any = 1, sorted: bool = True, name: str | None = None) -> TopK:
    """sorted=False allows any order, of which the sorted one is one."""
    return TopK(*TopKV2.apply_all(input, k, name=name))


class InTopKV2(OpDef):
    """A target is in the top k if fewer than k classes beat it, so a tie counts for it."""

    signature = "predictions, targets:index, k:index"
    kinds = FLOAT
    fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        rows = shapes.with_rank(self.inputs[0].dims, 2, "predictions")[:1]
        if not shapes.compatible(rows, self.inputs[1].dims):
            raise advised(
                ValueError(
                    f"Expected one class number for each of {shapes.show(rows)} rows, found "
                    f"targets of shape {shapes.show(self.inputs[1].dims)}."
                ),
                "For one-hot labels, pass tf.argmax(labels, 1).",
            )
        return [(dtypes.bool_, shapes.merge(rows, self.inputs[1].dims))]

    def kernel(self) -> Kernel:
        rows, classes = np.arange(self.shape()[0]), self.shape()[1]

        def within(predictions: Any, targets: Any, k: Any) -> Any:
            valid = (targets >= 0) & (targets < classes) & np.isfinite(predictions).all(1)
            own = predictions[rows, targets * valid]
            return valid & (np.count_nonzero(predictions > own[:, None], 1) < k)

        return within


def in_top_k(predictions: Any, targets: Any, k: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "in_top_k", [predictions, targets]):
        return InTopKV2.apply(predictions, targets, k, name=name)
