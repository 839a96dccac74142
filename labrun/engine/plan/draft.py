"""A plan's own copy of a subgraph, made with the shapes of one run.

Each node is simplified as it is added: constants are folded, the op's own rule is applied, and
equal nodes are shared. Variables become explicit reads, so that the order of nodes says it all.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from labrun.engine import dtypes
from labrun.engine.dtypes import DType
from labrun.engine.graph import Graph, Operation, Tensor
from labrun.engine.opdef import Const, Kernel, OpDef, Spec
from labrun.engine.ops.create import Placeholder
from labrun.engine.ops.state import Cell, VariableV2, variable_behind
from labrun.engine.plan.subgraph import Subgraph
from labrun.engine.shapes import Dims
from labrun.engine.static import fold

_SHARED_UP_TO = 1 << 16  # elements; larger constants are shared only if they are the same array


class Handle(Const, family=True):
    """A variable itself, for the ops that change it. Its value is the Cell."""

    folds = False

    def infer(self) -> Sequence[Spec]:
        variable = self.attrs["value"].op
        resizable = variable.attrs.get("_resizable")
        return [(variable.outputs[0].dtype, None if resizable else variable.outputs[0].dims)]


class Read(OpDef, family=True):
    """A variable's value, between one update and the next."""

    signature = "handle:any"
    folds = False
    shape_blind = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, self.inputs[0].dims)]

    def kernel(self) -> Kernel:
        return Cell.read


class Failing(OpDef, family=True):
    """Stands for a node that the shapes of this run do not fit. It fails when it is reached."""

    stateful = shape_blind = True

    def infer(self) -> Sequence[Spec]:
        return [(dtype, None) for dtype in self.attrs["dtypes"]]

    def kernel(self) -> Kernel:
        raise self.attrs["error"]


def is_handle(tensor: Tensor) -> bool:
    return type(tensor.op.definition) is Handle


