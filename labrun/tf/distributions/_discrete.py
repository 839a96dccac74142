"""Distributions over classes. Each is given by logits or by probabilities."""

from __future__ import annotations

from typing import Any

from labrun.engine import dtypes
from labrun.engine.graph import Operation, Tensor, name_scope
from labrun.engine.ops.activations import sigmoid, softplus
from labrun.engine.ops.cast import cast
from labrun.engine.ops.create import zeros_like
from labrun.engine.ops.functions import log, log1p
from labrun.engine.ops.layout import transpose
from labrun.engine.ops.random import random_uniform
from labrun.engine.ops.reduce import argmax, reduce_sum
from labrun.engine.ops.sampling import multinomial
from labrun.engine.ops.shape import reshape, shape
from labrun.tf._maths.assertions import assert_near, assert_within
from labrun.tf.distributions._base import Distribution
from labrun.tf.nn._softmax import log_softmax, softmax, sparse_softmax_cross_entropy_with_logits


class _OverClasses(Distribution):
    logits: Tensor
    probs: Tensor

    def __init__(
        self,
        logits: Any = None,
        probs: Any = None,
        dtype: Any = dtypes.int32,
        validate_args: bool = False,
        allow_nan_stats: bool = True,  # every statistic here is defined
        name: str | None = None,
    ) -> None:
        if (logits is None) == (probs is None):
            raise ValueError("Give either logits or probs.")
        name = name or type(self).__name__
        if probs is None:
            (given,) = self._parameters(name, False, self._checks, logits=logits)
        else:
            (given,) = self._parameters(name, validate_args, self._checks, probs=probs)
        with name_scope(self.name, values=[given]):
            self._set(given, are_logits=probs is None)
        self.dtype = dtypes.as_dtype(dtype)

    def _checks(self, probs: Tensor) -> list[Operation]:
        return assert_within(probs, 0, 1, "probs must be in [0, 1].")

    def _set(self, given: Tensor, are_logits: bool) -> None:
        raise NotImplementedError


class Bernoulli(_OverClasses):
    def _set(self, given: Tensor, are_logits: bool) -> None:
        self.logits = given if are_logits else log(given) - log1p(-given)
        self.probs = sigmoid(given) if are_logits else given

    def _sample(self, count: Tensor, seed: int | None) -> Tensor:
        unit = random_uniform(self._each(count), dtype=self.probs.dtype, seed=seed)
        return cast(unit < self.probs, self.dtype)

    def _log_prob(self, x: Tensor) -> Tensor:
        x = cast(x, self.logits.dtype)
        return -x * softplus(-self.logits) - (1 - x) * softplus(self.logits)

    def _entropy(self) -> Tensor:
        return -self._log_prob(self.probs)

    def _mean(self) -> Tensor:
        return self.probs

    def _mode(self) -> Tensor:
        return cast(self.probs > 0.5, self.dtype)

    def _variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def _kl_divergence(self, other: Bernoulli) -> Tensor:
        return self._log_prob(self.probs) - other._log_prob(self.probs)


class Categorical(_OverClasses):
    def _checks(self, probs: Tensor) -> list[Operation]:
        total = assert_near(reduce_sum(probs, -1), 1, message="probs must sum to 1.")
        return [*super()._checks(probs), total]

    def _set(self, given: Tensor, are_logits: bool) -> None:
        self.logits = given if are_logits else log(given)
        self.probs = softmax(given) if are_logits else given
        self.like, self.event_size = given[..., 0], shape(given)[-1]
        self._logs: Tensor = log_softmax(self.logits)

    def _sample(self, count: Tensor, seed: int | None) -> Tensor:
        drawn = multinomial(reshape(self.logits, [-1, self.event_size]), count[0], seed)
        return cast(reshape(transpose(drawn), self._each(count)), self.dtype)

    def _log_prob(self, x: Tensor) -> Tensor:
        # Adding zeros broadcasts the classes and the batch against each other.
        labels = cast(x, dtypes.int32) + zeros_like(self.like, dtypes.int32)
        logits = self.logits + zeros_like(labels, self.logits.dtype)[..., None]
        return -sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)

    def _entropy(self) -> Tensor:
        return -reduce_sum(self._logs * self.probs, -1)

    def _mode(self) -> Tensor:
        return cast(argmax(self.logits, -1), self.dtype)

    def _kl_divergence(self, other: Categorical) -> Tensor:
        return reduce_sum(softmax(self.logits) * (self._logs - other._logs), -1)
