"""Initializers: called with a shape, each builds the nodes of a variable's initial value."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes
from labrun.engine.dtypes import DType
from labrun.engine.graph import Tensor
from labrun.engine.ops.create import constant, ones, zeros
from labrun.engine.ops.random import random_normal, random_uniform, truncated_normal
from labrun.engine.ops.shape import reshape

# The standard deviation of a unit normal that is cut off at 2.
TRUNCATED_STDDEV = 0.87962566103423978


class Initializer:
    def __init__(self, dtype: Any = dtypes.float32) -> None:
        self.dtype = dtypes.as_dtype(dtype)

    def __call__(self, shape: Any, dtype: Any = None, partition_info: Any = None) -> Tensor:
        return self.build(shape, self.dtype if dtype is None else dtypes.as_dtype(dtype))

    def build(self, shape: Any, dtype: DType) -> Tensor:
        raise NotImplementedError


class Zeros(Initializer):
    def build(self, shape: Any, dtype: DType) -> Tensor:
        return zeros(shape, dtype)


class Ones(Initializer):
    def build(self, shape: Any, dtype: DType) -> Tensor:
        return ones(shape, dtype)


class Constant(Initializer):
    def __init__(
        self, value: Any = 0, dtype: Any = dtypes.float32, verify_shape: bool = False
    ) -> None:
        if not (np.isscalar(value) or isinstance(value, list | tuple | np.ndarray)):
            raise TypeError(f"constant_initializer takes numbers or an array, found {value!r:.80}.")
        super().__init__(dtype)
        self.value, self.verify_shape = value, verify_shape

    def build(self, shape: Any, dtype: DType) -> Tensor:
        return constant(self.value, dtype, shape, verify_shape=self.verify_shape)


class RandomUniform(Initializer):
    def __init__(
        self,
        minval: Any = 0,
        maxval: Any = None,
        seed: int | None = None,
        dtype: Any = dtypes.float32,
    ) -> None:
        super().__init__(dtype)
        self.minval, self.maxval, self.seed = minval, maxval, seed

    def build(self, shape: Any, dtype: DType) -> Tensor:
        return random_uniform(shape, self.minval, self.maxval, dtype, self.seed)


class RandomNormal(Initializer):
    draw = staticmethod(random_normal)

    def __init__(
        self,
        mean: Any = 0.0,
        stddev: Any = 1.0,
        seed: int | None = None,
        dtype: Any = dtypes.float32,
    ) -> None:
        super().__init__(dtype)
        self.mean, self.stddev, self.seed = mean, stddev, seed

    def build(self, shape: Any, dtype: DType) -> Tensor:
        values: Tensor = self.draw(shape, self.mean, self.stddev, dtype, self.seed)
        return values


class TruncatedNormal(RandomNormal):
    draw = staticmethod(truncated_normal)


def fans(shape: Sequence[Any]) -> tuple[int, int]:
    """How many inputs and outputs each unit of a weight tensor has."""
    sizes = [int(size) for size in shape] or [1]
    window = math.prod(sizes[:-2])
    return sizes[-2:][0] * window, sizes[-1] * window


class VarianceScaling(Initializer):
    def __init__(
        self,
        scale: float = 1.0,
        mode: str = "fan_in",
        distribution: str = "truncated_normal",
        seed: int | None = None,
        dtype: Any = dtypes.float32,
    ) -> None:
        super().__init__(dtype)
        self.scale, self.mode, self.distribution, self.seed = (
            scale,
            mode,
            distribution.lower(),
            seed,
        )
        if scale <= 0:
            raise ValueError(f"The scale must be positive, found {scale}.")
        if mode not in ("fan_in", "fan_out", "fan_avg"):
            raise ValueError(f"Expected mode fan_in, fan_out or fan_avg, found {mode!r}.")
        if self.distribution not in ("normal", "truncated_normal", "untruncated_normal", "uniform"):
            raise ValueError(f"Expected a normal or uniform distribution, found {distribution!r}.")

    def build(self, shape: Any, dtype: DType) -> Tensor:
        fan_in, fan_out = fans(shape)
        units = {"fan_in": fan_in, "fan_out": fan_out, "fan_avg": (fan_in + fan_out) / 2}[self.mode]
        stddev = math.sqrt(self.scale / max(1.0, units))
        if self.distribution == "uniform":
            limit = math.sqrt(3) * stddev
            return random_uniform(shape, -limit, limit, dtype, self.seed)
        if self.distribution == "untruncated_normal":
            return RandomNormal(0.0, stddev, self.seed).build(shape, dtype)
        return TruncatedNormal(0.0, stddev / TRUNCATED_STDDEV, self.seed).build(shape, dtype)


def _scaled(scale: float, mode: str, distribution: str) -> Callable[..., Initializer]:
    class Scaled(VarianceScaling):
        def __init__(self, seed: int | None = None, dtype: Any = dtypes.float32) -> None:
            super().__init__(scale, mode, distribution, seed, dtype)

    return Scaled


glorot_uniform = _scaled(1.0, "fan_avg", "uniform")
glorot_normal = _scaled(1.0, "fan_avg", "truncated_normal")
he_uniform = _scaled(2.0, "fan_in", "uniform")
he_normal = _scaled(2.0, "fan_in", "truncated_normal")
lecun_uniform = _scaled(1.0, "fan_in", "uniform")
lecun_normal = _scaled(1.0, "fan_in", "truncated_normal")


class UniformUnitScaling(Initializer):
    def __init__(
        self, factor: float = 1.0, seed: int | None = None, dtype: Any = dtypes.float32
    ) -> None:
        super().__init__(dtype)
        self.factor, self.seed = factor, seed

    def build(self, shape: Any, dtype: DType) -> Tensor:
        limit = math.sqrt(3 / max(math.prod(map(int, shape[:-1])), 1)) * self.factor
        return random_uniform(shape, -limit, limit, dtype, self.seed)


class Orthogonal(Initializer):
    def __init__(
        self, gain: float = 1.0, seed: int | None = None, dtype: Any = dtypes.float32
    ) -> None:
        super().__init__(dtype)
        self.gain, self.seed = gain, seed

    def build(self, shape: Any, dtype: DType) -> Tensor:
        from labrun import tf  # linear algebra is loaded only when it is used

        if len(shape) < 2:
            raise ValueError(f"An orthogonal initializer needs a matrix, found shape {shape}.")
        rows, columns = math.prod(map(int, shape[:-1])), int(shape[-1])
        tall = (max(rows, columns), min(rows, columns))
        q, r = tf.qr(random_normal(tall, dtype=dtype, seed=self.seed))
        q *= tf.sign(tf.diag_part(r))
        return self.gain * reshape(tf.matrix_transpose(q) if rows < columns else q, shape)


class Identity(Initializer):
    def __init__(self, gain: float = 1.0, dtype: Any = dtypes.float32) -> None:
        super().__init__(dtype)
        self.gain = gain

    def build(self, shape: Any, dtype: DType) -> Tensor:
        if len(shape) != 2:
            raise ValueError(f"An identity initializer needs a matrix, found shape {shape}.")
        return self.gain * constant(np.eye(int(shape[0]), int(shape[1])), dtype)
