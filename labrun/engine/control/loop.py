"""The one loop op, behind dynamic_rnn, while_loop, scan and map_fn, and their gradients.

    inputs:   limit, *state, *sequences, *captured     (a limit of -1 is none)
    outputs:  steps taken, *final state, *collected

Each step is given the state and one row of each sequence. A tensor of the body is collected
over the steps in one of the ways in collectors.py.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.autodiff import backpropagate, carries_gradient
from labrun.engine.control.collectors import COLLECTORS, JOIN, STACK, SUM, TAPE
from labrun.engine.control.frames import Body, Enclosing, Surroundings, new_frame
from labrun.engine.control.totals import SumOverSteps
from labrun.engine.graph import Tensor
from labrun.engine.opdef import Gradients, Kernel, Spec, convert_to_tensor
from labrun.engine.ops.broadcast import broadcast_to
from labrun.engine.ops.create import placeholder
from labrun.engine.ops.gather import IndexedSlices
from labrun.engine.ops.layout import concat, or_zeros
from labrun.engine.ops.shape import reshape, shape
from labrun.engine.plan.emit import inner_function
from labrun.engine.plan.liveness import needed_steps
from labrun.engine.plan.subgraph import Subgraph
from labrun.engine.shapes import Dims


def _row(sequence: Tensor) -> Dims:
    if sequence.dims == ():
        raise ValueError("A loop goes over the first axis of a tensor, but was given a scalar.")
    return None if sequence.dims is None else sequence.dims[1:]


class Loop(Enclosing):
    @property
    def carried(self) -> int:
        return int(self.attrs["num_state"])

    @property
    def first_captured(self) -> int:
        """Among the body's parameters, which match the inputs after the limit."""
        return self.carried + int(self.attrs["num_sequences"])

    @property
    def body(self) -> Any:
        return self.attrs.get("bodies", [self.attrs["body"]])[0]

    def infer(self) -> Sequence[Spec]:
        for sequence in self.inputs[1 + self.carried : 1 + self.first_captured]:
            if sequence.dims and not shapes.compatible(sequence.dims[:1], (self._steps(),)):
                raise ValueError(f"Expected {self._steps()} steps, found {sequence.dims[0]}.")
        state = [(x.dtype, x.dims) for x in self.body.params[: self.carried]]
        collected = map(self._spec, self.body.results[self.carried :], self.attrs["modes"])
        return [(dtypes.int32, ()), *state, *collected]

    def _steps(self) -> int | None:
        return None if self.attrs.get("test") else self.ints(0)

    def _spec(self, tensor: Tensor, mode: str) -> Spec:
        dims = None if tensor.dims is None else COLLECTORS[mode].dims(self._steps(), tensor.dims)
        return tensor.dtype.base_dtype, dims

    def collect(self, tensor: Tensor, mode: str) -> Tensor:
        """An output that gathers a tensor of the body over all the steps."""
        known = list(zip(self.body.results[self.carried :], self.attrs["modes"], strict=True))
        if (tensor, mode) in known:
            return self.outputs[1 + self.carried + known.index((tensor, mode))]
        self.body.results.append(tensor)
        self.attrs["modes"].append(mode)
        return self.op.add_output(*self._spec(tensor, mode))

    # At plan time

    def rebuilt_attrs(self, inputs: Sequence[Tensor]) -> dict[str, Any]:
        state, outer = inputs[1 : 1 + self.carried], inputs[0].graph

        def lowered(subgraph: Subgraph, state_dims: Sequence[Dims]) -> Body:
            draft = outer.child()
            params = [draft.parameter(x.dtype, d) for x, d in zip(state, state_dims, strict=True)]
            for sequence in inputs[1 + self.carried : 1 + self.first_captured]:
                params.append(draft.parameter(sequence.dtype, _row(sequence)))
            return Body(draft, subgraph, [*params, *map(draft.adopt, inputs[len(params) + 1 :])])

        dims = [x.dims for x in state]
        while True:  # forget each size that a step changes
            bodies = [lowered(self.attrs["body"], dims)]
            lasting = list(map(shapes.common, dims, (x.dims for x in bodies[0].results)))
            if lasting == dims:
                break
            dims = lasting
        if self.attrs.get("test"):
            bodies.append(lowered(self.attrs["test"], dims))
        return self.attrs | {"bodies": bodies, "modes": list(self.attrs["modes"])}

    def simplify(self) -> Sequence[Tensor] | None:
        if self._steps() is not None:
            self.outputs[0].constant = np.array(self._steps(), np.int32)
        return None

    def needed_inputs(self, used: Collection[Tensor]) -> Sequence[Tensor]:
        # State is live if it is wanted afterwards, or by anything live in the next step.
        self.live = {i for i, output in enumerate(self.outputs[1:]) if output in used}
        body, *tests = self.attrs["bodies"]
        while True:
            touched = needed_steps(body.draft, [body.results[i] for i in self.live])[1]
            params = {i for i, x in enumerate(body.params) if x in touched}
            for test in tests:
                touched = needed_steps(test.draft, test.results)[1]
                params |= {i for i, x in enumerate(test.params) if x in touched}
            state = {i for i in params | self.live if i < self.carried}
            if state <= self.live:
                self.params = sorted(params | state)
                return [self.inputs[0], *[self.inputs[1 + i] for i in self.params]]
            self.live |= state

    def kernel(self) -> Kernel:
        body, *tests = self.attrs["bodies"]
        live, params, reverse = sorted(self.live), self.params, self.attrs.get("reverse")
        carried = sum(i < self.carried for i in live)
        captured = sum(i < self.first_captured for i in params)
        step = inner_function(
            body.draft, [body.params[i] for i in params], [body.results[i] for i in live]
        )
        goes_on = [inner_function(t.draft, [t.params[i] for i in params], t.results) for t in tests]
        modes = [self.attrs["modes"][i - self.carried] for i in live[carried:]]
        collectors = [COLLECTORS[mode] for mode in modes]
        rows = [body.results[i] for i in live[carried:]]

        def run(limit: Any, *inputs: Any) -> list[Any]:
            values = [inputs[i] for i in params]
            state, sequences, fixed = values[:carried], values[carried:captured], values[captured:]
            if any(len(sequence) != limit for sequence in sequences):
                raise ValueError(f"Expected {limit} steps, found {list(map(len, sequences))}.")
            taken, gathered = 0, [make(row) for make, row in zip(collectors, rows, strict=True)]
            turns = itertools.repeat(()) if limit < 0 else itertools.repeat((), limit)
            if sequences:
                turns = zip(*[_walked(s, reverse) for s in sequences], strict=True)  # type: ignore[assignment]
            for items in turns:
                if goes_on and not goes_on[0](*state, *items, *fixed)[0]:
                    break
                results = step(*state, *items, *fixed)
                state, taken = results[:carried], taken + 1
                for collector, value in zip(gathered, results[carried:], strict=True):
                    collector.append(value)
            outputs: list[Any] = [np.int32(taken)] + [None] * (len(self.outputs) - 1)
            for i, value in zip(live, state + [c.result(reverse) for c in gathered], strict=True):
                outputs[1 + i] = value
            return outputs

        return run

    # The backward loop

    def gradient(self, *grads: Any) -> Gradients:
        params, results = list(self.body.params), list(self.body.results)
        state = [i for i in range(self.carried) if carries_gradient(params[i])]
        final = or_zeros([grads[1 + i] for i in state], [self.outputs[1 + i] for i in state])
        sequences: dict[Tensor, Tensor] = {}  # each parameter, and the sequence that it walks
        with new_frame("backward") as frame:
            carried = [placeholder(params[i].dtype, params[i].dims) for i in state]
            ys, seeds = [results[i] for i in state], list(carried)
            for i, mode in enumerate(self.attrs["modes"][: len(grads) - 1 - self.carried]):
                y, grad = results[self.carried + i], grads[1 + self.carried + i]
                if grad is not None and mode == JOIN:
                    raise LookupError(f"The gradient '{self.op.name}' has no gradient of its own.")
                if grad is not None:
                    ys.append(y)
                    seeds.append(grad if mode == SUM else placeholder(y.dtype.base_dtype, y.dims))
                    sequences |= {} if mode == SUM else {seeds[-1]: grad}
            flows = backpropagate(ys, seeds, params, stops=set(params))
            for i, flow in enumerate(flows[: self.first_captured]):
                flows[i] = None if flow is None else flow.as_tensor()
            earlier = or_zeros([flows[i] for i in state], [params[i] for i in state])
        around = Surroundings([frame], [*earlier, *[x for flow in flows for x in _parts(flow)]])
        per_step = params[: self.first_captured]
        saved = [x for x in around.tensors if x.op.frame == self.body.frame or x in per_step]
        sequences |= {x: self._replay(x) for x in saved}
        backward = _add_loop(
            around,
            Subgraph([*carried, *sequences], earlier, [], frame),
            [self.outputs[0], *final, *sequences.values()],
            len(carried),
            "loop",
            reverse=not self.attrs.get("reverse"),
        )
        inputs: list[Any] = [None] * len(self.inputs)
        for position, i in enumerate(state):
            inputs[1 + i] = backward.outputs[1 + position]
        for i, flow in enumerate(flows):
            if flow is not None and i >= self.first_captured:
                inputs[1 + i] = backward._total(flow, self.inputs[1 + i])
            elif flow is not None and i >= self.carried:
                inputs[1 + i] = backward._stacked(flow, self.inputs[1 + i])
        return inputs

    def _replay(self, tensor: Tensor) -> Tensor:
        """The sequence of the values that a tensor of the body took."""
        for i in range(self.carried, self.first_captured):
            if self.body.params[i] is tensor:
                return self.inputs[1 + i]
        return self.collect(tensor, TAPE)

    def _stacked(self, flow: Tensor, sequence: Tensor) -> Tensor:
        """In the backward loop, a sequence's gradient. With no steps, no row shows its shape."""
        stacked, may_be_tape = self.collect(flow, STACK), isinstance(sequence.op.definition, Loop)
        return stacked if may_be_tape else reshape(stacked, shape(sequence))

    def _total(self, flow: Any, like: Tensor) -> Any:
        """In the backward loop, the gradient of a captured tensor over all the steps."""
        sizes = shape(like)
        if isinstance(flow, IndexedSlices):  # an embedding's update touches the rows used, only
            values, indices = self.collect(flow.values, JOIN), self.collect(flow.indices, JOIN)
            values = reshape(values, concat([shape(indices), sizes[1:]], 0))
            return IndexedSlices(values, indices, sizes)
        # With no steps and no static shape, the sum is a bare zero.
        total = broadcast_to(self.collect(flow, SUM), sizes)
        if flow.op.frame != self.body.frame:
            return total
        at_once = flow.op.definition.summed_over_steps(lambda x: self.collect(x, JOIN))
        if at_once is None:
            return total
        rows = self.collect(flow.op.inputs[0], JOIN)
        return SumOverSteps.apply(broadcast_to(at_once, sizes), total, rows, self.outputs[0])


