"""What every optimizer does: find gradients, keep slots beside the variables, apply updates.

The private methods have TensorFlow's names, because programs derive optimizers of their own.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import labrun.tf as tf
from labrun.engine import nest
from labrun.engine.autodiff import carries_gradient, gradients
from labrun.engine.errors import advised
from labrun.engine.graph import Graph, Operation, get_default_graph, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.gather import IndexedSlices
from labrun.engine.ops.state import assign_add, group
from labrun.tf._core.graphs import GraphKeys, control_dependencies, init_scope
from labrun.tf._core.initializers import Zeros
from labrun.tf._core.scopes import get_variable, variable_scope
from labrun.tf._core.variables import Variable


def create_slot(
    primary: Any, name: str, initializer: Any, shape: Any = None, dtype: Any = None
) -> Variable:
    """A variable that accompanies another, and is named after it. It may start from a value."""
    if callable(initializer):
        shape, dtype = primary.shape if shape is None else shape, dtype or primary.dtype
    else:
        dtype = initializer.dtype
    with variable_scope(None, f"{primary.op.name}/{name}", auxiliary_name_scope=False) as scope:
        # get_variable would add a slash to the scope's name, which is to be the variable's own.
        name, scope.name, scope.regularizer = scope.name, "", None
        try:
            return get_variable(name, shape, dtype, initializer, trainable=False)
        finally:
            scope.name = name


class Optimizer:
    GATE_NONE, GATE_OP, GATE_GRAPH = range(3)

    def __init__(self, use_locking: bool, name: str) -> None:
        self._use_locking, self._name = use_locking, name
        self._slots: dict[str, dict[Variable, Variable]] = {}
        self._non_slots: dict[tuple[Graph, str], Variable] = {}

    # What a subclass provides, in the order of the calls

    def _create_slots(self, var_list: Sequence[Variable]) -> None:
        """Create the variables that the rule keeps."""

    def _prepare(self) -> None:
        """Build the tensors that all updates share."""

    def _apply_dense(self, grad: Any, var: Variable) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define _apply_dense(grad, var).")

    def _apply_sparse(self, grad: IndexedSlices, var: Variable) -> Any:
        """For the gradient of a lookup, in which no row comes twice."""
        raise advised(
            NotImplementedError(f"{type(self).__name__} must define _apply_sparse(grad, var)."),
            f"'{var.op.name}' is read by a lookup, whose gradient lists only some rows. To update "
            "them all, return self._apply_dense(tf.convert_to_tensor(grad), var).",
        )

    def _apply_sparse_duplicate_indices(self, grad: IndexedSlices, var: Variable) -> Any:
        rows, places = tf.unique(grad.indices)
        sums = tf.unsorted_segment_sum(grad.values, places, tf.size(rows))
        return self._apply_sparse(IndexedSlices(sums, rows, grad.dense_shape), var)

    def _finish(self, update_ops: list[Any], name_scope: str) -> Any:
        return group(update_ops, name=name_scope)

    # The API

    def minimize(
        self,
        loss: Any,
        global_step: Any = None,
        var_list: Any = None,
        gate_gradients: int = GATE_OP,
        aggregation_method: Any = None,
        colocate_gradients_with_ops: bool = False,
        name: str | None = None,
        grad_loss: Any = None,
    ) -> Operation:
        pairs = self.compute_gradients(loss, var_list, grad_loss=grad_loss)
        return self.apply_gradients(pairs, global_step, name)

    def compute_gradients(
        self,
        loss: Any,
        var_list: Any = None,
        # These three tune TensorFlow's scheduling, and do not change a result.
        gate_gradients: int = GATE_OP,
        aggregation_method: Any = None,
        colocate_gradients_with_ops: bool = False,
        grad_loss: Any = None,
    ) -> list[tuple[Any, Variable]]:
        if callable(loss) or not hasattr(loss, "graph") or not carries_gradient(loss):
            raise advised(
                ValueError(f"The loss must be a tensor of floats, found {loss!r:.80}."),
                "Build it from float variables, such as tf.Variable(0.0), with tf functions.",
            )
        if var_list is None:
            var_list = get_default_graph().get_collection(GraphKeys.TRAINABLE_VARIABLES)
        variables = nest.flatten(var_list)
        if not variables:
            raise advised(
                ValueError("There are no variables to optimize."),
                "Make the weights with tf.Variable or tf.get_variable, before minimize().",
            )
        return list(zip(gradients(loss, variables, grad_loss), variables, strict=True))

    def apply_gradients(
        self, grads_and_vars: Iterable[tuple[Any, Any]], global_step: Any = None, name: Any = None
    ) -> Operation:
        given = list(grads_and_vars)
        pairs = [(grad, variable) for grad, variable in given if grad is not None]
        if not pairs:
            names = ", ".join(variable.op.name for _, variable in given[:8]) or "none were given"
            raise advised(
                ValueError(f"No gradients provided for any variable ({names})."),
                "The loss must be computed from the variables by ops that have gradients. "
                "tf.argmax, tf.equal, tf.round and casts to integers have none, and neither have "
                "the labels of a cross-entropy: check that labels and logits are not swapped.",
            )
        graph = pairs[0][1].graph
        with graph.as_default():
            with init_scope():
                self._create_slots([variable for _, variable in pairs])
            with name_scope(name, self._name) as scope:
                self._prepare()
                updates = [_update(self, grad, variable) for grad, variable in pairs]
                last = self._finish(updates, scope if global_step is None else "update")
                if global_step is not None:
                    with control_dependencies([last]):
                        last = assign_add(global_step, 1, name=scope)
        step: Operation = getattr(last, "op", last)
        graph.add_to_collection(GraphKeys.TRAIN_OP, step)
        return step

    def get_name(self) -> str:
        return self._name

    def get_slot(self, var: Variable, name: str) -> Variable | None:
        return self._slots.get(name, {}).get(var)

    def get_slot_names(self) -> list[str]:
        return sorted(self._slots)

    def variables(self) -> list[Variable]:
        slots = [slot for kind in self._slots.values() for slot in kind.values()]
        own = [v for v in [*slots, *self._non_slots.values()] if v.graph is get_default_graph()]
        return sorted(own, key=lambda variable: variable.name)

    # For subclasses

    def _get_or_make_slot_with_initializer(
        self, var: Variable, initializer: Any, shape: Any, dtype: Any, slot_name: str, op_name: str
    ) -> Variable:
        slots = self._slots.setdefault(slot_name, {})
        if var not in slots:
            slots[var] = create_slot(var, op_name, initializer, shape, dtype)
        return slots[var]

    def _get_or_make_slot(self, var: Variable, val: Any, slot_name: str, op_name: str) -> Variable:
        start = val if callable(val) else convert_to_tensor(val)
        return self._get_or_make_slot_with_initializer(var, start, None, None, slot_name, op_name)

    def _zeros_slot(self, var: Variable, slot_name: str, op_name: str) -> Variable:
        return self._get_or_make_slot(var, Zeros(), slot_name, op_name)

    def _create_non_slot_variable(
        self, initial_value: Any, name: str, colocate_with: Variable
    ) -> Variable:
        key = colocate_with.graph, name
        if key not in self._non_slots:
            self._non_slots[key] = Variable(initial_value, trainable=False, name=name)
        return self._non_slots[key]

    def _get_non_slot_variable(self, name: str, graph: Graph | None = None) -> Variable | None:
        return self._non_slots.get((graph or get_default_graph(), name))

    def _call_if_callable(self, param: Any) -> Any:
        return param() if callable(param) else param


def _update(optimizer: Optimizer, grad: Any, variable: Variable) -> Any:
    with name_scope(f"update_{variable.op.name}"):
        if isinstance(grad, IndexedSlices):
            update = optimizer._apply_sparse_duplicate_indices(grad, variable)
        else:
            update = optimizer._apply_dense(convert_to_tensor(grad), variable)
        if variable.constraint is None:
            return update
        with control_dependencies([update]):
            return variable.assign(variable.constraint(variable.as_tensor()))
