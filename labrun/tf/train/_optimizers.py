"""The optimizers. Their arithmetic is in the engine's update ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from labrun.engine.graph import Tensor, get_default_graph
from labrun.engine.opdef import REGISTRY, OpDef
from labrun.engine.ops import updates as rules
from labrun.engine.ops.cast import cast
from labrun.engine.ops.gather import IndexedSlices
from labrun.engine.ops.state import scatter_sub
from labrun.tf._core.graphs import control_dependencies
from labrun.tf._core.variables import Variable
from labrun.tf.train._optimizer import Optimizer


def _apply(rule: type[OpDef], before: list[Any], grad: Any, *after: Any, **attrs: Any) -> Tensor:
    """Apply a rule; for the gradient of a lookup, only to the rows that it used."""
    if isinstance(grad, IndexedSlices):
        sparse = REGISTRY[f"Sparse{rule.type}"]
        return sparse.apply(*before, grad.values, *after, grad.indices, **attrs)
    return rule.apply(*before, grad, *after, **attrs)


class GradientDescentOptimizer(Optimizer):
    def __init__(
        self, learning_rate: Any, use_locking: bool = False, name: str = "GradientDescent"
    ) -> None:
        super().__init__(use_locking, name)
        self._learning_rate = learning_rate

    def _settings(self) -> dict[str, Any]:
        return {"learning_rate": self._learning_rate}

    def _update(self, variable: Variable, grad: Any, settings: list[Tensor]) -> Any:
        if isinstance(grad, IndexedSlices):
            return scatter_sub(variable, grad.indices, grad.values * settings[0])
        return rules.ApplyGradientDescent.apply(variable, *settings, grad)


class MomentumOptimizer(Optimizer):
    def __init__(
        self,
        learning_rate: Any,
        momentum: Any,
        use_locking: bool = False,
        name: str = "Momentum",
        use_nesterov: bool = False,
    ) -> None:
        super().__init__(use_locking, name)
        self._learning_rate, self._momentum, self._use_nesterov = (
            learning_rate,
            momentum,
            use_nesterov,
        )

    def _create_slots(self, variables: Sequence[Variable]) -> None:
        self._add_slots(variables, momentum=0)

    def _settings(self) -> dict[str, Any]:
        return {"learning_rate": self._learning_rate, "momentum": self._momentum}

    def _update(self, variable: Variable, grad: Any, settings: list[Tensor]) -> Any:
        before = [variable, *self._slots_of(variable, "momentum"), settings[0]]
        return _apply(
            rules.ApplyMomentum, before, grad, settings[1], use_nesterov=self._use_nesterov
        )


class AdamOptimizer(Optimizer):
    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta1: Any = 0.9,
        beta2: Any = 0.999,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "Adam",
    ) -> None:
        super().__init__(use_locking, name)
        self._lr, self._beta1, self._beta2, self._epsilon = learning_rate, beta1, beta2, epsilon

    def _powers(self) -> list[Variable]:
        graph, starts = (
            get_default_graph(),
            {"beta1_power": self._beta1, "beta2_power": self._beta2},
        )
        for name, start in starts.items():
            if (graph, name) not in self._own:
                self._own[graph, name] = Variable(start, trainable=False, name=name)
        return [self._own[graph, name] for name in starts]

    def _create_slots(self, variables: Sequence[Variable]) -> None:
        self._powers()
        self._add_slots(variables, m=0, v=0)

    def _settings(self) -> dict[str, Any]:
        betas = {"beta1": self._beta1, "beta2": self._beta2}
        return {"learning_rate": self._lr, **betas, "epsilon": self._epsilon}

    def _update(self, variable: Variable, grad: Any, settings: list[Tensor]) -> Any:
        # TensorFlow's Adam moves every row at every step, also for a lookup.
        powers = [cast(power, variable.dtype) for power in self._powers()]
        slots = self._slots_of(variable, "m", "v")
        return rules.ApplyAdam.apply(variable, *slots, *powers, *settings, grad.as_tensor())

    def _finish(self, updates: list[Any], settings: list[Tensor]) -> list[Any]:
        with control_dependencies(updates):
            pairs = zip(self._powers(), settings[1:3], strict=True)
            return updates + [power.assign(power * beta) for power, beta in pairs]


class AdagradOptimizer(GradientDescentOptimizer):
    def __init__(
        self,
        learning_rate: Any,
        initial_accumulator_value: float = 0.1,
        use_locking: bool = False,
        name: str = "Adagrad",
    ) -> None:
        if initial_accumulator_value <= 0:
            raise ValueError(
                f"The accumulator must start above 0, not {initial_accumulator_value}."
            )
        super().__init__(learning_rate, use_locking, name)
        self._start = initial_accumulator_value

    def _create_slots(self, variables: Sequence[Variable]) -> None:
        self._add_slots(variables, accumulator=self._start)

    def _update(self, variable: Variable, grad: Any, settings: list[Tensor]) -> Any:
        slots = self._slots_of(variable, "accumulator")
        return _apply(rules.ApplyAdagrad, [variable, *slots, *settings], grad)


class RMSPropOptimizer(Optimizer):
    def __init__(
        self,
        learning_rate: Any,
        decay: Any = 0.9,
        momentum: Any = 0.0,
        epsilon: Any = 1e-10,
        use_locking: bool = False,
        centered: bool = False,
        name: str = "RMSProp",
    ) -> None:
        super().__init__(use_locking, name)
        self._learning_rate, self._centered = learning_rate, centered
        self._others = {"decay": decay, "momentum": momentum, "epsilon": epsilon}

    def _create_slots(self, variables: Sequence[Variable]) -> None:
        self._add_slots(variables, rms=1, **({"mg": 0} if self._centered else {}), momentum=0)

    def _settings(self) -> dict[str, Any]:
        return {"learning_rate": self._learning_rate, **self._others}

    def _update(self, variable: Variable, grad: Any, settings: list[Tensor]) -> Any:
        slots = self._slots_of(variable, *["mg"] * self._centered, "rms", "momentum")
        rule = rules.ApplyCenteredRMSProp if self._centered else rules.ApplyRMSProp
        return _apply(rule, [variable, *slots, *settings], grad)


class AdadeltaOptimizer(Optimizer):
    def __init__(
        self,
        learning_rate: Any = 0.001,
        rho: Any = 0.95,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "Adadelta",
    ) -> None:
        super().__init__(use_locking, name)
        self._lr, self._rho, self._epsilon = learning_rate, rho, epsilon

    def _create_slots(self, variables: Sequence[Variable]) -> None:
        self._add_slots(variables, accum=0, accum_update=0)

    def _settings(self) -> dict[str, Any]:
        return {"lr": self._lr, "rho": self._rho, "epsilon": self._epsilon}

    def _update(self, variable: Variable, grad: Any, settings: list[Tensor]) -> Any:
        slots = self._slots_of(variable, "accum", "accum_update")
        return _apply(rules.ApplyAdadelta, [variable, *slots, *settings], grad)


class FtrlOptimizer(Optimizer):
    def __init__(
        self,
        learning_rate: Any,
        learning_rate_power: float = -0.5,
        initial_accumulator_value: float = 0.1,
        l1_regularization_strength: float = 0.0,
        l2_regularization_strength: float = 0.0,
        use_locking: bool = False,
        name: str = "Ftrl",
    ) -> None:
        strengths = l1_regularization_strength, l2_regularization_strength
        if learning_rate_power > 0 or min(initial_accumulator_value, *strengths) < 0:
            raise ValueError(
                "learning_rate_power cannot be above 0, nor the accumulator or a strength below 0."
            )
        super().__init__(use_locking, name)
        self._learning_rate, self._start = learning_rate, initial_accumulator_value
        self._others = {"l1": l1_regularization_strength, "l2": l2_regularization_strength}
        self._others["learning_rate_power"] = learning_rate_power

    def _create_slots(self, variables: Sequence[Variable]) -> None:
        self._add_slots(variables, accum=self._start, linear=0)

    def _settings(self) -> dict[str, Any]:
        return {"learning_rate": self._learning_rate, **self._others}

    def _update(self, variable: Variable, grad: Any, settings: list[Tensor]) -> Any:
        slots = self._slots_of(variable, "accum", "linear")
        return _apply(rules.ApplyFtrl, [variable, *slots], grad, *settings)
