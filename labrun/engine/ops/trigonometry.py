"""The less common functions of one variable: inverse and hyperbolic ones."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine.graph import Tensor
from labrun.engine.opdef import FLOAT
from labrun.engine.ops.elementwise import Binary, Unary
from labrun.engine.ops.functions import exp, sqrt


class Tan(Unary):
    function = np.tan

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad * (1 + y * y)


class Asin(Unary):
    function = np.arcsin

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad / sqrt(1 - x * x)


class Acos(Unary):
    function = np.arccos

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return -grad / sqrt(1 - x * x)


class Atan(Unary):
    function = np.arctan

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad / (1 + x * x)


class Atan2(Binary):
    signature = "y, x"
    function, kinds = np.arctan2, FLOAT

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Sequence[Tensor]:
        scaled = grad / (x * x + y * y)
        return y * scaled, -x * scaled


def atan2(y: Any, x: Any, name: str | None = None) -> Tensor:
    return Atan2.apply(y, x, name=name)


class Sinh(Unary):
    function = np.sinh

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad * cosh(x)


class Cosh(Unary):
    function = np.cosh

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad * sinh(x)


class Asinh(Unary):
    function = np.arcsinh

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad / cosh(y)


class Acosh(Unary):
    function = np.arccosh

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad / sinh(y)


class Atanh(Unary):
    function = np.arctanh

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad / (1 - x * x)


class Expm1(Unary):
    function = np.expm1

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad * exp(x)


class Rint(Unary):
    function, kinds, differentiable = np.rint, FLOAT, False


tan, asin, acos, atan = Tan.public(), Asin.public(), Acos.public(), Atan.public()
sinh, cosh, expm1, rint = Sinh.public(), Cosh.public(), Expm1.public(), Rint.public()
asinh, acosh, atanh = Asinh.public(), Acosh.public(), Atanh.public()
