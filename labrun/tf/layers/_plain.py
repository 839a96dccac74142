"""Layers without variables: dropout and flattening."""

from __future__ import annotations

from typing import Any

from labrun.engine import shapes
from labrun.engine.graph import Tensor
from labrun.engine.node import Operand
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.shape import identity, reshape, shape
from labrun.tf._core.numbering import counted_as, skip_nodes
from labrun.tf.layers._base import Layer
from labrun.tf.layers._training import by_mode, mode_of
from labrun.tf.nn._dropout import dropout
from labrun.tf.nn._windows import channels_last


class Dropout(Layer):
    def __init__(
        self,
        rate: Any = 0.5,
        noise_shape: Any = None,
        seed: int | None = None,
        name: str | None = None,
        **layer: Any,
    ) -> None:
        super().__init__(name=name, **layer)
        self.rate, self.noise_shape, self.seed = rate, noise_shape, seed

    def call(self, inputs: Any, training: Any = False) -> Tensor:
        x, mode = convert_to_tensor(inputs), mode_of(training)
        if isinstance(mode, bool):
            return self._dropped(x) if mode else identity(x)
        # TensorFlow's cond starts with four nodes, and has a Switch where a branch first uses a
        # tensor from outside. The input's comes before the random op if its shape is measured.
        idle = not isinstance(self.rate, Operand) and self.rate == 0
        shaped = self.noise_shape is not None
        with counted_as(8 if idle else 24 + shaped):
            skip_nodes(4 + shaped + (not shapes.is_known(x.dims)))
            return by_mode(mode, lambda: [self._dropped(x)], lambda: [x])[0]

    def _dropped(self, x: Tensor) -> Tensor:
        return dropout(x, None, self.noise_shape, self.seed, rate=self.rate)


class Flatten(Layer):
    def __init__(self, data_format: str | None = None, **layer: Any) -> None:
        super().__init__(**layer)
        self.data_format = data_format

    def call(self, inputs: Any) -> Tensor:
        x = channels_last(convert_to_tensor(inputs), self.data_format)
        if x.dims == ():
            raise ValueError("Cannot flatten a scalar: the first axis must be the batch.")
        rows = x.dims[0] if x.dims else None
        result = reshape(x, (rows or shape(x)[0], -1))
        result.set_shape((rows, shapes.size(x.dims and x.dims[1:])))
        return result
