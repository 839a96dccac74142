"""Layers that multiply by a kernel, add a bias and activate. Dense is the plainest."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from labrun.engine import shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.matmul import bias_add, matmul
from labrun.engine.tensor_shape import as_dims
from labrun.tf._core.initializers import Zeros
from labrun.tf._core.variables import Variable
from labrun.tf._maths.products import tensordot
from labrun.tf.layers._base import Layer, by_name


def known_size(layer: Layer, input_shape: Any, axis: int) -> int:
    """The size of the input's axis that a layer's variables must fit."""
    dims = as_dims(input_shape)
    size = dims[shapes.axis_index(axis, len(dims))] if dims else None
    if size is None:
        raise advised(
            ValueError(
                f"The layer '{layer.name}' needs the size of its input's axis {axis}, found "
                f"shape {shapes.show(dims)}."
            ),
            "Only the batch size may be None. Give the placeholder a shape, or use tf.reshape.",
        )
    return size


class Affine(Layer):
    def __init__(
        self,
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = None,
        bias_initializer: Any = Zeros,
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        trainable: bool = True,
        name: str | None = None,
        **layer: Any,
    ) -> None:
        super().__init__(trainable, name, activity_regularizer=activity_regularizer, **layer)
        self.activation: Callable[[Tensor], Tensor] | None = by_name(activation, "activation")
        self.use_bias = use_bias
        self.bias: Variable | None = None
        self._roles = {
            "kernel": (kernel_initializer, kernel_regularizer, kernel_constraint),
            "bias": (bias_initializer, bias_regularizer, bias_constraint),
        }

    def _make(self, role: str, *sizes: int) -> Variable:
        initializer, regularizer, constraint = self._roles[role]
        return self.add_variable(role, sizes, None, initializer, regularizer, True, constraint)

    def _make_bias(self, size: int) -> None:
        self.bias = self._make("bias", size) if self.use_bias else None

    def _biased(self, x: Tensor) -> Tensor:
        return x if self.bias is None else bias_add(x, self.bias)

    def _activated(self, x: Tensor) -> Tensor:
        return x if self.activation is None else self.activation(x)


class Dense(Affine):
    def __init__(self, units: int, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.units = int(units)

    def build(self, input_shape: Any) -> None:
        dims = as_dims(input_shape)
        if dims is not None and len(dims) < 2:
            raise advised(
                ValueError(f"A dense layer takes rows of features, found {shapes.show(dims)}."),
                "For one feature a row, use tf.reshape(x, [-1, 1]).",
            )
        self.kernel = self._make("kernel", known_size(self, input_shape, -1), self.units)
        self._make_bias(self.units)
        self.built = True

    def call(self, inputs: Any) -> Tensor:
        x = convert_to_tensor(inputs)
        product = matmul(x, self.kernel) if len(x.dims or ()) == 2 else tensordot(x, self.kernel, 1)
        return self._activated(self._biased(product))
