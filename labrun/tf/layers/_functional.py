"""Each layer as a function, which makes the layer and calls it once."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from labrun.engine.graph import Tensor
from labrun.tf.layers import _convolutional
from labrun.tf.layers._affine import Dense
from labrun.tf.layers._base import Layer
from labrun.tf.layers._batch_norm import BatchNormalization
from labrun.tf.layers._plain import Dropout, Flatten


def _with_variables(kind: Callable[..., Layer]) -> Callable[..., Tensor]:
    """A given name is the scope of the variables as it is, so that they can be shared."""

    def function(
        inputs: Any, *args: Any, name: Any = None, reuse: Any = None, **options: Any
    ) -> Any:
        return kind(*args, name=name, _scope=name, _reuse=reuse, **options)(inputs)

    return function


def _without_variables(kind: Callable[..., Layer]) -> Callable[..., Tensor]:
    return lambda inputs, *args, **options: kind(*args, **options)(inputs)


dense = _with_variables(Dense)
conv1d, conv2d = _with_variables(_convolutional.Conv1D), _with_variables(_convolutional.Conv2D)
conv2d_transpose = _with_variables(_convolutional.Conv2DTranspose)
separable_conv2d = _with_variables(_convolutional.SeparableConv2D)
max_pooling1d = _without_variables(_convolutional.MaxPooling1D)
max_pooling2d = _without_variables(_convolutional.MaxPooling2D)
average_pooling1d = _without_variables(_convolutional.AveragePooling1D)
average_pooling2d = _without_variables(_convolutional.AveragePooling2D)


def batch_normalization(
    inputs: Any,
    *args: Any,
    training: Any = False,
    name: Any = None,
    reuse: Any = None,
    **options: Any,
) -> Any:
    layer = BatchNormalization(*args, name=name, _scope=name, _reuse=reuse, **options)
    return layer(inputs, training=training)


def dropout(
    inputs: Any,
    rate: Any = 0.5,
    noise_shape: Any = None,
    seed: int | None = None,
    training: Any = False,
    name: str | None = None,
) -> Any:
    return Dropout(rate, noise_shape, seed, name)(inputs, training=training)


def flatten(inputs: Any, name: str | None = None, data_format: str = "channels_last") -> Any:
    return Flatten(data_format, name=name)(inputs)
