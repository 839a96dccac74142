"""Activation functions. The most used have a kernel for their gradient too."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from labrun.engine import shapes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import FLOAT, REAL, Kernel, convert_to_tensor
from labrun.engine.ops.cast import to_float
from labrun.engine.ops.elementwise import Binary, Unary
from labrun.engine.ops.logic import choose, only_where, where_v2

_SELU_SCALE, _SELU_DEPTH = 1.0507009873554805, 1.7580993408473768


class Activation(Unary, family=True):
    signature = "features"
    kinds = FLOAT

    @classmethod
    def public(cls) -> Callable[..., Tensor]:
        def function(features: Any, name: str | None = None) -> Tensor:
            return cls.apply(features, name=name)

        return function


class Relu(Activation):
    kinds = REAL

    def kernel(self) -> Kernel:
        zero = np.zeros((), self.dtype.numpy)
        if not self.dtype.is_floating or (shapes.size(self.output.dims) or 0) < 2048:
            return lambda x, out=None: np.maximum(x, zero, out=out)
        # With constant bounds, clip is three times as quick as maximum.
        infinity = np.array(np.inf, zero.dtype)
        return lambda x, out=None: x.clip(zero, infinity, out)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return ReluGrad.apply(grad, y)


class ReluGrad(Binary):
    @staticmethod
    def function(grad: Any, y: Any, out: Any = None) -> Any:
        return np.multiply(grad, y > 0, out=out)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Sequence[Tensor | None]:
        return self.apply(grad, y, **self.attrs), None


class Relu6(Activation):
    kinds = REAL

    @staticmethod
    def function(x: Any, out: Any = None) -> Any:
        return np.minimum(np.maximum(x, 0, out=out), 6, out=out)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return only_where((y > 0) & (y < 6), grad)


class LeakyRelu(Activation):
    def kernel(self) -> Kernel:
        alpha = self.attrs.get("alpha", 0.2)
        if alpha == 0:  # infinity times zero would be chosen over infinity
            return lambda x, out=None: np.positive(np.where(x > 0, x, x * 0), out=out)
        pick = np.maximum if alpha <= 1 else np.minimum
        return lambda x, out=None: pick(x, x * alpha, out=out)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return LeakyReluGrad.apply(grad, x, **self.attrs)


class LeakyReluGrad(ReluGrad):
    def kernel(self) -> Kernel:
        alpha = np.array(self.attrs.get("alpha", 0.2), self.dtype.numpy)
        one = np.ones_like(alpha)
        return lambda grad, x, out=None: np.multiply(grad, choose(x > 0, one, alpha), out=out)


class Elu(Activation):
    @staticmethod
    def function(x: Any, out: Any = None) -> Any:
        return np.maximum(x, np.expm1(np.minimum(x, 0)), out=out)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return where_v2(y < 0, grad * (y + 1), grad)


class Selu(Activation):
    @staticmethod
    def function(x: Any, out: Any = None) -> Any:
        below = _SELU_DEPTH * np.expm1(np.minimum(x, 0))
        return np.add(_SELU_SCALE * np.maximum(x, 0), below, out=out)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad * where_v2(y < 0, y + _SELU_DEPTH, _SELU_SCALE)


class Softplus(Activation):
    @staticmethod
    def function(x: Any, out: Any = None) -> Any:
        return np.add(np.log1p(np.exp(-np.abs(x))), np.maximum(x, 0), out=out)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad * sigmoid(x)


class Softsign(Activation):
    @staticmethod
    def function(x: Any, out: Any = None) -> Any:
        return np.divide(x, np.abs(x) + 1, out=out)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad / (abs(x) + 1) ** 2


class Sigmoid(Unary):
    def kernel(self) -> Kernel:
        one = np.ones((), self.dtype.numpy)

        # Through exp, not tanh, whose small results would lose their digits before a log.
        def logistic(x: Any, out: Any = None) -> Any:
            return np.divide(one, np.add(np.exp(np.negative(x, out), out), one, out), out)

        return logistic

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad * y * (1 - y)


class Tanh(Unary):
    function = np.tanh

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad * (1 - y * y)


relu, relu6, elu, selu = Relu.public(), Relu6.public(), Elu.public(), Selu.public()
softplus, softsign = Softplus.public(), Softsign.public()
sigmoid, tanh = Sigmoid.public(), Tanh.public()


def leaky_relu(features: Any, alpha: Any = 0.2, name: str | None = None) -> Tensor:
    with name_scope(name, "LeakyRelu", [features, alpha]) as scope:
        x = convert_to_tensor(features, name="features")
        x = to_float(x) if x.dtype.is_integer else x
        if hasattr(alpha, "graph"):
            return where_v2(x > 0, x, x * alpha, scope)
        return LeakyRelu.apply(x, name=scope, alpha=float(alpha))
