"""An LSTM's gate arithmetic as one op, with one op for its gradient.

The pre-activations hold the gates side by side: input, candidate, forget, output. numpy is slow
on such column slices, so the first pass gives each gate a contiguous array, laid out by example
or by unit.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import memory, parallel, shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import FLOAT, Gradients, Kernel, OpDef, Spec
from labrun.engine.ops.arithmetic import AddV2
from labrun.engine.ops.layout import or_zeros
from labrun.engine.values import Array

_PIECE = 1 << 16  # elements of one gate


def _planes(count: int, batch: int, units: int, dtype: np.dtype[Any]) -> Array:
    """Room for some [batch, units] arrays."""
    return memory.ordered((count, batch, units), dtype, (0, *(1 + a for a in _order(batch, units))))


def _order(batch: int, units: int) -> tuple[int, int]:
    """By unit where the products around the gates are quicker so; they keep that layout."""
    return (1, 0) if 16 <= batch < 2 * units and batch * units >= 4096 else (0, 1)


class LSTMGates(OpDef):
    """Gives the new c, the new h, and five saved activations: the gates' and tanh(new c)."""

    signature = "preactivations, c"
    kinds = FLOAT
    fresh = True

    def infer(self) -> Sequence[Spec]:
        batch, width = shapes.with_rank(self.inputs[0].dims, 2, "the gates")
        units = None if width is None else width // 4
        if (width or 0) % 4 or not shapes.compatible(self.inputs[1].dims, (batch, units)):
            raise ValueError(
                f"Gates of shape {shapes.show((batch, width))} do not fit a cell state of shape "
                f"{shapes.show(self.inputs[1].dims)}."
            )
        dims = shapes.merge(self.inputs[1].dims, (batch, units)) or ()
        return [(self.dtype, dims), (self.dtype, dims), (self.dtype, (5, *dims))]

    def kernel(self) -> Kernel:
        (batch, units), dtype = self.output_shape, self.dtype.numpy
        half, parts = np.array(0.5, dtype), parallel.pieces(batch, units, _PIECE)
        in_loop = self.op.source.frame is not None
        offsets = np.array([0, 0, self.attrs["forget_bias"], 0], dtype).reshape(4, 1, 1)

        @functools.lru_cache(1)
        def shift_for(bias: bytes) -> Array:
            """Written out for the whole batch, once for a loop's steps: broadcasting is slow."""
            shift = _planes(4, batch, units, dtype)
            shift[...] = np.frombuffer(bias, dtype).reshape(4, 1, units) + offsets
            return shift

        def activate(shift: Any, given: Any, saved: Any, new_c: Any, h: Any, c: Any) -> None:
            i, j, f, o, squashed = saved
            gates, last_two = np.add(given, shift, saved[:4]), saved[2:4]
            # sigmoid(x) = tanh(x / 2) / 2 + 1 / 2, so that one call serves all four gates.
            i *= half
            last_two *= half
            np.tanh(gates, gates)
            for sigmoids in (i, last_two):
                sigmoids *= half
                sigmoids += half
            np.multiply(f, c, new_c)
            new_c += np.multiply(i, j, squashed)
            np.multiply(o, np.tanh(new_c, squashed), h)

        def step(preactivations: Any, c: Any, bias: Any = None) -> tuple[Any, Any, Any]:
            given = preactivations.reshape(batch, 4, units).swapaxes(0, 1)
            if bias is None:
                shift = np.broadcast_to(offsets, given.shape)
            elif in_loop:
                shift = shift_for(bias.tobytes())
            else:
                shift = np.broadcast_to(bias.reshape(4, 1, units) + offsets, given.shape)
            saved = _planes(5, batch, units, dtype)
            new_c, h = np.empty_like(saved[0]), np.empty_like(saved[0])
            parallel.by_rows(activate, parts, shift, given, saved, new_c, h, c)
            return new_c, h, saved

        return step

    def simplify(self) -> Sequence[Tensor] | None:
        # gates(x + bias) -> the first pass adds the bias
        source = self.inputs[0].op
        if (
            len(self.inputs) == 2
            and isinstance(source.definition, AddV2)
            and source.inputs[1].dims == (self.inputs[0].dims or ())[1:]
            and source.inputs[0].dims == self.inputs[0].dims
        ):
            return BiasedLSTMGates.apply_all(
                source.inputs[0], self.inputs[1], source.inputs[1], **self.attrs
            )
        return None

    def gradient(self, *grads: Any) -> Gradients:
        given = or_zeros(grads[:2], self.outputs[:2])
        return LSTMGatesGrad.apply_all(*given, self.inputs[1], self.outputs[2])


class BiasedLSTMGates(LSTMGates, family=True):
    signature = "preactivations, c, bias"


class LSTMGatesGrad(OpDef):
    signature = "new_c_grad, h_grad, c, saved"
    kinds = FLOAT
    fresh = True

    def infer(self) -> Sequence[Spec]:
        batch, units = shapes.with_rank(self.inputs[3].dims, 3, "the saved gates")[1:]
        return [(self.dtype, (batch, units and 4 * units)), (self.dtype, (batch, units))]

    def kernel(self) -> Kernel:
        (batch, units), dtype = self.shape(2), self.dtype.numpy
        parts = parallel.pieces(batch, units, _PIECE)

        def slopes(saved: Any, out: Any, total: Any, new_c_grad: Any, h_grad: Any, c: Any) -> None:
            # A sigmoid's slope is s - s*s and a tanh's is 1 - t*t, so each gate's gradient is a
            # difference. Its two terms are built from shared products, and subtracted at once.
            i, j, f, o, squashed = saved
            second = _planes(4, len(i), units, dtype)
            first = out if out[0].flags.forc else _planes(4, len(i), units, dtype)
            np.multiply(h_grad, o, total)
            np.multiply(total, squashed, first[3])
            total -= np.multiply(first[3], squashed, second[3])
            total += new_c_grad
            np.multiply(np.multiply(total, i, first[1]), j, first[0])
            total *= f
            np.multiply(total, c, first[2])
            np.multiply(first[0], saved[:2], second[:2])
            np.multiply(first[2:], saved[2:4], second[2:])
            np.subtract(first, second, out)

        def step(new_c_grad: Any, h_grad: Any, c: Any, saved: Any) -> tuple[Any, Any]:
            c_grad = np.empty_like(saved[0])
            grad = memory.ordered((batch, 4 * units), dtype, _order(batch, units))
            gates = grad.reshape(batch, 4, units).swapaxes(0, 1)
            parallel.by_rows(slopes, parts, saved, gates, c_grad, new_c_grad, h_grad, c)
            return grad, c_grad

        return step
