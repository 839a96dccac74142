"""Broadcasting, and the sum that undoes it. Each is the other's gradient."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import Gradients, Kernel, OpDef, Spec, constant_of
from labrun.engine.ops.shape import reshape, shape
from labrun.engine.ops.summing import summer
from labrun.engine.static import described_shape


class BroadcastTo(OpDef):
    signature = "input, shape:static"

    def infer(self) -> Sequence[Spec]:
        dims, wanted = self.inputs[0].dims, described_shape(self.inputs[1])
        grown = shapes.broadcast(dims, wanted)
        if not shapes.compatible(grown, wanted):
            raise ValueError(f"Cannot broadcast {shapes.show(dims)} to {shapes.show(wanted)}.")
        return [(self.dtype, shapes.merge(wanted, grown))]

    def kernel(self) -> Kernel:
        wanted = self.output_shape
        return lambda x: np.broadcast_to(x, wanted)

    def gradient(self, *grads: Any) -> Gradients:
        return [sum_like(grads[0], self.inputs[0])]

    def simplify(self) -> Sequence[Tensor] | None:
        x, dims = self.inputs[0], self.output.dims
        same_count = shapes.is_known(dims) and shapes.size(dims) == shapes.size(x.dims)
        return [reshape(x, dims)] if same_count else None


class SumToShape(OpDef):
    signature = "input, shape:static"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, described_shape(self.inputs[1]))]

    def kernel(self) -> Kernel:
        wide, narrow = self.shape(), self.output_shape
        padded = (1,) * (len(wide) - len(narrow)) + narrow
        axes = [axis for axis, n in enumerate(padded) if n != wide[axis]]
        return summer(wide, axes, narrow, self.dtype.numpy)

    def gradient(self, *grads: Any) -> Gradients:
        return [broadcast_to(grads[0], shape(self.inputs[0]))]

    def simplify(self) -> Sequence[Tensor] | None:
        x, dims = self.inputs[0], self.output.dims
        if not shapes.is_known(dims) or not shapes.is_known(x.dims):
            return None
        return [reshape(x, dims)] if shapes.size(dims) == shapes.size(x.dims) else None


def broadcast_to(input: Any, shape: Any, name: str | None = None) -> Tensor:
    return BroadcastTo.apply(input, shape, name=name)


def sum_like(grad: Any, operand: Tensor) -> Tensor:
    """Sum a gradient over the axes along which `operand` was broadcast."""
    grad = grad.as_tensor()
    if shapes.is_known(operand.dims) and grad.dims == operand.dims:
        return grad  # type: ignore[no-any-return]
    return SumToShape.apply(grad, shape(operand))


def before_broadcast(tensor: Tensor) -> Tensor:
    """In a plan, the smaller tensor that this one only repeats."""
    if isinstance(tensor.op.definition, BroadcastTo):
        return tensor.op.inputs[0]
    value = tensor.constant
    if value is not None and value.size > 1 and not any(value.strides):
        return constant_of(np.array(value.flat[0], value.dtype))
    return tensor
