"""The plain recurrent cell and the GRU."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from labrun.engine.graph import Tensor
from labrun.engine.ops.activations import sigmoid, tanh
from labrun.engine.ops.layout import split
from labrun.engine.ops.shape import either
from labrun.tf._core import initializers
from labrun.tf._recurrent.base import LayerRNNCell, Weights, affine, input_width
from labrun.tf.layers._base import by_name

Activation = Callable[[Tensor], Tensor] | str | None


class UnitsCell(LayerRNNCell):
    """A cell whose output, and by default its state, has one value for each unit."""

    def __init__(
        self,
        num_units: int,
        activation: Activation = None,
        reuse: Any = None,
        name: str | None = None,
        dtype: Any = None,
        *,
        trainable: bool = True,
    ) -> None:
        super().__init__(trainable, name, dtype, _reuse=reuse)
        self._num_units = int(num_units)
        self._activation = by_name(activation or tanh, "activation") or (lambda x: x)

    @property
    def state_size(self) -> Any:
        return self._num_units

    @property
    def output_size(self) -> Any:
        return self._num_units

    def _kernel_shape(self, input_shape: Any, gates: int) -> tuple[int, int]:
        """One kernel takes the step's input and the last output, side by side."""
        return input_width(input_shape) + self.output_size, gates * self._num_units

    def _add_weights(
        self,
        dims: tuple[int, int],
        kernel_initializer: Any = None,
        bias_initializer: Any = None,
        names: tuple[str, str] = ("kernel", "bias"),
    ) -> Weights:
        kernel = self.add_variable(names[0], dims, initializer=kernel_initializer)
        start = initializers.Zeros() if bias_initializer is None else bias_initializer
        return kernel, self.add_variable(names[1], dims[1:], initializer=start)


class BasicRNNCell(UnitsCell):
    def build(self, input_shape: Any) -> None:
        self._kernel, self._bias = self._add_weights(self._kernel_shape(input_shape, 1))
        self.built = True

    def call(self, inputs: Any, state: Any) -> Any:
        output = self._activation(affine([inputs, state], (self._kernel, self._bias)))
        return output, output


class GRUCell(UnitsCell):
    _names = (("gates/kernel", "gates/bias"), ("candidate/kernel", "candidate/bias"))

    def __init__(
        self,
        num_units: int,
        activation: Activation = None,
        reuse: Any = None,
        kernel_initializer: Any = None,
        bias_initializer: Any = None,
        name: str | None = None,
        dtype: Any = None,
        *,
        trainable: bool = True,
    ) -> None:
        super().__init__(num_units, activation, reuse, name, dtype, trainable=trainable)
        self._initializers = kernel_initializer, bias_initializer

    def build(self, input_shape: Any) -> None:
        kernel, bias = self._initializers
        # Open gates at the start: nothing is reset, and little is updated.
        gate_bias = initializers.Ones() if bias is None else bias
        wide, narrow = (self._kernel_shape(input_shape, gates) for gates in (2, 1))
        self._gates = self._add_weights(wide, kernel, gate_bias, self._names[0])
        self._candidate = self._add_weights(narrow, kernel, bias, self._names[1])
        self.built = True

    def call(self, inputs: Any, state: Any) -> Any:
        reset, keep = split(sigmoid(affine([inputs, state], self._gates)), 2, 1)
        candidate = self._activation(affine([inputs, reset * state], self._candidate))
        output = keep * state + (1 - keep) * candidate
        return output, output


class GRUBlockCellV2(GRUCell):
    def __init__(
        self,
        num_units: int | None = None,
        cell_size: int | None = None,
        reuse: Any = None,
        name: str = "gru_cell",
    ) -> None:
        units = either(num_units, cell_size, "num_units and cell_size")
        if units is None:
            raise ValueError(f"{type(self).__name__} needs num_units.")
        super().__init__(units, reuse=reuse, name=name)


class GRUBlockCell(GRUBlockCellV2):
    _names = (("w_ru", "b_ru"), ("w_c", "b_c"))