def _parts(flow: Any) -> list[Tensor]:
    if isinstance(flow, IndexedSlices):
        return [flow.values, flow.indices]
    return [] if flow is None else [flow]


def _walked(sequence: Any, reverse: bool | None) -> Any:
    if isinstance(sequence, np.ndarray) and sequence.dtype.hasobject:  # or a row is bare bytes
        sequence = [sequence[i, ...] for i in range(len(sequence))]
    return sequence[::-1] if reverse else sequence


def _add_loop(
    around: Surroundings,
    body: Subgraph,
    inputs: list[Tensor],
    carried: int,
    name: str,
    reverse: bool,
    test: Tensor | None = None,
) -> Loop:
    """Add a loop whose body and inputs do not yet list what the body captures."""
    own = len(body.params)
    captured = [x for x in around.tensors if x not in body.params]
    body.params.extend(captured)
    attrs: dict[str, Any] = {"body": body, "modes": [], "reverse": reverse}
    if test is not None:
        attrs["test"] = Subgraph(body.params, [test], [], body.frame)
    node = around.add_node(
        Loop, inputs, captured, name, num_state=carried, num_sequences=own - carried, **attrs
    )
    definition: Loop = node.definition
    return definition


Step = Callable[[list[Tensor], list[Tensor]], tuple[Sequence[Any], Sequence[Any]]]


