"""Small functions of tf.nn that are a few ops each."""

from __future__ import annotations

from typing import Any

from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops import matmul as products
from labrun.engine.ops.activations import relu, sigmoid
from labrun.engine.ops.cast import to_float
from labrun.engine.ops.create import zeros
from labrun.engine.ops.layout import concat
from labrun.engine.ops.logic import equal
from labrun.engine.ops.reduce import reduce_mean
from labrun.tf._core.numbering import counted_as
from labrun.tf.nn._windows import in_format


def bias_add(
    value: Any, bias: Any, data_format: str | None = None, name: str | None = None
) -> Tensor:
    return in_format(data_format, value, lambda x: products.bias_add(x, bias, name=name))


def xw_plus_b(x: Any, weights: Any, biases: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "xw_plus_b", [x, weights, biases]) as scope:
        return bias_add(products.matmul(x, weights), biases, name=scope)


def relu_layer(x: Any, weights: Any, biases: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "relu_layer", [x, weights, biases]) as scope:
        return relu(bias_add(products.matmul(x, weights), biases), scope)


def crelu(features: Any, name: str | None = None, axis: int = -1) -> Tensor:
    with name_scope(name, "CRelu", [features]) as scope:
        x = convert_to_tensor(features, name="features")
        return relu(concat([x, -x], axis, scope))


def swish(features: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "swish", [features]):
        x = convert_to_tensor(features, name="features")
        with counted_as(4):
            return x * sigmoid(x)


def zero_fraction(value: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "zero_fraction", [value]):
        x = convert_to_tensor(value, name="value")
        with counted_as(26):
            fraction: Tensor = reduce_mean(to_float(equal(x, zeros([], x.dtype))), name="fraction")
            return fraction
