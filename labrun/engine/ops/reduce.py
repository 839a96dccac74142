"""Reductions over axes: sums, means, products, extremes and their positions."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor, graph_of
from labrun.engine.opdef import (
    BOOL,
    FLOAT,
    NUMBER,
    REAL,
    Gradients,
    Kernel,
    OpDef,
    Spec,
    convert_to_tensor,
)
from labrun.engine.ops import create
from labrun.engine.ops.arithmetic import maximum
from labrun.engine.ops.broadcast import broadcast_to
from labrun.engine.ops.cast import cast
from labrun.engine.ops.elementwise import has_nan
from labrun.engine.ops.logic import equal, where_v2
from labrun.engine.ops.shape import either, rank, reshape, shape, size
from labrun.engine.ops.summing import summer
from labrun.engine.static import described_shape


def _axes(given: Any, rank: int) -> tuple[int, ...]:
    return tuple(sorted({shapes.axis_index(axis, rank) for axis in np.ravel(given).tolist()}))


class Reduction(OpDef, family=True):
    signature = "input, reduction_indices:static"
    kinds = NUMBER
    fresh = True
    ufunc: ClassVar[np.ufunc]

    def infer(self) -> Sequence[Spec]:
        dims, given, keep = self.inputs[0].dims, self.ints(1), self.attrs.get("keep_dims")
        if dims is None or given is None:
            return [(self.dtype, (None,) * len(dims) if keep and dims is not None else None)]
        axes = _axes(given, len(dims))
        kept = (1 if axis in axes else n for axis, n in enumerate(dims) if keep or axis not in axes)
        return [(self.dtype, tuple(kept))]

    @property
    def axes(self) -> tuple[int, ...]:
        return _axes(self.ints(1), len(self.shape()))

    def start(self) -> Any:
        """The result for no elements."""
        return self.ufunc.identity

    def kernel(self) -> Kernel:
        reduce, axes, dtype = self.ufunc.reduce, self.axes, self.dtype.numpy
        keep, start = bool(self.attrs.get("keep_dims")), self.start()
        return lambda x: reduce(x, axes, dtype, keepdims=keep, initial=start)

    def spread(self, reduced: Tensor) -> Tensor:
        """Repeat a tensor of the output's shape along the reduced axes."""
        return Unreduce.apply(reduced, shape(self.inputs[0]), self.inputs[1])

    @classmethod
    def public(cls) -> Callable[..., Tensor]:
        def function(
            input_tensor: Any,
            axis: Any = None,
            keepdims: bool | None = None,
            name: str | None = None,
            reduction_indices: Any = None,
            keep_dims: bool | None = None,
        ) -> Tensor:
            axis = either(axis, reduction_indices, "axis and reduction_indices")
            keep = bool(either(keepdims, keep_dims, "keepdims and keep_dims"))
            if axis is not None:
                return cls.apply(input_tensor, axis, name=name, keep_dims=keep)
            with graph_of([input_tensor]).as_default():
                dims = getattr(input_tensor, "dims", None)
                if dims is None:
                    every = create.range(0, rank(input_tensor))
                else:
                    every = convert_to_tensor(list(range(len(dims))), dtypes.int32)
            result = cls.apply(input_tensor, every, name=name, keep_dims=keep)
            result.dims = result.dims if keep else ()
            return result

        return function


class Unreduce(OpDef):
    """The gradient of a sum."""

    signature = "input, shape:static, axes:static"

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, described_shape(self.inputs[1]))]

    def _kept(self) -> tuple[int, ...]:
        axes = _axes(self.ints(2), len(self.output_shape))
        return tuple(1 if axis in axes else n for axis, n in enumerate(self.output_shape))

    def kernel(self) -> Kernel:
        kept, full = self._kept(), self.output_shape
        return lambda x: np.broadcast_to(x.reshape(kept), full)

    def gradient(self, *grads: Any) -> Gradients:
        return [reshape(reduce_sum(grads[0], self.inputs[2]), shape(self.inputs[0]))]

    def simplify(self) -> Sequence[Tensor] | None:
        if not shapes.is_known(self.output.dims) or self.ints(2) is None:
            return None
        return [broadcast_to(reshape(self.inputs[0], self._kept()), self.inputs[1])]


class Sum(Reduction):
    def kernel(self) -> Kernel:
        return summer(self.shape(), self.axes, self.output_shape, self.dtype.numpy)

    def gradient(self, *grads: Any) -> Gradients:
        return [self.spread(grads[0])]


