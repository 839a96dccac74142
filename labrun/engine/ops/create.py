"""Tensors made from nothing: constants, fills, ranges and placeholders."""

from __future__ import annotations

import builtins
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, memory, shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import (
    FLOAT,
    REAL,
    Gradients,
    Kernel,
    OpDef,
    Spec,
    constant_of,
    convert_to_tensor,
)
from labrun.engine.ops import shape as shape_ops
from labrun.engine.ops.broadcast import sum_like
from labrun.engine.ops.cast import cast
from labrun.engine.static import described_shape, static_value
from labrun.engine.tensor_shape import TensorShape, as_dims
from labrun.engine.values import fit, to_array

# From this many elements TensorFlow builds zeros and ones as a Fill. Node counts decide seeds.
_FILL_FROM = 1000


def constant(
    value: Any,
    dtype: Any = None,
    shape: Any = None,
    name: str | None = "Const",
    verify_shape: bool = False,
) -> Tensor:
    if isinstance(value, Tensor):
        raise TypeError(f"tf.constant takes numbers or an array, found {value!r}.")
    array = to_array(value, None if dtype is None else dtypes.as_dtype(dtype).base_dtype)
    if isinstance(shape, int):
        raise advised(
            TypeError(f"Expected a list of sizes as the third argument, shape, found {shape}."),
            "Several values go in one list: tf.constant([1, 2, 3]).",
        )
    if shape is not None:
        dims = tuple(int(n) for n in shape)
        if verify_shape and dims != array.shape:
            raise TypeError(
                f"Expected shape {shapes.show(dims)}, found {shapes.show(array.shape)}."
            )
        array = fit(array, dims)
    return constant_of(array, name)


class Fill(OpDef):
    signature = "dims:static, value"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        shapes.with_rank(self.inputs[1].dims, 0, "a value")
        return [(self.inputs[1].dtype, described_shape(self.inputs[0]))]

    def kernel(self) -> Kernel:
        shape, dtype = self.output_shape, self.output.dtype.numpy

        def filled(value: Any) -> Any:
            array = memory.empty(shape, dtype)
            array[...] = value
            return array

        return filled

    def gradient(self, *grads: Any) -> Gradients:
        return [None, sum_like(grads[0], self.inputs[1])]


def fill(dims: Any, value: Any, name: str | None = None) -> Tensor:
    return Fill.apply(dims, value, name=name)


def _element(number: int, dtype: dtypes.DType) -> Any:
    return np.array(b"" if dtype is dtypes.string else number, dtype.numpy)


def _filled(number: int, shape: Any, dtype: Any, name: str) -> Tensor:
    element = _element(number, dtypes.as_dtype(dtype).base_dtype)
    with name_scope(name, values=[shape]) as scope:
        try:
            dims = as_dims(shape)
        except (TypeError, ValueError):  # a tensor, or a list that holds one
            dims = None
        if shapes.is_known(dims) and math.prod(dims) < _FILL_FROM and hasattr(shape, "__len__"):
            return constant_of(np.full(dims, element), scope)
        if shapes.is_known(dims):
            sizes = convert_to_tensor(dims, dtypes.int32, "shape_as_tensor")
        else:
            sizes = convert_to_tensor(shape, preferred_dtype=dtypes.int32)
            if sizes.dims == ():
                sizes = shape_ops.reshape(sizes, [-1])
        return fill(sizes, constant_of(element), scope)


def zeros(shape: Any, dtype: Any = dtypes.float32, name: str | None = None) -> Tensor:
    return _filled(0, shape, dtype, name or "zeros")


def ones(shape: Any, dtype: Any = dtypes.float32, name: str | None = None) -> Tensor:
    return _filled(1, shape, dtype, name or "ones")


class ZerosLike(OpDef):
    signature = "x"
    shape_blind = fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, self.inputs[0].dims)]

    def kernel(self) -> Kernel:
        zero = _element(0, self.dtype)
        return lambda x: np.full(x.shape, zero)

    def simplify(self) -> Sequence[Tensor] | None:
        dims = self.output.dims
        if self.dtype is dtypes.variant or not shapes.is_known(dims):  # no constant is a variant
            return None
        return [zeros(dims, self.dtype)]


