"""An LSTM's gate arithmetic as one op, with one op for its gradient.

The pre-activations hold the gates side by side: input, candidate, forget, output. numpy is slow
on such column slices, so the first pass gives each gate a contiguous array, and the last pass of
the gradient puts them back.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import memory, shapes
from labrun.engine.opdef import FLOAT, Gradients, Kernel, OpDef, Spec
from labrun.engine.ops.layout import or_zeros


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
        half, forget_bias = np.array(0.5, dtype), np.array(self.attrs["forget_bias"], dtype)

        def step(preactivations: Any, c: Any) -> tuple[Any, Any, Any]:
            saved = memory.empty((5, batch, units), dtype)
            gates, last_two = saved[:4], saved[2:4]
            i, j, f, o, squashed = saved
            gates[...] = preactivations.reshape(batch, 4, units).swapaxes(0, 1)
            f += forget_bias
            # sigmoid(x) = tanh(x / 2) / 2 + 1 / 2, so that one call serves all four gates.
            i *= half
            last_two *= half
            np.tanh(gates, gates)
            for sigmoids in (i, last_two):
                sigmoids *= half
                sigmoids += half
            new_c = f * c
            new_c += np.multiply(i, j, squashed)
            return new_c, o * np.tanh(new_c, squashed), saved

        return step

    def gradient(self, *grads: Any) -> Gradients:
        given = or_zeros(grads[:2], self.outputs[:2])
        return LSTMGatesGrad.apply_all(*given, self.inputs[1], self.outputs[2])


class LSTMGatesGrad(OpDef):
    signature = "new_c_grad, h_grad, c, saved"
    kinds = FLOAT
    fresh = True

    def infer(self) -> Sequence[Spec]:
        batch, units = shapes.with_rank(self.inputs[3].dims, 3, "the saved gates")[1:]
        return [(self.dtype, (batch, units and 4 * units)), (self.dtype, (batch, units))]

    def kernel(self) -> Kernel:
        (batch, units), dtype = self.shape(2), self.dtype.numpy

        def step(new_c_grad: Any, h_grad: Any, c: Any, saved: Any) -> tuple[Any, Any]:
            # A sigmoid's slope is s - s*s and a tanh's is 1 - t*t, so each gate's gradient is a
            # difference. Its two terms are built from shared products, and subtracted at once.
            i, j, f, o, squashed = saved
            first, second = memory.empty((2, 4, batch, units), dtype)
            total = h_grad * o
            np.multiply(total, squashed, first[3])
            total -= np.multiply(first[3], squashed, second[3])
            total += new_c_grad
            np.multiply(np.multiply(total, i, first[1]), j, first[0])
            c_grad = np.multiply(total, f, total)
            np.multiply(c_grad, c, first[2])
            np.multiply(first[0], saved[:2], second[:2])
            np.multiply(first[2:], saved[2:4], second[2:])
            first -= second
            grad = memory.empty((batch, 4 * units), dtype)
            grad.reshape(batch, 4, units)[...] = first.swapaxes(0, 1)
            return grad, c_grad

        return step
