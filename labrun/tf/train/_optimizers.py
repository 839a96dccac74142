"""The optimizers. Their arithmetic is in the engine's update ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from labrun.engine.graph import Tensor
from labrun.engine.opdef import REGISTRY, OpDef, convert_to_tensor
from labrun.engine.ops import updates as rules
from labrun.engine.ops.cast import cast
from labrun.engine.ops.gather import IndexedSlices
from labrun.engine.ops.state import scatter_sub
from labrun.tf._core.graphs import control_dependencies
from labrun.tf._core.initializers import Constant, Zeros
from labrun.tf._core.variables import Variable
from labrun.tf.train._optimizer import Optimizer


class _Builtin(Optimizer):
    """An optimizer whose rule is one op, for a whole variable or for the rows of a lookup."""

    # Each scalar input's node name, and the attribute in which a subclass expects its tensor.
    # `_lr_t` or `_lr_tensor` is made from the attribute `_lr`.
    _SETTINGS: ClassVar[dict[str, str]] = {"learning_rate": "_learning_rate_tensor"}

    def _slot_starts(self) -> dict[str, float]:
        """The slots' first values, in the order in which they are made."""
        return {}

    def _rule(self, var: Variable, slots: list[Any], settings: list[Tensor], grad: Any) -> Tensor:
        raise NotImplementedError

    def _create_slots(self, var_list: Sequence[Variable]) -> None:
        for var in var_list:
            for name, start in self._slot_starts().items():
                self._get_or_make_slot(var, Constant(start) if start else Zeros(), name, self._name)

    def _prepare(self) -> None:
        for name, attribute in self._SETTINGS.items():
            value = self._call_if_callable(getattr(self, attribute.rpartition("_")[0]))
            setattr(self, attribute, convert_to_tensor(value, name=name))

    def _apply_dense(self, grad: Any, var: Variable) -> Any:
        slots = [self.get_slot(var, name) for name in self._slot_starts()]
        settings = [cast(getattr(self, name), var.dtype) for name in self._SETTINGS.values()]
        return self._rule(var, slots, settings, grad)

    _apply_sparse = _apply_dense

    def _apply_sparse_duplicate_indices(self, grad: IndexedSlices, var: Variable) -> Any:
        if type(self)._apply_sparse is _Builtin._apply_sparse:  # the ops add repeated rows up
            return self._apply_sparse(grad, var)
        return super()._apply_sparse_duplicate_indices(grad, var)


def _apply(rule: type[OpDef], before: list[Any], grad: Any, *after: Any, **attrs: Any) -> Tensor:
    """Apply a rule; for the gradient of a lookup, only to the rows that it used."""
    if isinstance(grad, IndexedSlices):
        sparse = REGISTRY[f"Sparse{rule.type}"]
        return sparse.apply(*before, grad.values, *after, grad.indices, **attrs)
    return rule.apply(*before, grad, *after, **attrs)


class GradientDescentOptimizer(_Builtin):
    def __init__(
        self, learning_rate: Any, use_locking: bool = False, name: str = "GradientDescent"
    ) -> None:
        super().__init__(use_locking, name)
        self._learning_rate = learning_rate

    def _rule(self, var: Variable, slots: list[Any], settings: list[Tensor], grad: Any) -> Tensor:
        if isinstance(grad, IndexedSlices):
            return scatter_sub(var, grad.indices, grad.values * settings[0])  # type: ignore[no-any-return]
        return rules.ApplyGradientDescent.apply(var, *settings, grad)


class MomentumOptimizer(_Builtin):
    _SETTINGS = _Builtin._SETTINGS | {"momentum": "_momentum_tensor"}

    def __init__(
        self,
        learning_rate: Any,
        momentum: Any,
        use_locking: bool = False,
        name: str = "Momentum",
        use_nesterov: bool = False,
    ) -> None:
        super().__init__(use_locking, name)
        self._learning_rate, self._momentum = learning_rate, momentum
        self._use_nesterov = use_nesterov

    def _slot_starts(self) -> dict[str, float]:
        return {"momentum": 0}

    def _rule(self, var: Variable, slots: list[Any], settings: list[Tensor], grad: Any) -> Tensor:
        rate, momentum = settings
        before = [var, *slots, rate]
        return _apply(rules.ApplyMomentum, before, grad, momentum, use_nesterov=self._use_nesterov)


