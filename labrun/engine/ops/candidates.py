"""Drawing the few classes that a sampled loss looks at, with TensorFlow's numbers for a seed."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor
from labrun.engine.opdef import Kernel, Spec
from labrun.engine.ops.random import Random, seed_attrs, unit_floats
from labrun.engine.values import Array


class Candidates(NamedTuple):
    sampled_candidates: Tensor
    true_expected_count: Tensor
    sampled_expected_count: Tensor


class CandidateSampler(Random, family=True):
    signature = "true_classes:int64"

    def classes(self, words: Array, limit: int) -> Array:
        """One class below `limit` for each two random words."""
        raise NotImplementedError

    def probability(self, classes: Array, limit: int) -> Array:
        raise NotImplementedError

    def infer(self) -> Sequence[Spec]:
        dims, attrs = self.inputs[0].dims, self.attrs
        if not shapes.compatible(dims, (None, attrs["num_true"])):
            raise advised(
                ValueError(
                    f"Expected labels of shape [batch, {attrs['num_true']}], found "
                    f"{shapes.show(dims)}."
                ),
                "Give each label a row of its own: tf.reshape(labels, [-1, 1]).",
            )
        if attrs["unique"] and attrs["num_sampled"] > attrs["range_max"]:
            raise ValueError(
                f"Cannot draw {attrs['num_sampled']} different classes out of {attrs['range_max']}."
            )
        drawn, true = (attrs["num_sampled"],), shapes.merge(dims, (None, attrs["num_true"]))
        return [(dtypes.int64, drawn), (dtypes.float32, true), (dtypes.float32, drawn)]

    def kernel(self) -> Kernel:
        stream = self.stream()
        count, limit, unique = (self.attrs[key] for key in ("num_sampled", "range_max", "unique"))

        def draw() -> tuple[Array, int]:
            """The classes, and how many tries it took to find them."""
            first, blocks = stream.reserve(2 * count), count
            while True:
                numbers = np.arange(first, first + blocks, dtype=np.uint64)
                tries = self.classes(stream.blocks(numbers).reshape(-1), limit)
                new = np.sort(np.unique(tries, return_index=True)[1]) if unique else range(count)
                if len(new) >= count:
                    return tries[new[:count]], int(new[count - 1]) + 1
                blocks *= 4

        def sample(true_classes: Any) -> Any:
            sampled, tries = draw()
            chances = [self.probability(classes, limit) for classes in (true_classes, sampled)]
            counts = [
                p * count if tries == count else -np.expm1(tries * np.log1p(-p)) for p in chances
            ]
            return sampled, *[expected.astype(np.float32) for expected in counts]

        return sample

    @classmethod
    def public(cls) -> Callable[..., Candidates]:
        def function(
            true_classes: Any,
            num_true: int,
            num_sampled: int,
            unique: bool,
            range_max: int,
            seed: int | None = None,
            name: str | None = None,
        ) -> Candidates:
            sizes = {"num_true": num_true, "num_sampled": num_sampled, "range_max": range_max}
            if min(sizes.values()) < 1:
                raise ValueError(f"Expected sizes of 1 or more, found {sizes}.")
            attrs = {key: int(value) for key, value in sizes.items()} | seed_attrs(seed)
            return Candidates(*cls.apply_all(true_classes, name=name, unique=unique, **attrs))

        return function


class UniformCandidateSampler(CandidateSampler):
    def classes(self, words: Array, limit: int) -> Array:
        return (words.view(np.uint64) % limit).astype(np.int64)

    def probability(self, classes: Array, limit: int) -> Array:
        return np.full(classes.shape, 1 / limit)


class LogUniformCandidateSampler(CandidateSampler):
    """Zipf's law: it suits a vocabulary that is sorted by falling frequency."""

    def classes(self, words: Array, limit: int) -> Array:
        powers: Array = np.exp(unit_floats(words, np.dtype(np.float64)) * math.log1p(limit))
        return (powers.astype(np.int64) - 1) % limit

    def probability(self, classes: Array, limit: int) -> Array:
        shares: Array = np.log1p(1 / (classes + 1))
        return shares / math.log1p(limit)


uniform_candidate_sampler = UniformCandidateSampler.public()
log_uniform_candidate_sampler = LogUniformCandidateSampler.public()
