"""The Phased LSTM of Neil, Pfeiffer and Liu (2016), for events that come at uneven times."""

from __future__ import annotations

from typing import Any

from labrun.engine.graph import Tensor
from labrun.engine.ops.activations import sigmoid, tanh
from labrun.engine.ops.cast import cast
from labrun.engine.ops.functions import exp, log
from labrun.engine.ops.layout import split
from labrun.engine.ops.logic import where
from labrun.engine.ops.random import random_uniform
from labrun.engine.ops.shape import stop_gradient
from labrun.tf._core import initializers
from labrun.tf._core.scopes import get_variable, variable_scope
from labrun.tf._recurrent.base import RNNCell, affine, input_width
from labrun.tf._recurrent.lstm import LSTMStateTuple


class PhasedLSTMCell(RNNCell):
    """Takes `(time, features)`. Each unit changes only during the open part of its own period."""

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        leak: float = 0.001,
        ratio_on: float = 0.1,
        trainable_ratio_on: bool = True,
        period_init_min: float = 1.0,
        period_init_max: float = 1000.0,
        reuse: Any = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._num_units, self._use_peepholes, self._leak = num_units, use_peepholes, leak
        self._ratio_on, self._trainable_ratio_on = ratio_on, trainable_ratio_on
        self._period_range = period_init_min, period_init_max

    @property
    def state_size(self) -> Any:
        return LSTMStateTuple(self._num_units, self._num_units)

    @property
    def output_size(self) -> Any:
        return self._num_units

    def call(self, inputs: Any, state: Any) -> Any:
        (time, x), (memory, output) = inputs, state

        def seen_with(peeped: Tensor) -> list[Tensor]:
            return [x, output, peeped] if self._use_peepholes else [x, output]

        admit, keep = split(sigmoid(self._dense("mask_gates", seen_with(memory), 2)), 2, 1)
        new_memory = memory * keep + admit * tanh(self._dense("new_input", [x, output]))
        new_output = tanh(new_memory) * sigmoid(self._dense("output_gate", seen_with(new_memory)))
        openness = self._time_gate(time)
        memory = openness * new_memory + (1 - openness) * memory
        output = openness * new_output + (1 - openness) * output
        return output, LSTMStateTuple(memory, output)

    def _dense(self, name: str, parts: list[Tensor], gates: int = 1) -> Tensor:
        width, units = sum(input_width(part.shape) for part in parts), gates * self._num_units
        with variable_scope(name):
            kernel = get_variable("kernel", [width, units])
            bias = get_variable("bias", [units], initializer=initializers.Zeros())
            return affine(parts, (kernel, bias))

    def _time_gate(self, time: Tensor) -> Tensor:
        """Rises to 1 and falls back while the unit is open, and only leaks for the rest."""

        def log_uniform(shape: Any, dtype: Any, partition_info: None = None) -> Tensor:
            low, high = map(log, self._period_range)
            return exp(random_uniform(shape, low, high, dtype))

        units = [self._num_units]
        period = get_variable("period", units, initializer=log_uniform)
        within_period = initializers.RandomUniform(0.0, period.initial_value)
        phase = get_variable("phase", units, initializer=within_period)
        start = initializers.Constant(self._ratio_on)
        ratio_on = get_variable(
            "ratio_on", units, initializer=start, trainable=self._trainable_ratio_on
        )
        length = cast(period, time.dtype)
        elapsed = time - cast(phase, time.dtype)
        # As in TensorFlow, no gradient passes through the periods that are over.
        position = cast((elapsed + stop_gradient(elapsed % length - elapsed)) / length, "float32")
        rising = 2 * position / ratio_on
        later = where(position < ratio_on, 2 - rising, self._leak * position)
        return where(position < 0.5 * ratio_on, rising, later)
