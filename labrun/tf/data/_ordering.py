"""Shuffling and repeating, in TensorFlow's order for the same seeds."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from labrun.tf._input.elements import random_words
from labrun.tf.data._stages import Elements, Source, Stage, positive


def shuffled(elements: Elements, size: int, words: Iterator[int]) -> Elements:
    """Draw each element from a ring of the next `size`, whose oldest then fills the gap."""
    ring = list(itertools.islice(elements, size))
    oldest = 0
    for newest, word in zip(elements, words, strict=False):
        place = (oldest + word) % size
        yield ring[place]
        ring[place] = ring[oldest]
        ring[oldest] = newest
        oldest = (oldest + 1) % size
    rest = ring[oldest:] + ring[:oldest]
    count = len(rest)
    for oldest, word in zip(range(count), words, strict=False):
        place = oldest + word % (count - oldest)
        yield rest[place]
        rest[place] = rest[oldest]


class Shuffled:
    """The Source of a shuffle."""

    def __init__(self, source: Source, size: int, seeds: tuple[int, int], anew: bool) -> None:
        self._source, self._size, self._anew = source, size, anew
        self._words = random_words(*seeds)
        self._seeds = seeds if any(seeds) else self._next_seeds()

    def _next_seeds(self) -> tuple[int, int]:
        return next(self._words), next(self._words)

    def __call__(self) -> Elements:
        seeds = self._next_seeds() if self._anew else self._seeds
        return shuffled(self._source(), self._size, random_words(*seeds))

    def for_repeating(self) -> Source:
        """Right before a repeat, all passes draw from one stream instead of one each."""
        if not self._anew:
            return self
        return lambda: shuffled(self._source(), self._size, self._words)


class ShuffleDataset(Stage):
    signature = "input_dataset:variant, buffer_size:int64, seed:int64, seed2:int64"

    def source(self, source: Source, size: Any, seed: Any, seed2: Any) -> Source:
        anew = self.attrs["reshuffle_each_iteration"]
        return Shuffled(source, positive(size, "buffer_size"), (int(seed), int(seed2)), anew)


class RepeatDataset(Stage):
    signature = "input_dataset:variant, count:int64"

    def source(self, source: Source, count: Any) -> Source:
        if count == 1:
            return source
        each = source.for_repeating() if isinstance(source, Shuffled) else source

        def passes() -> Iterator[Elements]:
            for _ in itertools.count() if count < 0 else range(count):
                elements = each()
                first = next(elements, None)
                if first is None:
                    return  # repeating nothing forever would hang
                yield itertools.chain([first], elements)

        return lambda: itertools.chain.from_iterable(passes())
