"""Variables as nodes: holding a value from run to run, reading it and changing it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from labrun.engine import dtypes, nest, shapes
from labrun.engine.errors import FailedPreconditionError, advised
from labrun.engine.graph import Operation, Tensor, graph_of
from labrun.engine.opdef import NUMBER, Kernel, OpDef, Spec
from labrun.engine.ops.gather import add_rows, check_indices
from labrun.engine.ops.shape import Identity
from labrun.engine.ops.slicing import Strided
from labrun.engine.tensor_shape import as_dims


class Cell:
    """One variable's value in one session. Updates work in place on `value`."""

    __slots__ = ("op", "value")

    def __init__(self, op: Operation) -> None:
        self.op = op
        self.value: Any = None

    def read(self) -> Any:
        if self.value is None:
            local = any(v.op is self.op for v in self.op.graph.get_collection("local_variables"))
            raise advised(
                FailedPreconditionError(
                    None, self.op, f"Attempting to use uninitialized value {self.op.name}"
                ),
                f"Run sess.run(tf.{'local' if local else 'global'}_variables_initializer()) first, "
                "and create that initializer after every variable and optimizer.",
            )
        return self.value


class VariableV2(OpDef):
    """Has no kernel: a plan holds the variable's Cell."""

    stateful = returns_ref = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        return [(self.attrs["dtype"], as_dims(self.attrs["shape"]))]


def variable_behind(tensor: Tensor) -> Operation | None:
    """The variable that a tensor is another name for: its `read`, or an assignment's result."""
    op = tensor.op
    if type(op.definition) is Identity and not op.control_inputs:
        op = op.inputs[0].op
        return op if isinstance(op.definition, VariableV2) else None
    while op.definition.returns_ref and op.inputs:
        op = op.inputs[0].op
    return op if isinstance(op.definition, VariableV2) else None


class IsVariableInitialized(OpDef):
    signature = "ref:ref"
    stateful = shape_blind = fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(dtypes.bool_, ())]

    def kernel(self) -> Kernel:
        return lambda cell: np.bool_(cell.value is not None)


class InitializedValue(OpDef):
    """A variable's value, or its initial value while it has none."""

    signature = "ref:ref, initial_value"
    stateful = shape_blind = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, self.inputs[0].dims)]

    def kernel(self) -> Kernel:
        return lambda cell, initial: initial if cell.value is None else cell.value.copy()


class Update(OpDef, family=True):
    """Changes the variable that is its first input, and stands for that variable."""

    mutates = returns_ref = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, self.inputs[0].dims)]

    def fitted(self, value: Tensor) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        if not shapes.compatible(dims, value.dims):
            raise ValueError(
                f"The variable has shape {shapes.show(dims)}, but the value has shape "
                f"{shapes.show(value.dims)}."
            )
        return [(self.dtype, shapes.merge(dims, value.dims))]


class Assign(Update):
    signature = "ref:ref, value"

    def infer(self) -> Sequence[Spec]:
        if self.attrs.get("validate_shape", True):
            return self.fitted(self.inputs[1])
        return [(self.dtype, self.inputs[1].dims)]

    def kernel(self) -> Kernel:
        def store(cell: Cell, value: Any) -> None:
            cell.value = np.array(value, order="C")

        return store


class AssignAdd(Update):
    signature = "ref:ref, value"
    kinds = NUMBER
    ufunc: ClassVar[np.ufunc] = np.add

    def infer(self) -> Sequence[Spec]:
        return self.fitted(self.inputs[1])

    def kernel(self) -> Kernel:
        ufunc = self.ufunc
        return lambda cell, step: ufunc(value := cell.read(), step, value)


class AssignSub(AssignAdd):
    ufunc = np.subtract


def assign(
    ref: Any,
    value: Any,
    validate_shape: bool | None = None,
    use_locking: bool | None = None,
    name: str | None = None,
) -> Tensor:
    if not getattr(ref, "dtype", dtypes.bool_).name.endswith("_ref"):
        if hasattr(ref, "assign"):  # a slice of a variable
            return ref.assign(value, name=name)  # type: ignore[no-any-return]
        raise AttributeError(f"Only a variable can be assigned to, found {ref!r:.80}.")
    result = Assign.apply(ref, value, name=name, validate_shape=validate_shape is not False)
    variable = variable_behind(result)
    if validate_shape is False and variable is not None:
        variable.attrs["_resizable"] = True
        variable.graph.revision += 1
    return result


def assign_add(ref: Any, value: Any, use_locking: Any = None, name: str | None = None) -> Tensor:
    return AssignAdd.apply(ref, value, name=name)


def assign_sub(ref: Any, value: Any, use_locking: Any = None, name: str | None = None) -> Tensor:
    return AssignSub.apply(ref, value, name=name)


def is_variable_initialized(variable: Any) -> Tensor:
    return IsVariableInitialized.apply(variable)


class ScatterUpdate(Update):
    signature = "ref:ref, indices:index, updates"

    def infer(self) -> Sequence[Spec]:
        dims, picks, updates = (tensor.dims for tensor in self.inputs)
        if dims is not None and picks is not None and updates != ():
            shapes.merge(picks + dims[1:], updates)
        return super().infer()

    @staticmethod
    def scatter(table: Any, indices: Any, rows: Any) -> None:
        table[indices] = rows

    def kernel(self) -> Kernel:
        scatter, each = self.scatter, self.shape(1) + self.shape(0)[1:]

        def update(cell: Cell, indices: Any, rows: Any) -> None:
            table = cell.read()
            check_indices(indices, len(table))
            scatter(table, indices, rows if rows.shape == each else np.broadcast_to(rows, each))

        return update

    @classmethod
    def public(cls) -> Any:
        def function(
            ref: Any, indices: Any, updates: Any, use_locking: bool = False, name: str | None = None
        ) -> Tensor:
            return cls.apply(ref, indices, updates, name=name)

        return function


class ScatterAdd(ScatterUpdate):
    scatter = staticmethod(add_rows)


class ScatterSub(ScatterUpdate):
    @staticmethod
    def scatter(table: Any, indices: Any, rows: Any) -> None:
        add_rows(table, indices, -rows)


scatter_update = ScatterUpdate.public()
scatter_add, scatter_sub = ScatterAdd.public(), ScatterSub.public()


class StridedSliceAssign(Update, Strided):
    signature = "ref:ref, begin:index, end:index, strides:index, value"

    def kernel(self) -> Kernel:
        make_key = self.key_maker()

        def store(cell: Cell, begin: Any, end: Any, strides: Any, value: Any) -> None:
            key, whole = make_key(begin, end, strides), cell.read()
            shapes.merge(np.shape(whole[key]), value.shape)
            whole[key] = value

        return store


class NoOp(OpDef):
    def infer(self) -> Sequence[Spec]:
        return []

    def simplify(self) -> Sequence[Tensor] | None:
        return []


def no_op(name: str | None = None) -> Operation:
    return NoOp.node(name=name)


def group(*inputs: Any, name: str | None = None) -> Operation:
    """An operation that runs all of `inputs`."""
    members = nest.flatten(inputs)
    graph = graph_of(members)
    with graph.as_default(), graph.control_dependencies(members):
        return no_op(name or "group_deps")
