"""The branch op. Its inputs are the predicate and all that either branch captures."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from labrun.engine import shapes
from labrun.engine.autodiff import backpropagate
from labrun.engine.control.frames import Body, Enclosing, Surroundings, new_frame
from labrun.engine.graph import Operation, Tensor, get_default_graph
from labrun.engine.opdef import Gradients, Kernel, OpDef, Spec
from labrun.engine.ops.create import zeros_like
from labrun.engine.plan.emit import inner_function
from labrun.engine.plan.liveness import needed_steps
from labrun.engine.plan.subgraph import Subgraph

_BRANCHES = ("then_branch", "else_branch")


def _stand_in(tensor: Tensor) -> Any:
    """A value for a tensor of the branch that is not taken. At most its shape is looked at."""
    return np.broadcast_to(np.zeros((), tensor.dtype.numpy), [n or 0 for n in tensor.dims or ()])


class Absent(OpDef, family=True):
    """In a plan, a tensor of the branch that a constant predicate rules out."""

    folds = False
    shape_blind = True

    def infer(self) -> Sequence[Spec]:
        return [self.attrs["spec"]]

    def kernel(self) -> Kernel:
        value = _stand_in(self.output)
        return lambda: value


class Cond(Enclosing):
    @property
    def branches(self) -> list[Any]:
        return self.attrs.get("bodies") or [self.attrs[key] for key in _BRANCHES]

    def infer(self) -> Sequence[Spec]:
        if shapes.size(self.inputs[0].dims) not in (1, None):
            raise ValueError(f"Expected one bool to choose by, found {self.inputs[0].shape}.")
        pairs = zip(*(branch.results for branch in self.branches), strict=True)
        owners = self.attrs["owners"]
        return [
            (a.dtype, shapes.common(a.dims, b.dims))
            if owner < 0
            else ((a, b)[owner].dtype, (a, b)[owner].dims)
            for (a, b), owner in zip(pairs, owners, strict=True)
        ]

    def expose(self, tensor: Tensor) -> Tensor:
        """An output for a tensor inside one branch. It means nothing when the other is taken."""
        owner = [branch.frame for branch in self.branches].index(tensor.op.frame)
        for side, branch in enumerate(self.branches):
            branch.results.append(tensor if side == owner else branch.params[0])
        self.attrs["owners"].append(owner)
        return self.op.add_output(tensor.dtype.base_dtype, tensor.dims)

    # At plan time

    def _gives(self, side: int, output: int) -> bool:
        return self.attrs["owners"][output] in (side, -1)

    def rebuilt_attrs(self, inputs: Sequence[Tensor]) -> dict[str, Any]:
        bodies = []
        decided = inputs[0].graph.rewrite and inputs[0].constant is not None  # see `simplify`
        for branch in () if decided else self.branches:
            draft = inputs[0].graph.child()
            bodies.append(Body(draft, branch, [draft.adopt(x) for x in inputs[1:]]))
        return self.attrs | {"bodies": bodies, "owners": list(self.attrs["owners"])}

    def simplify(self) -> Sequence[Tensor] | None:
        choice = self.inputs[0].constant
        if choice is None:
            return None
        side = 0 if choice.item() else 1
        results = self.op.graph.lower(self.attrs[_BRANCHES[side]], self.inputs[1:])
        return [
            results[i] if self._gives(side, i) else Absent.apply(spec=(x.dtype, x.dims))
            for i, x in enumerate(self.outputs)
        ]

    def needed_inputs(self, used: Collection[Tensor]) -> Sequence[Tensor]:
        wanted = [i for i, output in enumerate(self.outputs) if output in used]
        self.live = [[i for i in wanted if self._gives(side, i)] for side in (0, 1)]
        needed = self.inputs[:1]
        for body, live in zip(self.branches, self.live, strict=True):
            touched = needed_steps(body.draft, [body.results[i] for i in live])[1]
            needed += [x for x, p in zip(self.inputs[1:], body.params, strict=True) if p in touched]
        return needed

    def kernel(self) -> Kernel:
        absent = list(map(_stand_in, self.outputs))
        if_true, if_false = (
            (live, inner_function(body.draft, body.params, [body.results[i] for i in live]))
            for body, live in zip(self.branches, self.live, strict=True)
        )

        def run(choice: Any, *captured: Any) -> list[Any]:
            outputs, (live, branch) = absent.copy(), if_true if choice else if_false
            for i, value in zip(live, branch(*captured), strict=True):
                outputs[i] = value
            return outputs

        return run

    def gradient(self, *grads: Any) -> Gradients:
        given = [i for i, grad in enumerate(grads) if grad is not None]
        params, frames, flows = self.branches[0].params, [], list[list[Any]]()
        for side, branch in enumerate(self.branches):
            own = [i for i in given if self._gives(side, i)]
            ys, seeds = [branch.results[i] for i in own], [grads[i] for i in own]
            with new_frame("backward") as frame:
                found = backpropagate(ys, seeds, params, stops=set(params))
                flows.append([None if flow is None else flow.as_tensor() for flow in found])
            frames.append(frame)
        wanted = [i for i in range(len(params)) if any(flow[i] is not None for flow in flows)]
        branches = []
        for frame, flow in zip(frames, flows, strict=True):
            with get_default_graph().setting(frame=frame, controls=[]):
                results = [zeros_like(params[i]) if flow[i] is None else flow[i] for i in wanted]
            branches.append(Subgraph([], results, [], frame))
        forward = [branch.frame for branch in self.branches]
        supplied = dict(zip(params, self.inputs[1:], strict=True))

        def supply(x: Tensor) -> Tensor:
            return self.expose(x) if x.op.frame in forward else supplied.get(x, x)

        outputs = add_cond(self.inputs[0], branches, supply).outputs if wanted else []
        by_param = dict(zip(wanted, outputs, strict=True))
        return [None, *map(by_param.get, range(len(params)))]


def add_cond(
    choice: Tensor, branches: Sequence[Subgraph], supply: Callable[[Tensor], Tensor]
) -> Operation:
    """Add a cond whose branches do not yet list what they capture."""
    roots = [root for branch in branches for root in branch.results]
    around = Surroundings([branch.frame or "" for branch in branches], roots)
    attrs: dict[str, Any] = {"owners": [-1] * len(branches[0].results)}
    for key, branch in zip(_BRANCHES, branches, strict=True):
        attrs[key] = Subgraph(around.tensors, branch.results, [], branch.frame)
    return around.add_node(Cond, [choice], list(map(supply, around.tensors)), "Cond", **attrs)


Branch = Callable[[], Sequence[Tensor]]


def cond(choice: Tensor, if_true: Branch, if_false: Branch) -> list[Tensor]:
    """Trace two functions that each give tensors, and choose between them."""
    branches = []
    for name, trace in (("then", if_true), ("else", if_false)):
        with new_frame(name) as frame:
            branches.append(Subgraph([], list(trace()), [], frame))
    kinds = [[x.dtype.base_dtype.name for x in branch.results] for branch in branches]
    if kinds[0] != kinds[1]:
        raise ValueError(
            f"Both branches must give the same dtypes, found {kinds[0]} and {kinds[1]}."
        )
    return list(add_cond(choice, branches, lambda x: x).outputs)