def zeros_like(
    tensor: Any, dtype: Any = None, name: str | None = None, optimize: bool = True
) -> Tensor:
    with name_scope(name, "zeros_like", [tensor]) as scope:
        tensor = convert_to_tensor(tensor, name="tensor")
        dtype = tensor.dtype if dtype is None else dtypes.as_dtype(dtype)
        if optimize and shapes.is_known(tensor.dims) and dtype is not dtypes.variant:
            return zeros(tensor.dims, dtype, scope)
        if dtype.base_dtype is not tensor.dtype.base_dtype:
            return zeros(shape_ops.shape(tensor), dtype, scope)
        return ZerosLike.apply(tensor, name=scope)


def ones_like(
    tensor: Any, dtype: Any = None, name: str | None = None, optimize: bool = True
) -> Tensor:
    with name_scope(name, "ones_like", [tensor]) as scope:
        tensor = convert_to_tensor(tensor, name="tensor")
        sizes = shape_ops.shape(tensor) if optimize else shape_ops.Shape.apply(tensor)
        return ones(sizes, tensor.dtype if dtype is None else dtype, scope)


def _range_length(start: Any, limit: Any, delta: Any) -> int:
    if delta == 0 or (start > limit if delta > 0 else start < limit):
        raise ValueError(f"Steps of {delta} never lead from {start} to {limit}.")
    span = limit - start
    return int(-(-span // delta)) if span.dtype.kind != "f" else math.ceil(abs(span / delta))


class Range(OpDef):
    signature = "start, limit, delta"
    kinds = REAL
    shape_blind = fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        for tensor in self.inputs:
            shapes.with_rank(tensor.dims, 0, "a bound")
        bounds = [static_value(tensor) for tensor in self.inputs]
        known = all(bound is not None for bound in bounds)
        return [(self.dtype, (_range_length(*bounds) if known else None,))]

    def kernel(self) -> Kernel:
        dtype = self.dtype.numpy

        def steps(start: Any, limit: Any, delta: Any) -> Any:
            # TensorFlow adds the step again and again, which rounds differently from i * step.
            values = np.full(_range_length(start, limit, delta), delta, dtype)
            values[:1] = start
            return values.cumsum(dtype=dtype)

        return steps


def range(
    start: Any, limit: Any = None, delta: Any = 1, dtype: Any = None, name: str | None = "range"
) -> Tensor:
    if limit is None:
        start, limit = 0, start
    with name_scope(name, "Range", [start, limit, delta]) as scope:
        named = {"start": start, "limit": limit, "delta": delta}
        bounds = [convert_to_tensor(v, name=k, preferred_dtype=dtype) for k, v in named.items()]
        if dtype is None:
            dtype = builtins.max((b.dtype for b in bounds), key=lambda d: (d.is_floating, d.size))
        return Range.apply(*[cast(bound, dtype) for bound in bounds], name=scope)


class LinSpace(OpDef):
    signature = "start, stop, num:static"
    kinds = FLOAT
    fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        count = self.ints(2)
        if count is not None and count < 1:
            raise ValueError(f"Expected at least one point, found {count}.")
        return [(self.dtype, (count,))]

    def kernel(self) -> Kernel:
        count = self.ints(2)
        positions = np.arange(count, dtype=self.dtype.numpy)

        def points(start: Any, stop: Any) -> Any:
            values = start + positions * ((stop - start) / max(count - 1, 1))
            values[-1] = stop if count > 1 else start
            return values

        return points


def linspace(start: Any, stop: Any, num: Any, name: str | None = None) -> Tensor:
    return LinSpace.apply(start, stop, num, name=name)


class Placeholder(OpDef):
    """Has no kernel: a feed, or the loop that owns it, gives its value."""

    folds = False
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        return [(self.attrs["dtype"], as_dims(self.attrs.get("shape")))]


class PlaceholderWithDefault(shape_ops.Identity):
    folds = False

    def infer(self) -> Sequence[Spec]:
        dims = as_dims(self.attrs["shape"])
        shapes.merge(dims, self.inputs[0].dims)
        return [(self.dtype, dims)]


def placeholder(dtype: Any, shape: Any = None, name: str | None = None) -> Tensor:
    if isinstance(dtype, list | tuple):
        raise advised(
            TypeError(f"Expected a dtype as the first argument, found {dtype!r}."),
            f"The dtype comes before the shape: tf.placeholder(tf.float32, {dtype!r}).",
        )
    return Placeholder.apply(name=name, dtype=dtypes.as_dtype(dtype), shape=TensorShape(shape))


def placeholder_with_default(input: Any, shape: Any, name: str | None = None) -> Tensor:
    return PlaceholderWithDefault.apply(input, name=name, shape=TensorShape(shape))