class AdamOptimizer(_Builtin):
    _SETTINGS: ClassVar = {
        "learning_rate": "_lr_t",
        "beta1": "_beta1_t",
        "beta2": "_beta2_t",
        "epsilon": "_epsilon_t",
    }
    _beta1_t: Tensor
    _beta2_t: Tensor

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

    def _slot_starts(self) -> dict[str, float]:
        return {"m": 0, "v": 0}

    def _create_slots(self, var_list: Sequence[Variable]) -> None:
        self._create_non_slot_variable(self._beta1, "beta1_power", var_list[0])
        self._create_non_slot_variable(self._beta2, "beta2_power", var_list[0])
        super()._create_slots(var_list)

    def _get_beta_accumulators(self) -> tuple[Any, ...]:
        return tuple(map(self._get_non_slot_variable, ("beta1_power", "beta2_power")))

    def _rule(self, var: Variable, slots: list[Any], settings: list[Tensor], grad: Any) -> Tensor:
        # TensorFlow's Adam moves every row at every step, also for a lookup.
        powers = [cast(power, var.dtype) for power in self._get_beta_accumulators()]
        return rules.ApplyAdam.apply(var, *slots, *powers, *settings, grad.as_tensor())

    def _finish(self, update_ops: list[Any], name_scope: str) -> Any:
        with control_dependencies(update_ops):
            pairs = zip(self._get_beta_accumulators(), (self._beta1_t, self._beta2_t), strict=True)
            powers = [power.assign(power * beta) for power, beta in pairs]
        return super()._finish(update_ops + powers, name_scope)


class AdagradOptimizer(_Builtin):
    def __init__(
        self,
        learning_rate: Any,
        initial_accumulator_value: float = 0.1,
        use_locking: bool = False,
        name: str = "Adagrad",
    ) -> None:
        start = initial_accumulator_value
        if start <= 0:
            raise ValueError(f"The accumulator must start above 0, not {start}.")
        super().__init__(use_locking, name)
        self._learning_rate, self._initial_accumulator_value = learning_rate, start

    def _slot_starts(self) -> dict[str, float]:
        return {"accumulator": self._initial_accumulator_value}

    def _rule(self, var: Variable, slots: list[Any], settings: list[Tensor], grad: Any) -> Tensor:
        return _apply(rules.ApplyAdagrad, [var, *slots, *settings], grad)


class RMSPropOptimizer(_Builtin):
    _SETTINGS = _Builtin._SETTINGS | {
        name: f"_{name}_tensor" for name in ("decay", "momentum", "epsilon")
    }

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
        self._decay, self._momentum, self._epsilon = decay, momentum, epsilon

    def _slot_starts(self) -> dict[str, float]:
        return {"rms": 1, **({"mg": 0} if self._centered else {}), "momentum": 0}

    def _rule(self, var: Variable, slots: list[Any], settings: list[Tensor], grad: Any) -> Tensor:
        square, *mean, velocity = slots
        rule = rules.ApplyCenteredRMSProp if self._centered else rules.ApplyRMSProp
        return _apply(rule, [var, *mean, square, velocity, *settings], grad)


class AdadeltaOptimizer(_Builtin):
    _SETTINGS: ClassVar = {"lr": "_lr_t", "rho": "_rho_t", "epsilon": "_epsilon_t"}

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

    def _slot_starts(self) -> dict[str, float]:
        return {"accum": 0, "accum_update": 0}

    def _rule(self, var: Variable, slots: list[Any], settings: list[Tensor], grad: Any) -> Tensor:
        return _apply(rules.ApplyAdadelta, [var, *slots, *settings], grad)


class FtrlOptimizer(_Builtin):
    _SETTINGS = _Builtin._SETTINGS | {
        name: f"_{name}_tensor"
        for name in (
            "l1_regularization_strength",
            "l2_regularization_strength",
            "learning_rate_power",
        )
    }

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
        self._learning_rate, self._learning_rate_power = learning_rate, learning_rate_power
        self._initial_accumulator_value = initial_accumulator_value
        self._l1_regularization_strength, self._l2_regularization_strength = strengths

    def _slot_starts(self) -> dict[str, float]:
        return {"accum": self._initial_accumulator_value, "linear": 0}

    def _rule(self, var: Variable, slots: list[Any], settings: list[Tensor], grad: Any) -> Tensor:
        return _apply(rules.ApplyFtrl, [var, *slots], grad, *settings)
