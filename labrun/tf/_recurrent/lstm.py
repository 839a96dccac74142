"""The LSTM under its four names. A kernel's columns are the input, candidate, forget and output."""

from __future__ import annotations

from typing import Any, NamedTuple

from labrun.engine import nest
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor
from labrun.engine.ops.activations import sigmoid, tanh
from labrun.engine.ops.arithmetic import square
from labrun.engine.ops.functions import rsqrt
from labrun.engine.ops.layout import concat, split
from labrun.engine.ops.lstm import LSTMGates
from labrun.engine.ops.matmul import bias_add, matmul
from labrun.engine.ops.reduce import reduce_mean
from labrun.tf._core import initializers
from labrun.tf._core.clipping import clip_by_value
from labrun.tf._core.numbering import counted_as
from labrun.tf._recurrent.base import RNNCell, affine
from labrun.tf._recurrent.cells import Activation, UnitsCell
from labrun.tf._recurrent.numbering import LSTM_GATES
from labrun.tf.nn._dropout import dropout

_GATE_NAMES = ("input", "transform", "forget", "output")
_NORM_EPSILON = 1e-12


class LSTMStateTuple(NamedTuple):
    c: Any
    h: Any

    @property
    def dtype(self) -> Any:
        if self.c.dtype != self.h.dtype:
            raise TypeError(f"The state's c is {self.c.dtype.name}, its h {self.h.dtype.name}.")
        return self.c.dtype


def _clipped(x: Tensor, limit: float | None) -> Tensor:
    return x if limit is None else clip_by_value(x, -limit, limit)


class LSTMCell(UnitsCell):
    _peephole_order = "fio"  # in which their variables are made

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        cell_clip: float | None = None,
        initializer: Any = None,
        num_proj: int | None = None,
        proj_clip: float | None = None,
        num_unit_shards: int | None = None,
        num_proj_shards: int | None = None,
        forget_bias: float = 1.0,
        state_is_tuple: bool = True,
        activation: Activation = None,
        reuse: Any = None,
        name: str | None = None,
        dtype: Any = None,
        *,
        trainable: bool = True,
    ) -> None:
        if num_unit_shards is not None or num_proj_shards is not None:
            raise ValueError("labrun does not split variables into shards: leave out num_*_shards.")
        super().__init__(num_units, activation, reuse, name, dtype, trainable=trainable)
        self._use_peepholes, self._initializer = use_peepholes, initializer
        self._cell_clip, self._num_proj, self._proj_clip = cell_clip, num_proj, proj_clip
        self._forget_bias, self._state_is_tuple = forget_bias, state_is_tuple

    @property
    def output_size(self) -> Any:
        return self._num_proj or self._num_units

    @property
    def state_size(self) -> Any:
        sizes = LSTMStateTuple(self._num_units, self.output_size)
        return sizes if self._state_is_tuple else sum(sizes)

    def build(self, input_shape: Any) -> None:
        units, start = self._num_units, self._initializer
        self._kernel, self._bias = self._add_weights(self._kernel_shape(input_shape, 4), start)
        self._peepholes = {
            gate: self.add_variable(f"w_{gate}_diag", [units], initializer=start)
            for gate in (self._peephole_order if self._use_peepholes else "")
        }
        if self._num_proj:
            dims = [units, self._num_proj]
            self._projection = self.add_variable("projection/kernel", dims, initializer=start)
        self.built = True

    def call(self, inputs: Any, state: Any) -> Any:
        c, h = self._parts_of(state)
        c, h = self._gated(affine([inputs, h], (self._kernel, self._bias)), c)
        if self._num_proj:
            h = _clipped(matmul(h, self._projection), self._proj_clip)
        return h, LSTMStateTuple(c, h) if self._state_is_tuple else concat([c, h], 1)

    def _parts_of(self, state: Any) -> Any:
        if not self._state_is_tuple:
            return split(state, [self._num_units, self.output_size], 1)
        if not nest.is_nested(state) and not hasattr(state, "__array_interface__"):
            raise advised(
                TypeError(f"An LSTM's state is a pair (c, h), found {state!r:.80}."),
                "Start from cell.zero_state(batch_size, tf.float32), or from LSTMStateTuple(c, h).",
            )
        return state

    def _gated(self, preactivations: Tensor, c: Any) -> list[Tensor]:
        """The new c and h."""
        plain = self._activation is tanh and not self._peepholes and self._cell_clip is None
        if plain and isinstance(self._forget_bias, int | float):
            with counted_as(LSTM_GATES):
                bias = float(self._forget_bias)
                return LSTMGates.apply_all(preactivations, c, forget_bias=bias)[:2]

        def opened(gate: str, x: Tensor, c: Any) -> Tensor:
            return sigmoid(x + self._peepholes[gate] * c if self._peepholes else x)

        i, j, f, o = split(preactivations, 4, 1)
        c = opened("f", f + self._forget_bias, c) * c + opened("i", i, c) * self._activation(j)
        c = _clipped(c, self._cell_clip)
        return [c, opened("o", o, c) * self._activation(c)]


