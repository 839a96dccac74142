"""The Levenshtein distance between sequences."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import Kernel, OpDef, Spec
from labrun.engine.ops.sparse import SparseTensor


def _levenshtein(a: Sequence[Any], b: Sequence[Any]) -> int:
    """Myers's method (1999): a column of the table is held as bits, set where it rises or falls."""
    where: defaultdict[Any, int] = defaultdict(int)
    for position, item in enumerate(a):
        where[item] |= 1 << position
    every = (1 << len(a)) - 1
    rises, falls = every, 0
    for item in b:
        equal = where[item] | falls
        level = ((equal & rises) + rises) ^ rises | equal
        grows, shrinks = (falls | ~(level | rises)) << 1 | 1, (rises & level) << 1
        rises, falls = (shrinks | ~(level | grows)) & every, grows & level & every
    return len(b) + rises.bit_count() - falls.bit_count()


def _sequences(indices: Any, values: Any) -> defaultdict[tuple[int, ...], list[Any]]:
    found = defaultdict(list)
    for place, value in zip(indices[:, :-1].tolist(), values.tolist(), strict=True):
        found[tuple(place)].append(value)
    return found


class EditDistance(OpDef):
    signature = (
        "hypothesis_indices:int64, hypothesis_values, hypothesis_shape:static, "
        "truth_indices:int64, truth_values, truth_shape:static"
    )
    fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        first, second = self.ints(2), self.ints(5)
        if first is None or second is None:
            return [(dtypes.float32, None)]
        if len(first) != len(second) or len(first) < 2:
            raise ValueError(f"Expected equal ranks of 2 or more, found {first} and {second}.")
        return [(dtypes.float32, tuple(map(max, first[:-1], second[:-1])))]

    def kernel(self) -> Kernel:
        full, normalize = self.output_shape, self.attrs.get("normalize", True)

        def distances(*parts: Any) -> Any:
            guesses, truths = _sequences(*parts[:2]), _sequences(*parts[2:])
            result = np.zeros(full, np.float32)
            for place in {*guesses, *truths}:
                result[place] = _levenshtein(guesses[place], truths[place])
                result[place] /= len(truths[place]) if normalize else 1
            return result

        return distances


def edit_distance(
    hypothesis: Any, truth: Any, normalize: bool = True, name: str | None = "edit_distance"
) -> Tensor:
    parts = [part for x in (hypothesis, truth) for part in SparseTensor.from_value(x).parts()]
    return EditDistance.apply(*parts, name=name, normalize=normalize)
