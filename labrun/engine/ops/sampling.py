"""Shuffles, and draws from categorical, gamma and Poisson distributions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import FLOAT, REAL, Kernel, Spec, convert_to_tensor
from labrun.engine.ops.arithmetic import maximum
from labrun.engine.ops.create import zeros_like
from labrun.engine.ops.philox import Stream, Unseeded
from labrun.engine.ops.random import Random, seed_attrs, unit_floats
from labrun.engine.static import described_shape


def generator_from(stream: Stream) -> np.random.Generator:
    return np.random.default_rng(stream.words(4, 1))


class RandomShuffle(Random):
    signature = "value"

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, self.inputs[0].dims)]

    def kernel(self) -> Kernel:
        stream, dims = self.stream(), self.shape()
        if not dims or dims[0] < 2 or 0 in dims:
            return np.copy
        count = dims[0]
        if isinstance(stream, Unseeded):
            permutation = generator_from(stream).permutation
            return lambda x: x.take(permutation(count), 0)

        def shuffled(x: Any) -> Any:
            # Fisher and Yates's swaps, from the front, as TensorFlow makes them.
            words = stream.words(count - 1, (count + 2) // 4, blocks_each=1)
            order = list(range(count))
            for i, ahead in enumerate((words % np.arange(count, 1, -1)).tolist()):
                order[i], order[i + ahead] = order[i + ahead], order[i]
            return x.take(order, 0)

        return shuffled


def random_shuffle(value: Any, seed: int | None = None, name: str | None = None) -> Tensor:
    return RandomShuffle.apply(value, name=name, **seed_attrs(seed))


class Multinomial(Random):
    signature = "logits, num_samples:static"
    kinds = REAL

    def infer(self) -> Sequence[Spec]:
        rows, _ = shapes.with_rank(self.inputs[0].dims, 2, "logits")
        return [(self.attrs.get("output_dtype", dtypes.int64), (rows, self.ints(1)))]

    def kernel(self) -> Kernel:
        (rows, classes), count, stream = self.shape(), self.ints(1), self.stream()
        if not classes:
            raise ValueError("The logits have no classes.")
        row, dtype = np.arange(rows)[:, None], self.output.dtype.numpy

        def draw(logits: Any) -> Any:
            words = stream.words(2 * rows * count, 2 * rows * (count + -count % 4))
            chance = unit_floats(words, np.dtype(np.float64)).reshape(rows, count)
            finite = np.where(np.isfinite(logits), logits.astype(np.float64), -np.inf)
            below = np.exp(finite - finite.max(1, keepdims=True)).cumsum(1)
            # With row r's shares moved into [r, r + 1], one search serves all rows.
            edges = np.nan_to_num(below / below[:, -1:]) + row
            found = edges.reshape(-1).searchsorted(chance + row, "right") - row * classes
            return np.minimum(found, classes).astype(dtype)

        return draw


def _categorical(logits: Any, num_samples: Any, dtype: Any, seed: int | None) -> Tensor:
    logits, dtype = convert_to_tensor(logits, name="logits"), dtypes.as_dtype(dtype or "int64")
    return Multinomial.apply(logits, num_samples, output_dtype=dtype, **seed_attrs(seed))


def multinomial(
    logits: Any, num_samples: Any, seed: Any = None, name: Any = None, output_dtype: Any = None
) -> Tensor:
    with name_scope(name, "multinomial", [logits]):
        return _categorical(logits, num_samples, output_dtype, seed)


def categorical(
    logits: Any, num_samples: Any, dtype: Any = None, seed: Any = None, name: Any = None
) -> Tensor:
    with name_scope(name, "categorical", [logits]):
        return _categorical(logits, num_samples, dtype, seed)


class RandomGamma(Random):
    """Drawn by numpy: a seed repeats the numbers, but they are not TensorFlow's."""

    signature = "shape:static, alpha"
    kinds = FLOAT
    method = "standard_gamma"

    def infer(self) -> Sequence[Spec]:
        each, batch = described_shape(self.inputs[0]), self.inputs[1].dims
        dims = None if each is None or batch is None else each + batch
        return [(self.attrs.get("dtype", self.inputs[1].dtype), dims)]

    def kernel(self) -> Kernel:
        stream, dims, dtype = self.stream(), self.output_shape, self.output.dtype.numpy
        return lambda x: getattr(generator_from(stream), self.method)(x, dims).astype(dtype)


class RandomPoissonV2(RandomGamma):
    signature = "shape:static, rate"
    kinds = REAL
    method = "poisson"


def random_gamma(
    shape: Any,
    alpha: Any,
    beta: Any = None,
    dtype: Any = dtypes.float32,
    seed: int | None = None,
    name: str | None = None,
) -> Tensor:
    with name_scope(name, "random_gamma", [shape, alpha, beta]):
        shape = convert_to_tensor(shape, dtypes.int32, "shape")
        alpha = convert_to_tensor(alpha, dtype, "alpha")
        beta = convert_to_tensor(1 if beta is None else beta, dtype, "beta")
        drawn = RandomGamma.apply(shape, alpha + zeros_like(beta), **seed_attrs(seed))
        return maximum(np.finfo(alpha.dtype.numpy).tiny, drawn / beta)


def random_poisson(
    lam: Any, shape: Any, dtype: Any = dtypes.float32, seed: Any = None, name: Any = None
) -> Tensor:
    with name_scope(name, "random_poisson", [lam, shape]):
        shape = convert_to_tensor(shape, dtypes.int32, "shape")
        return RandomPoissonV2.apply(shape, lam, dtype=dtypes.as_dtype(dtype), **seed_attrs(seed))