def loop(
    step: Step,
    state: Sequence[Tensor],
    sequences: Sequence[Tensor] = (),
    *,
    test: Callable[[list[Tensor]], Any] | None = None,
    limit: Any = None,
    state_dims: Sequence[Dims] | None = None,
    reverse: bool = False,
) -> tuple[list[Tensor], list[Tensor]]:
    """Trace `step(state, rows) -> (next state, outputs)` once, and loop it in the graph.

    The loop goes over the first axis of `sequences`, or else runs while `test(state)` holds and
    at most `limit` times. Returns the final state and the stacked outputs. `state_dims` are the
    static shapes that the state keeps; by default, those that it starts with.
    """
    if limit is None:
        limit = shape(sequences[0])[0] if sequences else -1
    limit = convert_to_tensor(limit, dtypes.int32, "limit")
    dims = [x.dims for x in state] if state_dims is None else state_dims
    with new_frame("step") as frame:
        carried = [
            placeholder(x.dtype.base_dtype, d, "state") for x, d in zip(state, dims, strict=True)
        ]
        rows = [placeholder(x.dtype.base_dtype, _row(x), "row") for x in sequences]
        goes_on = None if test is None else convert_to_tensor(test(list(carried)), dtypes.bool_)
        following, outputs = step(list(carried), list(rows))
        following = [_as_state(new, old) for new, old in zip(following, carried, strict=True)]
        outputs = [convert_to_tensor(output) for output in outputs]
    if goes_on is not None:
        shapes.with_rank(goes_on.dims, 0, "a loop's condition")
    around = Surroundings([frame], [*following, *outputs, *[goes_on] * (goes_on is not None)])  # type: ignore[list-item]
    body = Subgraph(carried + rows, following, [], frame)
    added = _add_loop(
        around, body, [limit, *state, *sequences], len(state), "loop", reverse, goes_on
    )
    return added.outputs[1 : 1 + len(state)], [added.collect(x, STACK) for x in outputs]


def _as_state(value: Any, before: Tensor) -> Tensor:
    after = convert_to_tensor(value, before.dtype)
    if not shapes.compatible(before.dims, after.dims):
        raise ValueError(
            f"A loop's state enters a step with shape {shapes.show(before.dims)} and leaves it "
            f"with {shapes.show(after.dims)}. If it is meant to change, give shape_invariants."
        )
    return after
