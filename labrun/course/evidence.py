"""Questions about what a program did, answered from its record, its graphs and its logs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from labrun.engine.graph import Operation, Tensor
from labrun.engine.origin import Origin
from labrun.runner.record import Fetch, RunRecord

if TYPE_CHECKING:
    from labrun.events import Log


class Evidence:
    def __init__(self, program: Path, record: RunRecord) -> None:
        self.program = program
        self.record = record

    @cached_property
    def logs(self) -> list[Log]:
        if self.record.logs is None:
            return []
        from labrun.events import read_logs

        return read_logs(self.record.logs)

    @cached_property
    def nodes(self) -> list[Operation]:
        return [op for graph in self.record.graphs for op in graph.get_operations()]

    @cached_property
    def executions(self) -> Counter[Operation]:
        """How often each node ran. One that several fetches need counts with the most frequent."""
        counts: Counter[Operation] = Counter()
        for fetch in self.record.fetches:
            needed = ancestors(node_of(fetch), fetch.fed, controls=True)
            counts |= Counter(dict.fromkeys(needed, fetch.count))
        return counts

    @cached_property
    def untrained(self) -> set[Operation]:
        """The trainable variables that no optimizer ever updated."""
        trainable = {
            variable.op
            for graph in self.record.graphs
            for variable in graph.get_collection("trainable_variables")
        }
        updates = (op for op in self.executions if is_update(op))
        return trainable - {op.inputs[0].op for op in updates}

    def value_of(self, variable: Operation) -> Any:
        """A variable's last value; None if it never had one."""
        return self.record.variables.get(f"{variable.name}:0")

    def line_of(self, op: Operation | None) -> int | None:
        """The line of this program that built a node."""
        return self.line_at(op.origin) if op and op.origin else None

    def line_at(self, origin: Origin) -> int | None:
        filename, line = origin
        return line if Path(filename).name == self.program.name else None


def node_of(fetch: Fetch) -> Operation:
    return fetch.target if isinstance(fetch.target, Operation) else fetch.target.op


def is_update(op: Operation) -> bool:
    return op.type.startswith(("Apply", "SparseApply", "Scatter", "AssignSub", "AssignAdd"))


def ancestors(
    node: Operation, fed: Collection[Tensor] = (), *, controls: bool = False
) -> list[Operation]:
    """A node and all that it is computed from, nearest first. A fed tensor ends the search."""
    found, seen = [node], {node}
    for op in found:
        if any(output in fed for output in op.outputs):
            continue
        for source in [tensor.op for tensor in op.inputs] + (op.control_inputs if controls else []):
            if source not in seen:
                seen.add(source)
                found.append(source)
    return found


def initial_value(variable: Operation) -> Tensor | None:
    """What a variable's initializer assigns to it."""
    assignments = (op for op in variable.outputs[0].consumers() if op.type == "Assign")
    return next((op.inputs[1] for op in assignments), None)
