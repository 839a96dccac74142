"""The common functions of one variable: exponentials, roots, waves and rounding."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine.graph import Tensor
from labrun.engine.opdef import FLOAT, INEXACT, REAL, SIGNED, Kernel
from labrun.engine.ops.create import zeros_like
from labrun.engine.ops.elementwise import Binary, Unary, has_nan


class MulNoNan(Binary):
    """x * y, but 0 where y is 0, even if x is infinite or NaN."""

    kinds, overwrites = INEXACT, (0,)

    @staticmethod
    def function(x: Any, y: Any, out: Any = None) -> Any:
        product = np.multiply(x, y, out=out)
        return np.positive(np.where(y == 0, 0, product), out=out) if has_nan(product) else product

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Sequence[Tensor]:
        return MulNoNan.apply(grad, y), MulNoNan.apply(x, grad)


def multiply_no_nan(x: Any, y: Any, name: str | None = None) -> Tensor:
    return MulNoNan.apply(x, y, name=name or "multiply_no_nan")


class Exp(Unary):
    function = np.exp

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad * y


class Log(Unary):
    function = np.log

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad / x


class Log1p(Unary):
    function = np.log1p

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad / (x + 1)


class Sqrt(Unary):
    function = np.sqrt

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return MulNoNan.apply(0.5 / y, grad)


class Rsqrt(Unary):
    @staticmethod
    def function(x: Any, out: Any = None) -> Any:
        return np.divide(1, np.sqrt(x, out=out), out=out)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return MulNoNan.apply(-0.5 * (y * y * y), grad)


class Reciprocal(Unary):
    function = np.reciprocal

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return MulNoNan.apply(-y * y, grad)


class Sin(Unary):
    function = np.sin

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad * cos(x)


class Cos(Unary):
    function = np.cos

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return -grad * sin(x)


class Sign(Unary):
    function, kinds = np.sign, SIGNED

    def kernel(self) -> Kernel:
        if not self.dtype.is_floating:
            return np.sign
        dtype = self.dtype.numpy
        return lambda x, out=None: np.subtract(x > 0, x < 0, out=out, dtype=dtype)  # NaN gives 0

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return zeros_like(x)


class Floor(Unary):
    function, kinds, differentiable = np.floor, FLOAT, False


class Ceil(Unary):
    function, kinds, differentiable = np.ceil, FLOAT, False


class Round(Unary):
    kinds, differentiable = REAL, False

    def kernel(self) -> Kernel:
        # Adding zero turns -0 into the 0 that TensorFlow gives.
        return lambda x, out=None: np.add(np.round(x), 0, out=out)


exp, log, log1p = Exp.public(), Log.public(), Log1p.public()
sqrt, rsqrt, reciprocal = Sqrt.public(), Rsqrt.public(), Reciprocal.public()
sin, cos, sign = Sin.public(), Cos.public(), Sign.public()
floor, ceil, round = Floor.public(), Ceil.public(), Round.public()
