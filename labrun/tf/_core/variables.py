"""tf.Variable, and the functions that list and initialise a graph's variables."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from labrun.engine import shapes
from labrun.engine.dtypes import DType
from labrun.engine.graph import Graph, Operation, Tensor, graph_of, name_scope
from labrun.engine.node import Operand
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops import state
from labrun.engine.ops.create import constant
from labrun.engine.ops.gather import boolean_mask
from labrun.engine.ops.layout import stack
from labrun.engine.ops.shape import identity
from labrun.engine.ops.slicing import subscript
from labrun.engine.plan.subgraph import Subgraph
from labrun.engine.tensor_shape import TensorShape
from labrun.tf._core.graphs import GraphKeys, get_collection


class Variable(Operand):
    """Three nodes: the variable, the Assign that initialises it, and the Identity that reads it."""

    def __init__(
        self,
        initial_value: Any = None,
        trainable: bool | None = None,
        collections: Iterable[str] | None = None,
        validate_shape: bool = True,
        caching_device: Any = None,  # concerns clusters only
        name: str | None = None,
        variable_def: None = None,
        dtype: Any = None,
        *,
        expected_shape: Any = None,  # without effect in TensorFlow too
        constraint: Callable[[Tensor], Tensor] | None = None,
        use_resource: bool | None = None,  # both kinds are read before a step's updates here
        shape: Any = None,
    ) -> None:
        if variable_def is not None:
            raise ValueError("labrun reads no variable_def. Use tf.train.import_meta_graph.")
        if initial_value is None:
            raise ValueError("A variable needs an initial value, such as tf.zeros([10]).")
        if not isinstance(collections, list | tuple | set | None):
            raise ValueError(f"collections must be a list of names, found {collections!r}.")
        graph = graph_of([initial_value])
        with (
            graph.control_dependencies(None),
            name_scope(name, "Variable", [initial_value]) as scope,
        ):
            if callable(initial_value):
                with name_scope("Initializer"):
                    initial = convert_to_tensor(initial_value(), dtype, "initial_value")
            else:
                initial = convert_to_tensor(initial_value, dtype, "initial_value")
            _check_initial_value(initial, scope, validate_shape and shape is None)
            sizes = TensorShape(initial.dims if validate_shape and shape is None else shape)
            ref = state.VariableV2.apply(name=scope, dtype=initial.dtype.base_dtype, shape=sizes)
            assignment = state.assign(ref, _guarded(initial), validate_shape)
            trainable = trainable is None or trainable
            self._adopt(assignment.op, identity(ref, "read"), initial, trainable)
        self.constraint = constraint
        keys = [GraphKeys.GLOBAL_VARIABLES] if collections is None else list(collections)
        graph.add_to_collections(keys + [GraphKeys.TRAINABLE_VARIABLES] * self.trainable, self)

    def _adopt(
        self, initializer: Operation, read: Tensor, initial: Tensor, trainable: bool
    ) -> None:
        self.initializer, self.initial_value, self.trainable = initializer, initial, bool(trainable)
        self._ref, self._read = initializer.inputs[0], read
        self.op: Operation = self._ref.op
        self.graph: Graph = self.op.graph
        self.name: str = self._ref.name
        self.dtype: DType = self._ref.dtype
        self.device = self.op.device
        self.constraint = None
        self.graph.add_to_collection((Variable, self.op), self)

    @classmethod
    def from_nodes(cls, initializer: Operation, read: Tensor, trainable: bool) -> Variable:
        """The variable that an imported graph's nodes make up."""
        variable = cls.__new__(cls)
        variable._adopt(initializer, read, initializer.inputs[1], trainable)
        return variable

    @property
    def shape(self) -> TensorShape:
        return self._ref.shape

    def get_shape(self) -> TensorShape:
        return self.shape

    def set_shape(self, shape: Any) -> None:
        self._ref.set_shape(shape)
        self._read.set_shape(shape)

    def as_tensor(self) -> Tensor:
        return self._read

    def as_graph_element(self) -> Tensor:
        return self._ref

    def value(self) -> Tensor:
        return self._read

    def read_value(self) -> Tensor:
        return identity(self._ref, "read")

    def initialized_value(self) -> Tensor:
        with self.graph.control_dependencies(None):
            return state.InitializedValue.apply(self, self.initializer.inputs[1])

    def eval(self, session: Any = None) -> Any:
        return self._ref.eval(session=session)

    def load(self, value: Any, session: Any = None) -> None:
        self.initializer.run({self.initializer.inputs[1]: value}, session)

    def assign(
        self,
        value: Any,
        use_locking: bool = False,
        name: str | None = None,
        read_value: bool = True,
    ) -> Any:
        result = state.assign(self, value, name=name)
        return result if read_value else result.op

    def assign_add(
        self,
        delta: Any,
        use_locking: bool = False,
        name: str | None = None,
        read_value: bool = True,
    ) -> Any:
        result = state.assign_add(self, delta, name=name)
        return result if read_value else result.op

    def assign_sub(
        self,
        delta: Any,
        use_locking: bool = False,
        name: str | None = None,
        read_value: bool = True,
    ) -> Any:
        result = state.assign_sub(self, delta, name=name)
        return result if read_value else result.op

    def __getitem__(self, key: Any) -> Tensor:
        part = subscript(self, key)

        def assign(value: Any, name: str | None = None) -> Tensor:
            bounds, masks = part.op.inputs[1:], part.op.attrs
            return state.StridedSliceAssign.apply(self, *bounds, value, name=name, **masks)

        vars(part)["assign"] = assign
        return part

    def __iter__(self) -> NoReturn:
        raise TypeError(f"Python cannot loop over variable '{self.name}'. Loop over its value.")

    def __repr__(self) -> str:
        return f"<tf.Variable '{self.name}' shape={self.shape} dtype={self.dtype.name}>"


