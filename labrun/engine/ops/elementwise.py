"""What element-wise ops have in common. An op of these families is a few lines long."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import INEXACT, NUMBER, Gradients, Kernel, OpDef, Spec
from labrun.engine.ops.broadcast import before_broadcast, sum_like


class Elementwise(OpDef, family=True):
    function: ClassVar[Any]  # a ufunc, or a static method that takes `out=None` as they do
    predicate: ClassVar[bool] = False  # the result is bool
    elementwise = shape_blind = fresh = accepts_out = True

    def infer(self) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        for other in self.inputs[1:]:
            dims = shapes.broadcast(dims, other.dims)
        return [(dtypes.bool_ if self.predicate else self.dtype, dims)]

    def kernel(self) -> Kernel:
        return self.function  # type: ignore[no-any-return]


class Unary(Elementwise, family=True):
    signature = "x"
    kinds = INEXACT
    overwrites: ClassVar[tuple[int, ...]] = (0,)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor | None:
        """The gradient of `x`, where `y` is the output."""
        return super().gradient(grad)[0]  # type: ignore[no-any-return]

    def gradient(self, *grads: Any) -> Gradients:
        return [self.backward(grads[0], self.inputs[0], self.output)]

    @classmethod
    def public(cls) -> Callable[..., Tensor]:
        def function(x: Any, name: str | None = None) -> Tensor:
            return cls.apply(x, name=name)

        return function


class Binary(Elementwise, family=True):
    signature = "x, y"
    kinds = NUMBER
    overwrites: ClassVar[tuple[int, ...]] = (0, 1)
    on_scalars: ClassVar[Any] = None  # the Python operator, ten times quicker on numpy scalars
    neutral: ClassVar[tuple[int | None, int | None]] = (None, None)  # operands that do nothing

    def kernel(self) -> Kernel:
        return self.on_scalars if self.on_scalars and self.output.dims == () else self.function  # type: ignore[no-any-return]

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Sequence[Tensor | None]:
        """The gradients of `x` and `y`, in the shape of the output."""
        return super().gradient(grad)

    def gradient(self, *grads: Any) -> Gradients:
        partials = self.backward(grads[0], *self.inputs)
        pairs = zip(partials, self.inputs, strict=True)
        return [None if grad is None else sum_like(grad, x) for grad, x in pairs]

    def simplify(self) -> Sequence[Tensor] | None:
        dims = self.output.dims
        if not shapes.is_known(dims):
            return None
        for side in (0, 1):
            this, other = self.inputs[side], self.inputs[1 - side]
            small = before_broadcast(this)
            # x * 1 -> x
            if other.dims == dims and is_scalar(small, self.neutral[side]):
                return [other]
            # x * broadcast(y) -> x * y
            if small is not this and shapes.broadcast(small.dims, other.dims) == dims:
                return [self.apply(*((other, small) if side else (small, other)), **self.attrs)]
        return None

    @classmethod
    def public(cls) -> Callable[..., Tensor]:
        def function(x: Any, y: Any, name: str | None = None) -> Tensor:
            return cls.apply(x, y, name=name)

        return function


def has_nan(x: Any) -> bool:
    """In one quick pass: squares never cancel, so only a NaN makes their sum NaN."""
    total = np.vdot(x, x)
    return bool(total != total)


def bits(x: Any) -> Any:
    """The same memory, as integers."""
    return x.view(f"i{x.itemsize}")


def is_scalar(tensor: Tensor, number: float | None) -> bool:
    """In a plan, whether a tensor is the constant `number`."""
    value = tensor.constant
    return value is not None and value.size == 1 and bool(value.item() == number)
