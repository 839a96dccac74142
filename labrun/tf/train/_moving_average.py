"""Exponential moving averages of variables and tensors."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from labrun.engine.graph import Operation, Tensor, get_default_graph, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.arithmetic import minimum
from labrun.engine.ops.cast import cast, to_float
from labrun.engine.ops.state import assign, assign_add, assign_sub, group
from labrun.tf._core import variables
from labrun.tf._core.graphs import GraphKeys, add_to_collection, init_scope
from labrun.tf._core.initializers import Zeros
from labrun.tf._core.variables import Variable
from labrun.tf.train._optimizer import create_slot


def assign_moving_average(
    variable: Any, value: Any, decay: Any, zero_debias: bool = True, name: str | None = None
) -> Tensor:
    with name_scope(name, "AssignMovingAvg", [variable, value, decay]) as scope:
        pull = cast(convert_to_tensor(1.0 - decay, name="decay"), variable.dtype)
        if not zero_debias:
            return assign_sub(variable, (variable - value) * pull, name=scope)
        # An average that starts at zero is too small by a known factor, which this divides out.
        biased = create_slot(variable, "biased", Zeros())
        steps = create_slot(variable, "local_step", variable.dtype.as_numpy_dtype(0))
        average = assign_sub(biased, (biased - value) * pull)
        return assign(variable, average / (1 - (1 - pull) ** assign_add(steps, 1)), name=scope)


class ExponentialMovingAverage:
    def __init__(
        self,
        decay: Any,
        num_updates: Any = None,
        zero_debias: bool = False,
        name: str = "ExponentialMovingAverage",
    ) -> None:
        self._decay, self._num_updates, self._zero_debias = decay, num_updates, zero_debias
        self.name = name
        self._averages: dict[Any, Variable] = {}

    def apply(self, var_list: Iterable[Any] | None = None) -> Operation:
        sources = variables.trainable_variables() if var_list is None else list(var_list)
        for source in sources:
            if not source.dtype.is_floating:
                raise TypeError(f"Only floats have a moving average, found {source!r}.")
            if source not in self._averages:
                self._averages[source] = self._start(source)
        with name_scope(self.name) as scope:
            decay = convert_to_tensor(self._decay, name="decay")
            if self._num_updates is not None:
                count = to_float(self._num_updates)
                decay = minimum(decay, (1 + count) / (10 + count))
            updates = [
                assign_moving_average(
                    self._averages[x], x, decay, self._zero_debias and not isinstance(x, Variable)
                )
                for x in sources
            ]
            return group(updates, name=scope)

    def _start(self, source: Any) -> Variable:
        with init_scope():
            if not isinstance(source, Variable):
                return create_slot(source, self.name, Zeros())
            add_to_collection(GraphKeys.MOVING_AVERAGE_VARIABLES, source)
            return create_slot(source, self.name, source.initialized_value())

    def average(self, var: Any) -> Variable | None:
        return self._averages.get(var)

    def average_name(self, var: Any) -> str:
        if var in self._averages:
            return self._averages[var].op.name
        return get_default_graph().unique_name(f"{var.op.name}/{self.name}", mark_as_used=False)

    def variables_to_restore(self, moving_avg_variables: Any = None) -> dict[str, Variable]:
        """For a Saver: restores each variable from its average, and the others as they are."""
        averaged = moving_avg_variables
        if averaged is None:
            averaged = variables.trainable_variables() + variables.moving_average_variables()
        by_name = {self.average_name(variable): variable for variable in averaged}
        others = {v.op.name: v for v in variables.global_variables() if v not in set(averaged)}
        return others | by_name
