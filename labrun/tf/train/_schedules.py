"""Learning rates that change with the step."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.arithmetic import maximum, minimum
from labrun.engine.ops.cast import cast
from labrun.engine.ops.functions import ceil, cos, exp, floor
from labrun.engine.ops.logic import where_v2
from labrun.engine.ops.shape import identity


def _schedule(name: str, formula: Callable[..., Tensor], rate: Any, *numbers: Any) -> Tensor:
    """Build `formula(rate, step, ...)`, with everything in the dtype of the rate."""
    if numbers[0] is None:
        raise ValueError("A decaying learning rate needs a global_step.")
    with name_scope(name, values=[rate, *numbers]) as scope:
        rate = convert_to_tensor(rate, name="learning_rate")
        return identity(formula(rate, *[cast(number, rate.dtype) for number in numbers]), scope)


def _by_periods(default_name: str, formula: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def decay(
        learning_rate: Any,
        global_step: Any,
        decay_steps: Any,
        decay_rate: Any,
        staircase: bool = False,
        name: str | None = None,
    ) -> Tensor:
        def decayed(rate: Tensor, step: Tensor, period: Tensor, factor: Tensor) -> Tensor:
            return formula(rate, factor, floor(step / period) if staircase else step / period)

        numbers = global_step, decay_steps, decay_rate
        return _schedule(name or default_name, decayed, learning_rate, *numbers)

    return decay


exponential_decay = _by_periods("ExponentialDecay", lambda rate, k, t: rate * k**t)
natural_exp_decay = _by_periods("NaturalExpDecay", lambda rate, k, t: rate * exp(-k * t))
inverse_time_decay = _by_periods("InverseTimeDecay", lambda rate, k, t: rate / (1 + k * t))


def polynomial_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    end_learning_rate: Any = 0.0001,
    power: Any = 1.0,
    cycle: bool = False,
    name: str | None = None,
) -> Tensor:
    def decayed(rate: Tensor, step: Tensor, period: Tensor, end: Tensor, power: Tensor) -> Tensor:
        if cycle:
            period *= maximum(ceil(step / period), 1)
        return (rate - end) * (1 - minimum(step, period) / period) ** power + end

    numbers = global_step, decay_steps, end_learning_rate, power
    return _schedule(name or "PolynomialDecay", decayed, learning_rate, *numbers)


def cosine_decay(
    learning_rate: Any, global_step: Any, decay_steps: Any, alpha: Any = 0.0, name: Any = None
) -> Tensor:
    def decayed(rate: Tensor, step: Tensor, period: Tensor, least: Tensor) -> Tensor:
        wave = 0.5 * (1 + cos(math.pi * (minimum(step, period) / period)))
        return rate * ((1 - least) * wave + least)

    return _schedule(name or "CosineDecay", decayed, learning_rate, global_step, decay_steps, alpha)


def piecewise_constant(
    x: Any, boundaries: Sequence[Any], values: Sequence[Any], name: str | None = None
) -> Tensor:
    if len(values) != len(boundaries) + 1:
        raise ValueError(f"{len(boundaries)} boundaries need one value more, found {len(values)}.")
    with name_scope(name, "PiecewiseConstant", [x]) as scope:
        step, rate = convert_to_tensor(x), convert_to_tensor(values[0])
        for boundary, value in zip(boundaries, values[1:], strict=True):
            rate = where_v2(step <= boundary, rate, value)
        return identity(rate, scope)