class Mean(Reduction):
    def kernel(self) -> Kernel:
        dtype = self.dtype.numpy
        wide = np.dtype({"i": np.int64, "u": np.uint64}.get(dtype.kind, dtype))
        wide = np.dtype(np.float32) if wide == np.float16 else wide
        total = summer(self.shape(), self.axes, self.output_shape, wide)
        count = wide.type(math.prod(self.shape()[axis] for axis in self.axes))
        if self.dtype.is_integer:  # rounds toward zero
            return lambda x: ((t := total(x)) // count + ((t < 0) & (t % count > 0))).astype(dtype)
        if wide != dtype:
            return lambda x: (total(x.astype(wide)) / count).astype(dtype)
        return lambda x: total(x) / count

    def gradient(self, *grads: Any) -> Gradients:
        count = size(self.inputs[0]) // maximum(size(self.output), 1)
        return [self.spread(grads[0] / cast(count, self.dtype))]


class Prod(Reduction):
    ufunc = np.multiply

    def gradient(self, *grads: Any) -> Gradients:
        # Each element's gradient is the product of the others. Dividing the whole product by the
        # element gives that, unless the element is zero, infinite or NaN.
        (x, axes), keep = self.inputs, self.attrs.get("keep_dims")
        odd = ~equal(x / x, 1)
        usual = where_v2(odd, cast(1, self.dtype), x)
        others = self.spread(grads[0] * reduce_prod(usual, axes, keep)) / usual
        alone = odd & equal(self.spread(reduce_sum(cast(odd, dtypes.int32), axes)), 1)
        return [
            others * where_v2(alone, usual, self.spread(reduce_prod(where_v2(odd, x, 1), axes)))
        ]


class Extreme(Reduction, family=True):
    """NaN is passed over, as in TensorFlow."""

    kinds = REAL
    side: ClassVar[int]  # 1 for the largest, -1 for the smallest

    def start(self) -> Any:
        if not self.dtype.is_floating:
            return self.dtype.min if self.side > 0 else self.dtype.max
        alone = all(self.shape()[axis] == 1 for axis in self.axes)  # then even a NaN is kept
        return np.nan if alone else -self.side * np.inf

    def gradient(self, *grads: Any) -> Gradients:
        """Tied extremes share the gradient."""
        chosen = cast(equal(self.inputs[0], self.spread(self.output)), self.dtype)
        ties = reduce_sum(chosen, self.inputs[1], self.attrs.get("keep_dims"))
        return [chosen * self.spread(grads[0] / ties)]


class Max(Extreme):
    ufunc, side = np.fmax, 1


class Min(Extreme):
    ufunc, side = np.fmin, -1


class All(Reduction):
    ufunc, kinds, differentiable = np.logical_and, BOOL, False


class Any_(Reduction, type="Any"):
    ufunc, kinds, differentiable = np.logical_or, BOOL, False


reduce_sum, reduce_mean, reduce_prod = Sum.public(), Mean.public(), Prod.public()
reduce_max, reduce_min = Max.public(), Min.public()
reduce_all, reduce_any = All.public(), Any_.public()


class ArgMax(OpDef):
    signature = "input, dimension:static"
    kinds = REAL
    fresh = True
    differentiable = False
    method = "argmax"

    def infer(self) -> Sequence[Spec]:
        dims, axis = self.inputs[0].dims, self.ints(1)
        shapes.with_rank(self.inputs[1].dims, 0, "an axis")
        # TensorFlow checks a vector's axis only if the op is run.
        if dims is not None and axis is not None and (len(dims) > 1 or self.is_planned):
            dims = shapes.replaced(dims, shapes.axis_index(axis, len(dims)))
        elif dims is not None:
            dims = (None,) * (len(dims) - 1)
        return [(self.attrs.get("output_type", dtypes.int64), dims)]

    def kernel(self) -> Kernel:
        find, axis, dtype = getattr(np.ndarray, self.method), self.ints(1), self.output.dtype.numpy
        if not self.dtype.is_floating:
            return lambda x: find(x, axis).astype(dtype, copy=False)
        worst = -np.inf if self.method == "argmax" else np.inf

        def position(x: Any) -> Any:
            numbers = np.where(x == x, x, worst) if has_nan(x) else x  # numpy would choose a NaN
            return find(numbers, axis).astype(dtype, copy=False)

        return position

    @classmethod
    def public(cls) -> Callable[..., Tensor]:
        def function(
            input: Any,
            axis: Any = None,
            name: str | None = None,
            dimension: Any = None,
            output_type: Any = dtypes.int64,
        ) -> Tensor:
            axis = either(axis, dimension, "axis and dimension")
            dtype = dtypes.as_dtype(output_type)
            return cls.apply(input, 0 if axis is None else axis, name=name, output_type=dtype)

        return function


class ArgMin(ArgMax):
    method = "argmin"


argmax, argmin = ArgMax.public(), ArgMin.public()


class Cumsum(OpDef):
    signature = "x, axis:static"
    kinds = NUMBER
    ufunc: ClassVar[np.ufunc] = np.add

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, self.inputs[0].dims)]

    def kernel(self) -> Kernel:
        ufunc, exclusive = self.ufunc, self.attrs.get("exclusive")
        axis = shapes.axis_index(self.ints(1), len(self.shape()))
        step = -1 if self.attrs.get("reverse") else 1

        def running(x: Any) -> Any:
            result = np.empty(x.shape, x.dtype)
            source, target = (a.swapaxes(0, axis)[::step] for a in (x, result))
            if exclusive:
                target[:1] = ufunc.identity
                source, target = source[:-1], target[1:]
            ufunc.accumulate(source, 0, x.dtype, target)
            return result

        return running

    def gradient(self, *grads: Any) -> Gradients:
        exclusive, reverse = (bool(self.attrs.get(key)) for key in ("exclusive", "reverse"))
        return [cumsum(grads[0], self.inputs[1], exclusive, not reverse)]


def cumsum(
    x: Any, axis: Any = 0, exclusive: bool = False, reverse: bool = False, name: str | None = None
) -> Tensor:
    return Cumsum.apply(x, axis, name=name, exclusive=exclusive, reverse=reverse)


class Cumprod(Cumsum):
    ufunc = np.multiply

    def gradient(self, *grads: Any) -> Gradients:
        return [super().gradient(grads[0] * self.output)[0] / self.inputs[0]]


def cumprod(
    x: Any, axis: Any = 0, exclusive: bool = False, reverse: bool = False, name: str | None = None
) -> Tensor:
    return Cumprod.apply(x, axis, name=name, exclusive=exclusive, reverse=reverse)


class L2Loss(OpDef):
    signature = "t"
    kinds = FLOAT
    shape_blind = fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, ())]

    def kernel(self) -> Kernel:
        return lambda x: np.vdot(x, x) / 2

    def gradient(self, *grads: Any) -> Gradients:
        return [grads[0] * self.inputs[0]]


def l2_loss(t: Any, name: str | None = None) -> Tensor:
    return L2Loss.apply(t, name=name)
