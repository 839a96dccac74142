"""What every distribution can do."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Operation, Tensor, graph_of, name_scope
from labrun.engine.node import Operand
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.broadcast import broadcast_to
from labrun.engine.ops.functions import exp, log, sqrt
from labrun.engine.ops.layout import concat
from labrun.engine.ops.reduce import reduce_prod
from labrun.engine.ops.shape import identity, reshape, shape
from labrun.engine.tensor_shape import TensorShape


def _scoped(method: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """Build a method's nodes under the distribution's name and its own."""

    @functools.wraps(method)
    def scoped(self: Distribution, *args: Any, name: str | None = None, **options: Any) -> Tensor:
        with name_scope(self.name, values=[self.like]), name_scope(name or method.__name__):
            return method(self, *args, **options)

    return scoped


class Distribution:
    """A subclass gives the formulas: `_log_prob` or `_prob`, and whichever others it has."""

    name: str
    dtype: dtypes.DType
    like: Tensor  # has the batch shape
    event_shape = TensorShape([])

    def _parameters(
        self, name: str, validate: bool, check: Callable[..., list[Operation]], **given: Any
    ) -> list[Tensor]:
        """Convert the parameters to one dtype. With `validate`, they wait for `check` to pass."""
        with name_scope(name, values=[*given.values()]) as self.name:
            typed = (x.as_tensor() for x in given.values() if isinstance(x, Operand))
            dtype = next((x.dtype for x in typed), None)
            tensors = {key: convert_to_tensor(x, dtype, key) for key, x in given.items()}
            checks = check(*tensors.values()) if validate else []
            with graph_of([*tensors.values()]).control_dependencies(checks):
                checked = [identity(x, key) for key, x in tensors.items()]
            self.like = functools.reduce(Tensor.__add__, checked)
        self.dtype = self.like.dtype
        return checked

    def _filled(self, x: Tensor) -> Tensor:
        result = broadcast_to(x, shape(self.like))
        result.dims = shapes.merge(result.dims, self.like.dims)
        return result

    @property
    def batch_shape(self) -> TensorShape:
        return self.like.shape

    @_scoped
    def batch_shape_tensor(self) -> Tensor:
        sizes = shape(self.like)
        return sizes if self.event_shape.sizes == () else sizes[:-1]  # an event may be a vector

    @_scoped
    def sample(self, sample_shape: Any = (), seed: int | None = None) -> Tensor:
        sizes = reshape(convert_to_tensor(sample_shape, dtypes.int32), [-1])
        drawn = self._sample(reduce_prod(sizes, [0], True), seed)
        return reshape(drawn, concat([sizes, shape(drawn)[1:]], 0))

    def _each(self, count: Tensor) -> Tensor:
        """The shape of `count` draws for the whole batch."""
        return concat([count, shape(self.like)], 0)

    def _value(self, value: Any) -> Tensor:
        return convert_to_tensor(value, name="value", preferred_dtype=self.dtype)

    @_scoped
    def log_prob(self, value: Any) -> Tensor:
        return self._log_prob(self._value(value))

    @_scoped
    def prob(self, value: Any) -> Tensor:
        return self._prob(self._value(value))

    @_scoped
    def cdf(self, value: Any) -> Tensor:
        return self._cdf(self._value(value))

    @_scoped
    def entropy(self) -> Tensor:
        return self._entropy()

    @_scoped
    def mean(self) -> Tensor:
        return self._mean()

    @_scoped
    def mode(self) -> Tensor:
        return self._mode()

    @_scoped
    def stddev(self) -> Tensor:
        return self._stddev()

    @_scoped
    def variance(self) -> Tensor:
        return self._variance()

    @_scoped
    def kl_divergence(self, other: Distribution) -> Tensor:
        if type(other) is not type(self):
            raise NotImplementedError("A KL divergence needs two distributions of one kind.")
        return self._kl_divergence(other)

    def _lacks(self, formula: str) -> NotImplementedError:
        return NotImplementedError(f"labrun's {type(self).__name__} has no {formula}.")

    def _sample(self, count: Tensor, seed: int | None) -> Tensor:
        raise self._lacks("sample")

    def _log_prob(self, x: Tensor) -> Tensor:
        return log(self._prob(x))

    def _prob(self, x: Tensor) -> Tensor:
        return exp(self._log_prob(x))

    def _cdf(self, x: Tensor) -> Tensor:
        raise self._lacks("cdf")

    def _entropy(self) -> Tensor:
        raise self._lacks("entropy")

    def _mean(self) -> Tensor:
        raise self._lacks("mean")

    def _mode(self) -> Tensor:
        raise self._lacks("mode")

    def _variance(self) -> Tensor:
        raise self._lacks("variance")

    def _stddev(self) -> Tensor:
        return sqrt(self._variance())

    def _kl_divergence(self, other: Any) -> Tensor:
        raise self._lacks("kl_divergence")


def kl_divergence(distribution_a: Any, distribution_b: Any, *, name: str | None = None) -> Any:
    return distribution_a.kl_divergence(distribution_b, name=name or "KullbackLeibler")
