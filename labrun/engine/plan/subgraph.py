"""The part of a graph that leads from some tensors to others, in the order in which it runs."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from labrun.engine import shapes
from labrun.engine.graph import Operation, Tensor


class Subgraph(NamedTuple):
    params: list[Tensor]  # where it starts: the feeds of a run, or the inputs of a loop's body
    results: list[Tensor]
    targets: list[Operation]  # run for their effects
    frame: str | None = None  # the loop body or branch, if it is one

    def dependencies(self, op: Operation, given: set[Tensor]) -> Iterator[Operation]:
        yield from (tensor.op for tensor in op.inputs if tensor not in given)
        for before in op.control_inputs:
            # What a body waits for outside itself, its loop waits for.
            if before.frame == self.frame and not _is_fed(before, given):
                yield before

    def operations(self) -> list[Operation]:
        """Every operation that the results and targets need, each after its dependencies."""
        given = set(self.params)
        pending = [tensor.op for tensor in self.results if tensor not in given]
        pending += [op for op in self.targets if not _is_fed(op, given)]
        found = set(pending)
        while pending:
            for before in self.dependencies(pending.pop(), given):
                if before not in found:
                    found.add(before)
                    pending.append(before)
        return sorted(found, key=lambda op: op.index)

    def batches(self) -> list[Tensor]:
        """The outputs of iterators and queues that others use, and whose shapes are still open."""
        ops = self.operations()
        sources = [op for op in ops if op.definition.draws_batches and not op.control_inputs]
        if not sources:
            return []
        used = {tensor.op for op in ops for tensor in op.inputs}
        used -= {before for op in ops for before in op.control_inputs} | set(self.targets)
        sources = [op for op in sources if op in used]
        outputs = [x for op in sources for x in op.outputs if x not in self.params]
        return [] if all(shapes.is_known(x.dims) for x in outputs) else outputs

    def schedule(self) -> Iterator[list[Operation]]:
        """The operations in batches. All of a batch read their variables before any runs.

        An update waits as long as it can, so that a computation reads a variable from before
        the update unless a dependency orders otherwise.
        """
        ops, given = self.operations(), set(self.params)
        updates = {op for op in ops if op.definition.changes_variables()}
        if not updates:
            yield from ([op] for op in ops)
            return
        needs = {op: list(self.dependencies(op, given)) for op in ops}
        depth: dict[Operation, int] = {}  # the longest chain of updates that comes first
        for op in ops:
            depth[op] = max((depth[b] + (b in updates) for b in needs[op]), default=0)
        early = {op for op in ops if op.outputs and op not in updates}
        for op in reversed(ops):
            if op in early:
                early.update(needs[op])

        def turn(op: Operation) -> tuple[bool, int, bool]:
            return op not in early, depth[op], op in updates

        for (_, _, updating), group in itertools.groupby(sorted(ops, key=turn), turn):
            batch = list(group)
            yield from [batch] if updating else ([op] for op in batch)


def _is_fed(op: Operation, given: set[Tensor]) -> bool:
    return not op.inputs and bool(op.outputs) and op.outputs[0] in given
