"""Watch a program's sessions, in bounded memory and at almost no cost to a step."""

from __future__ import annotations

import copy
import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import labrun.tf
from labrun.engine.call import Watcher
from labrun.engine.errors import OpError
from labrun.engine.graph import Graph, Operation, Tensor, get_default_graph
from labrun.engine.ops.state import Cell
from labrun.engine.origin import find_origin
from labrun.engine.session import Session
from labrun.runner.failure import explain
from labrun.runner.mistakes import GraphWatch
from labrun.runner.patches import replaced
from labrun.runner.record import Fetch, RunRecord

FILLS = ("zeros", "ones", "zeros_like", "ones_like", "constant")
MOST_GRAPHS = 32
MOST_CALLS = 5_000
MOST_ERRORS = 32
EARLY_RUNS = 10
MOST_BYTES = 64 << 20
"""How much is kept of early values and feeds. The last ones take about as much again."""


@dataclass(slots=True)
class Call:
    """One combination of fetches and feeds in one session."""

    targets: Sequence[Tensor | Operation]
    fed: Sequence[Tensor]
    count: int = 0
    early: list[tuple[Sequence[Any], Sequence[Any]]] = field(default_factory=list)
    """The values and feeds of its first few runs."""
    last: Sequence[Any] = ()
    """Empty, like `early`, where the values are too large to keep."""
    last_feeds: Sequence[Any] = ()
    when: int = 0


class Recorder:
    def __init__(self, note: Callable[[str], None]) -> None:
        self.calls: list[Call] = []
        self._note = note
        self._watches: dict[Graph, GraphWatch] = {}
        self._states: dict[Graph, dict[Operation, Any]] = {}  # of each graph's latest session
        self._errors: list[Exception] = []
        self._fills: set[Operation] = set()
        self._room = MOST_BYTES
        self._clock = itertools.count()

    @contextmanager
    def installed(self) -> Iterator[None]:
        fills = {name: self._noting_fills(getattr(labrun.tf, name)) for name in FILLS}
        with (
            replaced(Session, observer=self.observe, run=self._noting_errors(Session.run)),
            replaced(labrun.tf, get_variable=self._noting_errors(labrun.tf.get_variable), **fills),
        ):
            yield

    def observe(
        self, session: Session, fetches: Sequence[Tensor | Operation], feeds: Sequence[Tensor]
    ) -> Watcher:
        graph = session.graph
        watch = self._watch(graph)
        if watch is None or len(self.calls) >= MOST_CALLS:
            return lambda values, arrays: None
        call = Call(fetches, feeds)
        self.calls.append(call)
        self._states[graph] = session.state
        clock = self._clock

        def after_run(values: list[Any], arrays: list[Any]) -> None:
            if call.early:
                call.last = values[:]  # the list itself goes to the program
                call.last_feeds = arrays
            if call.count < EARLY_RUNS:
                self._keep_early(call, values, arrays)
            call.count += 1
            call.when = next(clock)
            if graph.version != watch.seen:
                watch.look_at_growth()

        return after_run

    def graph_logged(self, graph: Graph) -> None:
        if watch := self._watch(graph):
            watch.logged, watch.logged_at = graph.version, find_origin()

    def fill(self, record: RunRecord, uncaught: BaseException | None) -> None:
        record.fetches, record.variables = self._fetches(), self._variables()
        record.fills = self._fills
        record.caught = [explain(error) for error in self._errors if error is not uncaught]
        if get_default_graph().version:
            self._watch(get_default_graph())
        record.graphs = list(self._watches)
        targets = (fetch.target for fetch in record.fetches)
        ran = [target.op if isinstance(target, Tensor) else target for target in targets]
        for graph, watch in self._watches.items():
            watch.look_at_logged_graph(op for op in ran if op.graph is graph)
            if watch.logged_too_early:
                record.logged_too_early = watch.logged_at

    def _watch(self, graph: Graph) -> GraphWatch | None:
        if graph not in self._watches and len(self._watches) < MOST_GRAPHS:
            self._watches[graph] = GraphWatch(graph, self._note)
        return self._watches.get(graph)

    def _keep_early(self, call: Call, values: list[Any], arrays: list[Any]) -> None:
        size = sum(map(_size, values + arrays))
        reserve = MOST_BYTES // 2 if call.count else 0  # for the first runs of later calls
        if size <= self._room - reserve:
            self._room -= size
            # The program may go on to change the arrays that it was given.
            call.last, call.last_feeds = [copy.copy(value) for value in values], arrays
            call.early.append((call.last, arrays))

    def _noting_errors(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def noting(*args: Any, **options: Any) -> Any:
            try:
                return function(*args, **options)
            except Exception as error:
                if len(self._errors) < MOST_ERRORS and error not in self._errors:
                    self._errors.append(error)
                    if isinstance(error, OpError) and _is_histogram(error.op):
                        from labrun.runner.not_finite import trace_back

                        trace_back(error, *args, **options)
                raise

        return noting

    def _noting_fills(self, function: Callable[..., Tensor]) -> Callable[..., Tensor]:
        @functools.wraps(function)
        def noting(*args: Any, **options: Any) -> Tensor:
            tensor = function(*args, **options)
            filled = function.__name__ != "constant" or _is_spread(tensor, *args, **options)
            if filled and len(self._fills) < MOST_CALLS:
                self._fills.add(tensor.op)
            return tensor

        return noting

    def _fetches(self) -> list[Fetch]:
        """Merge the calls, since one tensor may be fetched in the company of different others."""
        calls_of: dict[Tensor | Operation, list[Call]] = {}
        for call in self.calls:
            for target in dict.fromkeys(call.targets if call.count else ()):
                calls_of.setdefault(target, []).append(call)
        return [_fetch(target, calls) for target, calls in calls_of.items()]

    def _variables(self) -> dict[str, Any]:
        return {
            f"{op.name}:0": kept.value
            for state in self._states.values()
            for op, kept in list(state.items())
            if isinstance(kept, Cell) and kept.value is not None
        }


def _fetch(target: Tensor | Operation, calls: list[Call]) -> Fetch:
    latest = max(calls, key=lambda call: call.when)
    earlier = [
        (values[call.targets.index(target)], dict(zip(call.fed, feeds, strict=False)))
        for call in calls[:EARLY_RUNS]
        for values, feeds in call.early
        if values is not latest.last
    ]
    last = latest.last[latest.targets.index(target)] if latest.last else None
    return Fetch(
        target,
        target.name,
        dtype=target.dtype.base_dtype.name if isinstance(target, Tensor) else None,
        shape=None if last is None else np.shape(last),
        last=last,
        count=sum(call.count for call in calls),
        fed=tuple(dict.fromkeys(tensor for call in calls for tensor in call.fed)),
        earlier=earlier,
        last_feeds=dict(zip(latest.fed, latest.last_feeds, strict=False)),
    )


def _is_spread(constant: Tensor, /, value: Any, *_: Any, **__: Any) -> bool:
    """Whether `tf.constant` was given one number, and a shape to fill with it."""
    return isinstance(value, int | float) and constant.dims not in ((), (1,))


def _is_histogram(op: Operation | None) -> bool:
    return getattr(op, "type", None) == "HistogramSummary"


def _size(value: Any) -> int:
    return len(value) if isinstance(value, bytes) else getattr(value, "nbytes", 0)