def _check_initial_value(initial: Tensor, scope: str, needs_shape: bool) -> None:
    if initial.op.frame is not None:
        raise ValueError(
            f"The initial value of '{scope[:-1]}' was built inside a loop or a branch. Give a "
            "function that builds it, or use tf.get_variable."
        )
    if needs_shape and not shapes.is_known(initial.dims):
        raise ValueError(
            f"The initial value of '{scope[:-1]}' needs a full shape, found "
            f"{shapes.show(initial.dims)}."
        )


def _guarded(initial: Tensor) -> Tensor:
    """Where an initial value reads other variables, let it work before they are initialised."""
    graph, copies = initial.graph, dict[Tensor, Tensor]()
    for op in Subgraph([], [initial], []).operations():
        if isinstance(op.definition, state.VariableV2):
            for variable in graph.get_collection((Variable, op)):
                copies[op.outputs[0]] = variable.initialized_value()
        elif not op.definition.marked("ref") and any(x in copies for x in op.inputs):
            inputs = [copies.get(x, x) for x in op.inputs]
            name = re.sub(r"\W", "_", op.name)
            copy = graph.add_operation(type(op.definition), inputs, op.attrs, name)
            copies.update(zip(op.outputs, copy.outputs, strict=True))
    return copies.get(initial, initial)


def _lister(key: str) -> Callable[..., list[Variable]]:
    return lambda scope=None: get_collection(key, scope)


global_variables = _lister(GraphKeys.GLOBAL_VARIABLES)
local_variables = _lister(GraphKeys.LOCAL_VARIABLES)
model_variables = _lister(GraphKeys.MODEL_VARIABLES)
trainable_variables = _lister(GraphKeys.TRAINABLE_VARIABLES)
moving_average_variables = _lister(GraphKeys.MOVING_AVERAGE_VARIABLES)


def variables_initializer(var_list: Iterable[Variable], name: str = "init") -> Operation:
    return state.group([variable.initializer for variable in var_list], name=name)


def global_variables_initializer() -> Operation:
    return variables_initializer(global_variables())


def local_variables_initializer() -> Operation:
    return variables_initializer(local_variables())


def tables_initializer(name: str = "init_all_tables") -> Operation:
    return state.group(get_collection(GraphKeys.TABLE_INITIALIZERS), name=name)


def report_uninitialized_variables(
    var_list: Iterable[Variable] | None = None, name: str = "report_uninitialized_variables"
) -> Tensor:
    variables = global_variables() + local_variables() if var_list is None else list(var_list)
    with name_scope(name):
        names = constant([variable.op.name for variable in variables], "string")
        if not variables:
            return names
        return boolean_mask(names, ~stack([state.is_variable_initialized(v) for v in variables]))
