"""Small formulas on numbers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from labrun.engine import dtypes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.activations import softplus
from labrun.engine.ops.arithmetic import add_n, div_no_nan, maximum, minimum, multiply, negative
from labrun.engine.ops.cast import cast
from labrun.engine.ops.checks import ensure_shape
from labrun.engine.ops.create import zeros_like
from labrun.engine.ops.functions import log
from labrun.engine.ops.gather import IndexedSlices
from labrun.engine.ops.logic import equal, where_v2
from labrun.engine.ops.reduce import reduce_all, reduce_sum
from labrun.engine.ops.shape import reshape, size
from labrun.engine.ops.special import lgamma
from labrun.tf._core.clipping import clip_by_norm


def accumulate_n(
    inputs: Sequence[Any], shape: Any = None, tensor_dtype: Any = None, name: str | None = None
) -> Tensor:
    total = add_n(inputs, name or "AccumulateNV2")
    if tensor_dtype is not None and total.dtype.base_dtype != tensor_dtype:
        raise TypeError(f"Expected inputs of {tensor_dtype!r}, found {total.dtype!r}.")
    return total if shape is None else ensure_shape(total, shape)


def scalar_mul(scalar: Any, x: Any, name: str | None = None) -> Any:
    x = x if isinstance(x, IndexedSlices) else convert_to_tensor(x)
    scalar = convert_to_tensor(scalar, x.dtype, "scalar")
    if scalar.dims != ():
        raise ValueError(f"Expected a scalar, found shape {scalar.shape}.")
    if isinstance(x, IndexedSlices):
        return IndexedSlices(multiply(scalar, x.values, name), x.indices, x.dense_shape)
    return multiply(scalar, x, name)


def log_sigmoid(x: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "LogSigmoid", [x]) as scope:
        return negative(softplus(negative(convert_to_tensor(x, name="x"))), scope)


def lbeta(x: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "lbeta", [x]):
        x = convert_to_tensor(x, name="x")
        return reduce_sum(lgamma(x), -1) - lgamma(reduce_sum(x, -1))


def _where_nonzero(default_name: str, formula: Callable[[Tensor, Tensor], Tensor]) -> Any:
    """A formula that is 0 where x is 0, whatever y is."""

    def function(x: Any, y: Any, name: str | None = None) -> Tensor:
        with name_scope(name, default_name, [x, y]):
            x = convert_to_tensor(x, name="x")
            return formula(x, where_v2(equal(x, 0), cast(1, x.dtype), y))

    return function


xlogy = _where_nonzero("Xlogy", lambda x, y: x * log(y))
xdivy = _where_nonzero("Xdivy", lambda x, y: x / y)


def reciprocal_no_nan(x: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "reciprocal_no_nan", [x]) as scope:
        x = convert_to_tensor(x, name="x")
        return div_no_nan(cast(1, x.dtype), x, scope)


def polyval(coeffs: Sequence[Any], x: Any, name: str | None = None) -> Tensor:
    """The highest power's coefficient comes first."""
    with name_scope(name, "polyval", [*coeffs, x]):
        x = convert_to_tensor(x, name="x")
        total = convert_to_tensor(coeffs[0]) if len(coeffs) else zeros_like(x)
        for coefficient in coeffs[1:]:
            total = total * x + coefficient
        return total


def _all_neighbours(default_name: str, test: Callable[[Tensor, Tensor], Tensor]) -> Any:
    def function(x: Any, name: str | None = None) -> Tensor:
        with name_scope(name, default_name, [x]):
            flat = reshape(x, [-1])
            return reduce_all(test(flat[:-1], flat[1:]))

    return function


is_non_decreasing = _all_neighbours("is_non_decreasing", lambda a, b: a <= b)
is_strictly_increasing = _all_neighbours("is_strictly_increasing", lambda a, b: a < b)


def saturate_cast(value: Any, dtype: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "saturate_cast", [value]) as scope:
        x, dtype = convert_to_tensor(value, name="value"), dtypes.as_dtype(dtype)
        if float(x.dtype.min) < float(dtype.min):
            x = maximum(x, dtype.min)
        if float(x.dtype.max) > float(dtype.max):
            x = minimum(x, dtype.max)
        return cast(x, dtype, scope)


def clip_by_average_norm(t: Any, clip_norm: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "clip_by_average_norm", [t, clip_norm]) as scope:
        t = convert_to_tensor(t, name="t")
        clipped: Tensor = clip_by_norm(t, clip_norm * cast(size(t), t.dtype), name=scope)
        return clipped


def to_complex64(x: Any, name: str = "ToComplex64") -> Tensor:
    return cast(x, dtypes.complex64, name)