class BasicLSTMCell(LSTMCell):
    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        state_is_tuple: bool = True,
        activation: Activation = None,
        reuse: Any = None,
        name: str | None = None,
        dtype: Any = None,
        *,
        trainable: bool = True,
    ) -> None:
        super().__init__(
            num_units,
            forget_bias=forget_bias,
            state_is_tuple=state_is_tuple,
            activation=activation,
            reuse=reuse,
            name=name,
            dtype=dtype,
            trainable=trainable,
        )


class LSTMBlockCell(LSTMCell):
    _peephole_order = "ifo"

    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        cell_clip: float | None = None,
        use_peephole: bool = False,
        dtype: Any = None,
        reuse: Any = None,
        name: str = "lstm_cell",
    ) -> None:
        clip = cell_clip if cell_clip is not None and cell_clip > 0 else None
        super().__init__(
            num_units,
            use_peephole,
            clip,
            forget_bias=forget_bias,
            reuse=reuse,
            name=name,
            dtype=dtype,
        )


class LayerNormBasicLSTMCell(LSTMCell):
    """Normalises each gate and the cell state, and may drop part of the candidate."""

    __call__ = RNNCell.__call__  # type: ignore[assignment]  # its name is never numbered

    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        input_size: Any = None,  # without effect in TensorFlow too
        activation: Activation = tanh,
        layer_norm: bool = True,
        norm_gain: float = 1.0,
        norm_shift: float = 0.0,
        dropout_keep_prob: Any = 1.0,
        dropout_prob_seed: int | None = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(num_units, forget_bias=forget_bias, activation=activation, reuse=reuse)
        self._norm_starts = {"gamma": norm_gain, "beta": norm_shift} if layer_norm else {}
        self._keep_prob, self._seed = dropout_keep_prob, dropout_prob_seed

    def build(self, input_shape: Any) -> None:
        units, dims = self._num_units, self._kernel_shape(input_shape, 4)
        self._kernel = self.add_variable("kernel", dims)
        if not self._norm_starts:  # a norm has a shift of its own
            self._bias = self.add_variable("bias", dims[1:])
        self._norms = {
            part: [
                self.add_variable(f"{part}/{key}", [units], None, initializers.Constant(start))
                for key, start in self._norm_starts.items()
            ]
            for part in (*_GATE_NAMES, "state")
        }
        self.built = True

    def _normalised(self, x: Tensor, part: str) -> Tensor:
        if not self._norm_starts:
            return x
        gain, shift = self._norms[part]
        x -= reduce_mean(x, 1, keepdims=True)
        return x * rsqrt(reduce_mean(square(x), 1, keepdims=True) + _NORM_EPSILON) * gain + shift

    def call(self, inputs: Any, state: Any) -> Any:
        c, h = self._parts_of(state)
        gates = matmul(concat([inputs, h], 1), self._kernel)
        parts = split(gates if self._norm_starts else bias_add(gates, self._bias), 4, 1)
        i, j, f, o = map(self._normalised, parts, _GATE_NAMES)
        candidate = dropout(self._activation(j), self._keep_prob, seed=self._seed)
        c = self._normalised(sigmoid(f + self._forget_bias) * c + sigmoid(i) * candidate, "state")
        h = sigmoid(o) * self._activation(c)
        return h, LSTMStateTuple(c, h)
