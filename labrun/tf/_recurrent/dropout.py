"""DropoutWrapper: dropout on a cell's input, output and state."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from typing import Any

from labrun.engine import nest
from labrun.engine.graph import Tensor
from labrun.engine.node import Operand
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.functions import floor
from labrun.engine.ops.random import random_uniform
from labrun.engine.static import static_value
from labrun.tf._core.numbering import skip_nodes
from labrun.tf._recurrent.base import batched
from labrun.tf._recurrent.lstm import LSTMStateTuple
from labrun.tf._recurrent.numbering import count_captures
from labrun.tf._recurrent.wrappers import Wrapper
from labrun.tf.nn._dropout import dropout


def _spare_memory(state: Any) -> Any:
    """The default filter: an LSTM's c is never dropped."""
    return LSTMStateTuple(False, True) if isinstance(state, LSTMStateTuple) else True


def _chosen(visit: Callable[[Any], Any], state: Any) -> list[bool]:
    """For each tensor of a state, whether the filter and its verdicts above let it be dropped."""
    verdict = visit(state)
    if not nest.is_nested(state):
        return [bool(verdict)]
    verdicts = verdict if nest.is_nested(verdict) else [verdict] * len(state)
    return [
        flag
        for part, wanted in zip(state, verdicts, strict=True)
        for flag in (_chosen(visit, part) if wanted else [False] * len(nest.flatten(part)))
    ]


def _checked(keep_prob: Any, place: str) -> Any:
    """A number where the value is known, so that 1 adds nothing to the graph."""
    value = static_value(keep_prob.as_tensor()) if isinstance(keep_prob, Operand) else keep_prob
    if value is None:
        return convert_to_tensor(keep_prob)
    if not 0 <= value <= 1:
        raise ValueError(f"{place}_keep_prob must be between 0 and 1, found {value}.")
    return float(value)


class DropoutWrapper(Wrapper):
    """Draws new masks at each step, or with `variational_recurrent` once for each run."""

    def __init__(
        self,
        cell: Any,
        input_keep_prob: Any = 1.0,
        output_keep_prob: Any = 1.0,
        state_keep_prob: Any = 1.0,
        variational_recurrent: bool = False,
        input_size: Any = None,
        dtype: Any = None,
        seed: int | None = None,
        dropout_state_filter_visitor: Callable[[Any], Any] | None = None,
    ) -> None:
        super().__init__(cell)
        given = {"input": input_keep_prob, "state": state_keep_prob, "output": output_keep_prob}
        kept = {place: _checked(keep_prob, place) for place, keep_prob in given.items()}
        skip_nodes(sum(not isinstance(p, Operand) for p in given.values()))
        self._keep = {place: p for place, p in kept.items() if isinstance(p, Operand) or p < 1}
        self._seed, self._filter = seed, dropout_state_filter_visitor or _spare_memory
        self._noise: dict[str, list[Tensor]] = {}
        if not variational_recurrent:
            return
        if dtype is None:
            raise ValueError("variational_recurrent=True needs dtype.")
        if input_size is None and "input" in self._keep:
            raise ValueError("variational_recurrent=True with input_keep_prob needs input_size.")
        sizes = {"input": input_size, "state": cell.state_size, "output": cell.output_size}
        for place in self._keep:
            self._noise[place] = [
                random_uniform(batched(1, size), dtype=dtype, seed=self._seed_for(place, number))
                for number, size in enumerate(nest.flatten(sizes[place]))
            ]

    @property
    def wrapped_cell(self) -> Any:
        return self._cell

    def _seed_for(self, place: str, number: int) -> int | None:
        """Each mask has its own seed, derived as TensorFlow derives it."""
        if self._seed is None:
            return None
        digest = hashlib.md5(f"{self._seed}{place}_{number}".encode(), usedforsecurity=False)
        return int(digest.hexdigest()[:8], 16) & 0x7FFFFFFF

    def _dropped(self, values: Any, place: str) -> Any:
        if place not in self._keep:
            return values
        keep, leaves = self._keep[place], nest.flatten(values)
        count_captures(keep)
        chosen = _chosen(self._filter, values) if place == "state" else [True] * len(leaves)
        for number, x in enumerate(leaves):
            if chosen[number] and self._noise:
                leaves[number] = x / keep * floor(keep + self._noise[place][number])
            elif chosen[number]:
                leaves[number] = dropout(x, keep, seed=self._seed_for(place, number))
        return nest.pack_sequence_as(values, leaves)

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
        output, state = self._cell(self._dropped(inputs, "input"), state, scope=scope)
        state = self._dropped(state, "state")
        return self._dropped(output, "output"), state
