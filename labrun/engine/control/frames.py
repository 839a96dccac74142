"""What branches and loops share: tracing a body, and finding what it takes from outside."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from labrun.engine.graph import Operation, Tensor, get_default_graph
from labrun.engine.opdef import OpDef
from labrun.engine.ops.state import variable_behind
from labrun.engine.plan.subgraph import Subgraph


@contextmanager
def new_frame(name: str) -> Iterator[str]:
    """Nodes built inside belong to a body, and run only when its loop or branch runs them."""
    graph = get_default_graph()
    frame = graph.unique_name(name)
    with graph.setting(frame=frame, controls=[]):
        yield frame


class Surroundings:
    """What the bodies of one loop or cond need from outside their frames."""

    def __init__(self, frames: Collection[str], roots: Iterable[Tensor | Operation]) -> None:
        tensors: dict[Tensor, None] = {}
        self.controls: list[Operation] = []
        self.inside: set[Operation] = set()
        pending = list(roots)
        while pending:
            item = pending.pop()
            op = item.op if isinstance(item, Tensor) else item
            if op.frame not in frames:
                if isinstance(item, Tensor):
                    tensors[item] = None
                else:
                    self.controls.append(op)
            elif op not in self.inside:
                self.inside.add(op)
                pending += [*op.inputs, *op.control_inputs]
        self.tensors = sorted(tensors, key=lambda x: (x.op.index, x.value_index))

    def add_node(
        self, kind: type[OpDef], own: list[Tensor], captured: list[Tensor], name: str, **attrs: Any
    ) -> Operation:
        """Add the loop or cond itself, with the effects of its bodies as attributes."""
        definitions = [op.definition for op in self.inside]
        variables = {variable_behind(d.inputs[i]) for d in definitions for i in d.marked("ref")}
        numbered = enumerate(captured, len(own))
        attrs |= {
            "refs": tuple(i for i, x in numbered if variable_behind(x) in variables),
            "changes_variables": any(d.changes_variables() for d in definitions),
            "stateful": any(d.is_stateful() for d in definitions),
        }
        graph = get_default_graph()
        with graph.control_dependencies(self.controls):
            return graph.add_operation(kind, own + captured, attrs, name)


class Enclosing(OpDef, family=True):
    """An op that runs subgraphs. In a plan, its attribute `bodies` holds their drafts."""

    folds = False
    shape_blind = returns_list = True

    def marked(self, mark: str) -> Collection[int]:
        return self.attrs["refs"] if mark == "ref" else ()

    def changes_variables(self) -> bool:
        return bool(self.attrs["changes_variables"])

    def is_stateful(self) -> bool:
        return bool(self.attrs["stateful"])


class Body:
    """A subgraph copied into a draft of its own, with the shapes of one run."""

    def __init__(self, draft: Any, subgraph: Subgraph, params: Sequence[Tensor]) -> None:
        self.draft = draft
        self.params = params
        self.results: list[Tensor] = draft.lower(subgraph, params)
