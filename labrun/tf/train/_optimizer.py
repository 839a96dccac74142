"""What every optimizer does: find gradients, keep slots beside the variables, apply updates."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from labrun.engine import nest
from labrun.engine.autodiff import carries_gradient, gradients
from labrun.engine.errors import advised
from labrun.engine.graph import Graph, Operation, Tensor, get_default_graph, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.cast import cast
from labrun.engine.ops.gather import IndexedSlices
from labrun.engine.ops.state import assign_add, group
from labrun.tf._core.graphs import GraphKeys, control_dependencies, init_scope
from labrun.tf._core.initializers import Constant, Zeros
from labrun.tf._core.scopes import get_variable, variable_scope
from labrun.tf._core.variables import Variable


def create_slot(primary: Any, name: str, initializer: Any) -> Variable:
    """A variable that accompanies another, and is named after it."""
    shape = primary.shape if callable(initializer) else None
    with variable_scope(None, f"{primary.op.name}/{name}", auxiliary_name_scope=False) as scope:
        # get_variable would add a slash to the scope's name, which is to be the variable's own.
        name, scope.name, scope.regularizer = scope.name, "", None
        try:
            return get_variable(name, shape, primary.dtype, initializer, trainable=False)
        finally:
            scope.name = name


class Optimizer:
    GATE_NONE, GATE_OP, GATE_GRAPH = range(3)

    def __init__(self, use_locking: bool, name: str) -> None:
        self._name = name
        self._slots: dict[str, dict[Variable, Variable]] = {}
        self._own: dict[tuple[Graph, str], Variable] = {}

    # What a subclass provides

    def _create_slots(self, variables: Sequence[Variable]) -> None:
        """Create the variables that the rule keeps."""

    def _settings(self) -> dict[str, Any]:
        """The rule's scalar inputs, by name."""
        raise advised(
            NotImplementedError(f"{type(self).__name__} has no update rule that labrun can use."),
            "labrun does not call _apply_dense. Derive from an optimizer such as "
            "GradientDescentOptimizer, or write the updates with tf.gradients and tf.assign.",
        )

    def _update(self, variable: Variable, grad: Any, settings: list[Tensor]) -> Any:
        raise NotImplementedError

    def _finish(self, updates: list[Any], settings: list[Tensor]) -> list[Any]:
        return updates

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
            raise ValueError(f"The loss must be a tensor of floats, found {loss!r:.80}.")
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
                step = self._step(pairs, scope if global_step is None else "update")
                if global_step is not None:
                    with control_dependencies([step]):
                        step = assign_add(global_step, 1, name=scope).op
        graph.add_to_collection(GraphKeys.TRAIN_OP, step)
        return step

    def _step(self, pairs: Sequence[tuple[Any, Variable]], name: str) -> Operation:
        given = {key: x() if callable(x) else x for key, x in self._settings().items()}
        settings = [convert_to_tensor(value, name=key) for key, value in given.items()]
        updates = []
        for grad, variable in pairs:
            with name_scope(f"update_{variable.op.name}"):
                grad = grad if isinstance(grad, IndexedSlices) else convert_to_tensor(grad)
                update = self._update(variable, grad, [cast(x, variable.dtype) for x in settings])
                if variable.constraint is not None:
                    with control_dependencies([update]):
                        update = variable.assign(variable.constraint(variable.as_tensor()))
                updates.append(update)
        return group(self._finish(updates, settings), name=name)

    def get_name(self) -> str:
        return self._name

    def get_slot(self, var: Variable, name: str) -> Variable | None:
        return self._slots.get(name, {}).get(var)

    def get_slot_names(self) -> list[str]:
        return sorted(self._slots)

    def variables(self) -> list[Variable]:
        slots = [slot for kind in self._slots.values() for slot in kind.values()]
        own = [v for v in [*slots, *self._own.values()] if v.graph is get_default_graph()]
        return sorted(own, key=lambda variable: variable.name)

    # For subclasses

    def _add_slots(self, variables: Sequence[Variable], **starts: float) -> None:
        for variable in variables:
            for key, start in starts.items():
                kind = self._slots.setdefault(key, {})
                if variable not in kind:
                    initializer = Constant(start) if start else Zeros()
                    kind[variable] = create_slot(variable, self._name, initializer)

    def _slots_of(self, variable: Variable, *names: str) -> list[Variable]:
        return [self._slots[name][variable] for name in names]
