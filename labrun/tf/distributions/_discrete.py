"""Distributions over classes. Each is given by logits or by probabilities."""

from __future__ import annotations

from typing import Any

from labrun.engine import dtypes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.ops.activations import sigmoid, softplus
from labrun.engine.ops.cast import cast
from labrun.engine.ops.functions import log, log1p
from labrun.engine.ops.gather import one_hot
from labrun.engine.ops.layout import transpose
from labrun.engine.ops.logic import only_where
from labrun.engine.ops.random import random_uniform
from labrun.engine.ops.reduce import argmax, reduce_sum
from labrun.engine.ops.sampling import multinomial
from labrun.engine.ops.shape import reshape, shape
from labrun.tf.distributions._base import Distribution
from labrun.tf.nn._softmax import log_softmax, softmax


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
            (given,) = self._parameters(name, validate_args, logits=logits)
        else:
            (given,) = self._parameters(name, validate_args, "probs", probs=probs)
        with name_scope(self.name, values=[given]):
            self._set(given, are_logits=probs is None)
        self.dtype = dtypes.as_dtype(dtype)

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
    def _set(self, given: Tensor, are_logits: bool) -> None:
        self.logits = given if are_logits else log(given)
        self.probs = softmax(given) if are_logits else given
        self.like, self.event_size = given[..., 0], shape(given)[-1]
        self._logs: Tensor = log_softmax(self.logits)

    def _sample(self, count: Tensor, seed: int | None) -> Tensor:
        drawn = multinomial(reshape(self.logits, [-1, self.event_size]), count[0], seed)
        return cast(reshape(transpose(drawn), self._each(count)), self.dtype)

    def _log_prob(self, x: Tensor) -> Tensor:
        chosen = one_hot(cast(x, dtypes.int32), self.event_size, True, False)
        return reduce_sum(only_where(chosen, self._logs), -1)

    def _entropy(self) -> Tensor:
        return -reduce_sum(self._logs * self.probs, -1)

    def _mode(self) -> Tensor:
        return cast(argmax(self.logits, -1), self.dtype)

    def _kl_divergence(self, other: Categorical) -> Tensor:
        return reduce_sum(softmax(self.logits) * (self._logs - other._logs), -1)
