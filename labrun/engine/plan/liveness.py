"""Which nodes of a draft must run, how long each array is needed, and which share memory."""

from __future__ import annotations

import bisect
from collections.abc import Sequence
from typing import Any, NamedTuple

from labrun.engine import shapes
from labrun.engine.graph import Operation, Tensor
from labrun.engine.opdef import Const
from labrun.engine.ops.create import Placeholder
from labrun.engine.plan.draft import Draft, Read, is_handle
from labrun.engine.plan.kernels import arguments_of


class Step(NamedTuple):
    op: Operation
    arguments: list[Tensor | None]  # None for one that the kernel will not look at


def needed_steps(draft: Draft, results: Sequence[Tensor]) -> tuple[list[Step], set[Tensor]]:
    """The steps that the results and the effects need, and all the tensors that they use."""
    used, steps = set(results), []
    for op in reversed(draft.nodes):
        definition = op.definition
        if isinstance(definition, Const | Placeholder):
            continue
        if definition.is_stateful() or definition.checks or not used.isdisjoint(op.outputs):
            needed = set(definition.needed_inputs(used))
            steps.append(Step(op, [x if x in needed else None for x in arguments_of(op)]))
            used.update(x for x in steps[-1].arguments if x is not None)
    return steps[::-1], used


class Liveness:
    """Tensors that may be views of one another form a group, which lives as long as any does."""

    def __init__(self, steps: Sequence[Step], results: Sequence[Tensor]) -> None:
        self.steps = steps
        self.last_use: dict[Tensor, int] = {}
        self._parent: dict[Tensor, Tensor] = {}
        self._updates: dict[Tensor, list[int]] = {}  # for each variable, the steps that change it
        for position, (op, arguments) in enumerate(steps):
            self.last_use.update(dict.fromkeys(op.outputs, position))
            for tensor in arguments:
                if tensor is not None:
                    self._note_use(tensor, op, position)
        self.last_use.update(dict.fromkeys(results, len(steps)))
        self._group_end: dict[Tensor, int] = {}
        for tensor, position in self.last_use.items():
            group = self._group(tensor)
            self._group_end[group] = max(position, self._group_end.get(group, 0))
        reads = (op.outputs[0] for op, _ in steps if isinstance(op.definition, Read))
        self._variable_groups = set(map(self._group, reads))

    def _note_use(self, tensor: Tensor, op: Operation, position: int) -> None:
        if is_handle(tensor):
            if op.definition.changes_variables():
                self._updates.setdefault(tensor, []).append(position)
        elif not isinstance(tensor.op.definition, Const):
            self.last_use[tensor] = position
            if not op.definition.fresh and not op.definition.returns_ref:
                for output in op.outputs:
                    self._parent[self._group(output)] = self._group(tensor)

    def _group(self, tensor: Tensor) -> Tensor:
        parent = self._parent
        while (above := parent.get(tensor, tensor)) is not tensor:
            parent[tensor] = tensor = parent.get(above, above)
        return tensor

    def may_be_variable(self, tensor: Tensor) -> bool:
        return self._group(tensor) in self._variable_groups

    def outlives_update(self, position: int) -> bool:
        """Whether a read's value is still needed when its variable changes, and so is copied."""
        op = self.steps[position].op
        updates = self._updates.get(op.inputs[0], [])
        following = bisect.bisect(updates, position)
        end = self._group_end[self._group(op.outputs[0])]
        return following < len(updates) and updates[following] <= end

    def reusable(self, position: int) -> Tensor | None:
        """An argument that a step may overwrite: the plan made it, and nothing needs it later."""
        op, arguments = self.steps[position]
        output = op.outputs[0]
        groups: list[Any] = [x is not None and self._group(x) for x in arguments]
        for index in op.definition.overwrites:
            tensor: Tensor = op.inputs[index]
            if (
                tensor.op.definition.fresh
                and tensor.dims == output.dims
                and tensor.dtype is output.dtype
                and shapes.is_known(tensor.dims)
                and self._group_end[self._group(tensor)] == position
                and groups.count(self._group(tensor)) == 1
            ):
                return tensor
        return None
