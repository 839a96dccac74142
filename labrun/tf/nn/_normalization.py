"""Moments, and the normalisations that are built on them."""

from __future__ import annotations

from typing import Any

from labrun.engine import dtypes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.arithmetic import maximum, multiply, square, squared_difference
from labrun.engine.ops.cast import cast, to_float
from labrun.engine.ops.create import constant
from labrun.engine.ops.functions import rsqrt
from labrun.engine.ops.normalization import FusedBatchNormV3
from labrun.engine.ops.reduce import reduce_mean, reduce_sum
from labrun.engine.ops.shape import either, squeeze, stop_gradient
from labrun.tf.nn._windows import in_format

_SMALLEST_EPSILON = 1.001e-5  # TensorFlow raises a smaller one to this


def moments(
    x: Any,
    axes: Any,
    shift: Any = None,  # without effect in TensorFlow too
    name: str | None = None,
    keep_dims: bool | None = None,
    keepdims: bool | None = None,
) -> tuple[Tensor, Tensor]:
    with name_scope(name, "moments", [x]):
        x = convert_to_tensor(x, name="x")
        axes = list(axes) if isinstance(axes, range) else axes
        mean = reduce_mean(x, axes, keepdims=True, name="mean")
        squares = squared_difference(x, stop_gradient(mean))
        variance = reduce_mean(squares, axes, keepdims=True, name="variance")
        if either(keepdims, keep_dims, "keepdims or keep_dims"):
            return mean, variance
        return squeeze(mean, axes), squeeze(variance, axes)


def batch_normalization(
    x: Any,
    mean: Any,
    variance: Any,
    offset: Any,
    scale: Any,
    variance_epsilon: Any,
    name: str | None = None,
) -> Tensor:
    with name_scope(name, "batchnorm", [x, mean, variance, scale, offset]):
        x = convert_to_tensor(x, name="x")
        gain = rsqrt(variance + variance_epsilon)
        if scale is not None:
            gain *= scale
        scaled = x * cast(gain, x.dtype)
        return scaled + cast(-mean * gain if offset is None else offset - mean * gain, x.dtype)  # type: ignore[no-any-return]


def batch_norm_with_global_normalization(
    t: Any,
    m: Any,
    v: Any,
    beta: Any,
    gamma: Any,
    variance_epsilon: Any,
    scale_after_normalization: bool,
    name: str | None = None,
) -> Tensor:
    scale = gamma if scale_after_normalization else None
    return batch_normalization(t, m, v, beta, scale, variance_epsilon, name)


def fused_batch_norm(
    x: Any,
    scale: Any,
    offset: Any,
    mean: Any = None,
    variance: Any = None,
    epsilon: float = 0.001,
    data_format: str = "NHWC",
    is_training: bool = True,
    name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    if any((given is None) != bool(is_training) for given in (mean, variance)):
        raise ValueError("Give mean and variance when is_training is False, and only then.")
    x = convert_to_tensor(x, name="input")
    if x.dtype.base_dtype is dtypes.float16:  # its sums would overflow
        kept = convert_to_tensor(scale).dtype
        wide = [v if v is None else to_float(v) for v in (x, scale, offset, mean, variance)]
        arguments: list[Any] = [*wide, epsilon, data_format, is_training, name]
        y, *batch = fused_batch_norm(*arguments)
        return cast(y, x.dtype), cast(batch[0], kept), cast(batch[1], kept)
    moving = [constant([], x.dtype) if given is None else given for given in (mean, variance)]
    attrs: dict[str, Any] = {"epsilon": max(float(epsilon), _SMALLEST_EPSILON)}
    outputs: list[Tensor] = []

    def normalised(x: Tensor) -> Tensor:
        inputs = [x, scale, offset, *moving]
        outputs.extend(
            FusedBatchNormV3.apply_all(*inputs, name=name, is_training=bool(is_training), **attrs)
        )
        return outputs[0]

    return in_format(data_format, x, normalised), outputs[1], outputs[2]


def l2_normalize(
    x: Any, axis: Any = None, epsilon: float = 1e-12, name: str | None = None, dim: Any = None
) -> Tensor:
    with name_scope(name, "l2_normalize", [x]) as scope:
        x = convert_to_tensor(x, name="x")
        squares = reduce_sum(square(x), either(axis, dim, "axis or dim"), keepdims=True)
        return multiply(x, rsqrt(maximum(squares, epsilon)), scope)