class Draft(Graph):
    is_plan = True

    def __init__(self, state: dict[Operation, Any], rewrite: bool) -> None:
        super().__init__()
        self.state = state  # the session's
        self.rewrite = rewrite
        self.nodes: list[Operation] = []
        self.source: Operation | None = None  # the student's node that is being copied
        self._shared: dict[Hashable, Sequence[Tensor]] = {}
        self._reads: dict[Tensor, Tensor] = {}

    def child(self) -> Draft:
        return Draft(self.state, self.rewrite)

    def state_of(self, op: Operation, create: Callable[[], Any]) -> Any:
        return self.state[op] if op in self.state else self.state.setdefault(op, create())

    # Where a draft starts

    def parameter(self, dtype: DType, dims: Dims) -> Tensor:
        (tensor,) = self.add_operation(Placeholder, [], {"dtype": dtype}, "").outputs
        tensor.dims = dims
        return tensor

    def constant(self, value: Any) -> Tensor:
        small = value.size <= _SHARED_UP_TO and not value.dtype.hasobject
        key = (value.dtype, value.shape, value.tobytes()) if small else id(value)
        if key not in self._shared:
            attrs = {"value": value, "dtype": dtypes.as_dtype(value.dtype)}
            self._shared[key] = self.add_operation(Const, [], attrs, "").outputs
            self._shared[key][0].constant = value
        return self._shared[key][0]

    def handle(self, cell: Cell) -> Tensor:
        if cell not in self._shared:
            self._shared[cell] = self.add_operation(Handle, [], {"value": cell}, "").outputs
        return self._shared[cell][0]

    def adopt(self, outer: Tensor) -> Tensor:
        """Stand-in for a tensor of another draft: the same if it is constant, else a parameter."""
        if is_handle(outer):
            return self.handle(outer.op.attrs["value"])
        if outer.constant is not None:
            return self.constant(outer.constant)
        return self.parameter(outer.dtype, outer.dims)

    # Copying the student's nodes

    def lower(self, subgraph: Subgraph, params: Sequence[Tensor]) -> list[Tensor]:
        """Add a subgraph that starts from `params`, and return its results."""
        copies = dict(zip(subgraph.params, params, strict=True))
        outer_source = self.source
        with self.as_default():
            for batch in subgraph.schedule():
                inputs = [self._inputs_of(op, copies) for op in batch]
                for op, own in zip(batch, inputs, strict=True):
                    self.source = op
                    for output, copy in zip(op.outputs, self._copy(op, own), strict=False):
                        copies.setdefault(output, copy)
        self.source = outer_source
        return [self._value(copies[tensor]) for tensor in subgraph.results]

    def _inputs_of(self, op: Operation, copies: dict[Tensor, Tensor]) -> list[Tensor]:
        self.source = op
        inputs = [copies[tensor] for tensor in op.inputs]
        if not any(map(is_handle, inputs)) or self._is_alias(op):
            return inputs
        refs = op.definition.marked("ref")
        return [x if i in refs else self._value(x) for i, x in enumerate(inputs)]

    @staticmethod
    def _is_alias(op: Operation) -> bool:
        """A variable's `read` node is read anew by each consumer, as TensorFlow's is in effect."""
        is_view = len(op.outputs) == 1 and not op.definition.returns_ref
        return is_view and variable_behind(op.outputs[0]) is not None

    def _value(self, tensor: Tensor) -> Tensor:
        if not is_handle(tensor):
            return tensor
        if tensor not in self._reads:
            self._reads[tensor] = self.add_operation(Read, [tensor], {}, "").outputs[0]
        return self._reads[tensor]

    def _copy(self, op: Operation, inputs: list[Tensor]) -> Sequence[Tensor]:
        definition = op.definition
        if isinstance(definition, VariableV2):
            return [self.handle(self.state_of(op, lambda: Cell(op)))]
        if inputs and is_handle(inputs[0]) and self._is_alias(op):
            return inputs
        try:
            if definition.returns_ref and not is_handle(inputs[0]):
                raise ValueError("A variable cannot be fed and changed in the same run.")
            results = self.compute(type(definition), inputs, definition.rebuilt_attrs(inputs), "")
        except ValueError as error:
            attrs = {"error": error, "dtypes": [output.dtype for output in op.outputs]}
            return self.add_operation(Failing, [], attrs, "").outputs
        if definition.changes_variables():
            for tensor in inputs:
                self._reads.pop(tensor, None)
        return inputs[:1] if definition.returns_ref else results

    # What building an op does in a draft

    def scope_named(self, name: str | None) -> str:
        return "plan"

    def add_operation(
        self, kind: Any, inputs: list[Tensor], attrs: dict[str, Any], name: str
    ) -> Operation:
        return self._keep(self._node(kind, inputs, attrs))

    def _node(self, kind: Any, inputs: list[Tensor], attrs: dict[str, Any]) -> Operation:
        op = Operation(self, kind, self.source.name if self.source else "", inputs, attrs)
        op.source = self.source or op
        return op

    def _keep(self, op: Operation) -> Operation:
        for output in op.outputs:
            output.varies = self.rewrite
        self.nodes.append(op)
        return op

    def compute(
        self, kind: Any, inputs: list[Tensor], attrs: dict[str, Any], name: str
    ) -> Sequence[Tensor]:
        if kind is Const:
            return [self.constant(attrs["value"])]
        if not self.rewrite:
            return self.add_operation(kind, inputs, attrs, name).outputs
        key = (kind, *inputs, *[(k, _hashable(value)) for k, value in attrs.items()])
        if key in self._shared:
            return self._shared[key]
        op = self._node(kind, inputs, attrs)
        values = fold(op)
        results = op.definition.simplify() if values is None else [*map(self.constant, values)]
        if results is None and inputs:
            results = inputs[0].op.definition.simplify_consumer(op.definition)
        if results is None:
            results = self._keep(op).outputs
        if not op.definition.is_stateful():
            self._shared[key] = results
        return results


def _hashable(value: Any) -> Hashable:
    if isinstance(value, list | tuple):
        return tuple(map(_hashable, value))
    # Anything else is equal only to itself, which the wrapper also keeps alive.
    return value if isinstance(value, int | float | str | bytes | DType | None) else _Same(value)


class _Same:
    def __init__(self, value: Any) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.value is self.value
