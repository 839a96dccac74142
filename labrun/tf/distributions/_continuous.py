"""Distributions over real numbers.

`allow_nan_stats` changes nothing here: every statistic that these offer is defined.
"""

from __future__ import annotations

import math
from typing import Any

from labrun.engine.graph import Tensor
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.arithmetic import maximum, minimum, square
from labrun.engine.ops.cast import cast
from labrun.engine.ops.functions import log
from labrun.engine.ops.random import random_normal, random_uniform
from labrun.engine.ops.reduce import reduce_sum
from labrun.engine.ops.special import erfc
from labrun.engine.tensor_shape import TensorShape
from labrun.tf._maths.assertions import assert_less, assert_positive
from labrun.tf.distributions._base import Distribution

_LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2


class Normal(Distribution):
    def __init__(
        self,
        loc: Any,
        scale: Any,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Normal",
    ) -> None:
        self.loc, self.scale = self._parameters(
            name, validate_args, lambda _, scale: [assert_positive(scale)], loc=loc, scale=scale
        )

    def _sample(self, count: Tensor, seed: int | None) -> Tensor:
        unit: Tensor = random_normal(self._each(count), dtype=self.dtype, seed=seed)
        return unit * self.scale + self.loc

    def _log_prob(self, x: Tensor) -> Tensor:
        return -0.5 * square((x - self.loc) / self.scale) - (_LOG_ROOT_TWO_PI + log(self.scale))

    def _cdf(self, x: Tensor) -> Tensor:
        return erfc((self.loc - x) / (self.scale * math.sqrt(2))) / 2

    def _entropy(self) -> Tensor:
        return self._filled(0.5 + _LOG_ROOT_TWO_PI + log(self.scale))

    def _mean(self) -> Tensor:
        return self._filled(self.loc)

    _mode = _mean

    def _stddev(self) -> Tensor:
        return self._filled(self.scale)

    def _variance(self) -> Tensor:
        return square(self._stddev())

    def _kl_divergence(self, other: Normal) -> Tensor:
        ratio = square(self.scale / other.scale)
        return (square((self.loc - other.loc) / other.scale) + ratio - 1 - log(ratio)) / 2


class MultivariateNormalDiag(Normal):
    """Independent normals along the last axis, taken as one vector."""

    def __init__(
        self,
        loc: Any = None,
        scale_diag: Any = None,
        *,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MultivariateNormalDiag",
    ) -> None:
        loc = 0.0 if loc is None else convert_to_tensor(loc)
        scale = 1.0 if scale_diag is None else convert_to_tensor(scale_diag)
        super().__init__(loc, scale, validate_args, allow_nan_stats, name)
        self.event_shape = self.like.shape[-1:]

    @property
    def batch_shape(self) -> TensorShape:
        return TensorShape(self.like.dims and self.like.dims[:-1])

    def _log_prob(self, x: Tensor) -> Tensor:
        return reduce_sum(super()._log_prob(x), -1)

    _cdf = Distribution._cdf

    def _entropy(self) -> Tensor:
        return reduce_sum(super()._entropy(), -1)

    def _kl_divergence(self, other: Normal) -> Tensor:
        return reduce_sum(super()._kl_divergence(other), -1)


class Uniform(Distribution):
    def __init__(
        self,
        low: Any = 0.0,
        high: Any = 1.0,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "Uniform",
    ) -> None:
        self.low, self.high = self._parameters(
            name, validate_args, lambda *ends: [assert_less(*ends)], low=low, high=high
        )
        self._width = self.range()

    def range(self) -> Tensor:
        return self.high - self.low

    def _sample(self, count: Tensor, seed: int | None) -> Tensor:
        unit = random_uniform(self._each(count), dtype=self.dtype, seed=seed)
        return self.low + unit * self._width

    def _prob(self, x: Tensor) -> Tensor:
        return cast((x >= self.low) & (x < self.high), self.dtype) / self._width

    def _cdf(self, x: Tensor) -> Tensor:
        return minimum(maximum((x - self.low) / self._width, 0), 1)

    def _entropy(self) -> Tensor:
        return log(self._width)

    def _mean(self) -> Tensor:
        return (self.low + self.high) / 2

    def _variance(self) -> Tensor:
        return square(self._width) / 12
