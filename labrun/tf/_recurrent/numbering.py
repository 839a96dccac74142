"""How many nodes TensorFlow 1.15 builds for an RNN, so that a graph seed gives the same weights.

The counts were measured, and hold for one input and one output a step. See _core/numbering.py.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor, get_default_graph
from labrun.engine.node import Operand
from labrun.tf._core.numbering import skip_nodes

LSTM_GATES = 14


def zeros_count(batch_size: Any) -> int:
    return 10 if isinstance(batch_size, Operand) else 8


def count_captures(*values: Any) -> None:
    """A loop has one more node for each tensor that it takes from outside."""
    graph = get_default_graph()
    if graph.frame is None:
        return
    seen = graph.get_collection_ref((count_captures, graph.frame))
    for value in values:
        if isinstance(value, Operand) and value not in seen:
            seen.append(value)
            skip_nodes(1)


class LoopCount:
    """Follows dynamic_rnn from its first node to its last."""

    def __init__(self, x: Tensor, time_major: bool, lengths: Any) -> None:
        self._graph, self._masked = x.graph, lengths is not None
        transposing = 0 if time_major else 8
        batch_known = x.dims is not None and x.dims[time_major] is not None
        self._due = self._graph.numbered + 50 + transposing + (0 if batch_known else 11)
        if self._masked:
            self._due += 18 if getattr(lengths, "dtype", None) is dtypes.int32 else 19
        self._after = 16 + transposing + shapes.is_known(x.dims) + 2 * self._masked

    @contextmanager
    def as_built(self) -> Iterator[None]:
        """What is built inside has as many nodes as in TensorFlow already."""
        start = self._graph.numbered
        yield
        self._due += self._graph.numbered - start

    @contextmanager
    def step(self, states: int) -> Iterator[None]:
        self._due += 4 * states
        self.catch_up()
        with self.as_built():
            yield
        self._due += self._after + (2 + self._masked) * states

    def catch_up(self) -> None:
        skip_nodes(self._due - self._graph.numbered)
