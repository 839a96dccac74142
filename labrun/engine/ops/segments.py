"""Reductions over the rows that share an id."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np

from labrun.engine import shapes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import NUMBER, REAL, Gradients, Kernel, OpDef, Spec, convert_to_tensor
from labrun.engine.ops.arithmetic import maximum
from labrun.engine.ops.cast import cast
from labrun.engine.ops.create import ones_like
from labrun.engine.ops.functions import sqrt
from labrun.engine.ops.gather import (
    UnsortedSegmentSum,
    by_segment,
    check_indices,
    unsorted_segment_sum,
)
from labrun.engine.ops.logic import equal, where_v2
from labrun.engine.ops.shape import shape


def _totals(op: OpDef, values: Tensor) -> Tensor:
    """Sum a tensor of the data's shape within each of an op's segments."""
    return unsorted_segment_sum(values, op.inputs[1], shape(op.output)[0])


def _extreme_gradient(op: OpDef, *grads: Any) -> Gradients:
    """Tied extremes share the gradient."""
    data, ids = op.inputs[:2]
    chosen = cast(equal(data, by_segment(op.output, ids)), op.dtype)
    return [chosen * by_segment(grads[0] / maximum(_totals(op, chosen), 1), ids)]


class SegmentSum(OpDef):
    signature = "data, segment_ids:index"
    kinds = NUMBER
    fresh = True
    ufunc: ClassVar[np.ufunc] = np.add

    def infer(self) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        shapes.with_rank(self.inputs[1].dims, 1, "segment ids")
        return [(self.dtype, dims and (None, *dims[1:]))]

    def reduce(self, data: Any, starts: Any) -> Any:
        return self.ufunc.reduceat(data, starts, 0, data.dtype)

    def kernel(self) -> Kernel:
        shapes.merge(self.shape()[:1], self.shape(1))
        gap = self.ufunc.identity or 0

        def reduced(data: Any, ids: Any) -> Any:
            steps = np.diff(ids, prepend=-1)
            if ids.size and (steps.min() < 0 or ids[0] < 0):
                raise ValueError("Segment ids must be 0 or more, and must never decrease.")
            starts = np.flatnonzero(steps)
            result = np.full((ids.max(initial=-1) + 1, *data.shape[1:]), gap, data.dtype)
            result[ids[starts]] = self.reduce(data, starts)
            return result

        return reduced

    def gradient(self, *grads: Any) -> Gradients:
        return [by_segment(grads[0], self.inputs[1])]

    @classmethod
    def public(cls) -> Callable[..., Tensor]:
        return lambda data, segment_ids, name=None: cls.apply(data, segment_ids, name=name)


class SegmentMean(SegmentSum):
    def reduce(self, data: Any, starts: Any) -> Any:
        return (super().reduce(data, starts).T / np.diff(starts, append=len(data))).T

    def gradient(self, *grads: Any) -> Gradients:
        return super().gradient(grads[0] / _totals(self, ones_like(self.inputs[0])))


class SegmentProd(SegmentSum):
    ufunc, gradient = np.multiply, OpDef.gradient


class SegmentMax(SegmentSum):
    ufunc, kinds, gradient = np.fmax, REAL, _extreme_gradient


class SegmentMin(SegmentSum):
    ufunc, kinds, gradient = np.fmin, REAL, _extreme_gradient


segment_sum, segment_mean = SegmentSum.public(), SegmentMean.public()
segment_prod, segment_max = SegmentProd.public(), SegmentMax.public()
segment_min = SegmentMin.public()


class UnsortedSegmentProd(UnsortedSegmentSum):
    ufunc: ClassVar[np.ufunc] = np.multiply

    def start(self) -> Any:
        return 1

    def kernel(self) -> Kernel:
        full, width = self.output_shape, math.prod(self.output_shape[1:])

        def reduced(data: Any, ids: Any) -> Any:
            data, ids = data[ids >= 0], ids[ids >= 0]  # negative ids are left out
            check_indices(ids, full[0])
            table = np.full(full, self.start(), data.dtype)
            cells = ids.astype(np.intp)[:, None] * width + np.arange(width)
            self.ufunc.at(table.reshape(-1), cells.reshape(-1), data.reshape(-1))
            return table

        return reduced

    def gradient(self, *grads: Any) -> Gradients:
        # Each element's gradient is the product of the others, which a zero must not spoil.
        data, ids, count = self.inputs
        is_zero = cast(equal(data, 0), self.dtype)
        nonzero = data + is_zero
        other_zeros = by_segment(_totals(self, is_zero), ids) - is_zero
        others = by_segment(grads[0] * self.apply(nonzero, ids, count), ids) / nonzero
        return [where_v2(other_zeros > 0, 0 * data, others)]

    @classmethod
    def public(cls) -> Callable[..., Tensor]:
        def function(data: Any, segment_ids: Any, num_segments: Any, name: Any = None) -> Tensor:
            return cls.apply(data, segment_ids, num_segments, name=name)

        return function


class UnsortedSegmentMax(UnsortedSegmentProd):
    ufunc, kinds, gradient = np.fmax, REAL, _extreme_gradient

    def start(self) -> Any:
        return self.dtype.min


class UnsortedSegmentMin(UnsortedSegmentProd):
    ufunc, kinds, gradient = np.fmin, REAL, _extreme_gradient

    def start(self) -> Any:
        return self.dtype.max


unsorted_segment_prod = UnsortedSegmentProd.public()
unsorted_segment_max = UnsortedSegmentMax.public()
unsorted_segment_min = UnsortedSegmentMin.public()


def _divided_by_size(default_name: str, divisor: Callable[[Tensor], Tensor]) -> Any:
    def function(data: Any, segment_ids: Any, num_segments: Any, name: Any = None) -> Tensor:
        with name_scope(name, default_name, [data, segment_ids]):
            data = convert_to_tensor(data)
            sizes = unsorted_segment_sum(ones_like(data), segment_ids, num_segments)
            return unsorted_segment_sum(data, segment_ids, num_segments) / divisor(
                maximum(sizes, 1)
            )

    return function


unsorted_segment_mean = _divided_by_size("UnsortedSegmentMean", lambda size: size)
unsorted_segment_sqrt_n = _divided_by_size("UnsortedSegmentSqrtN", sqrt)
