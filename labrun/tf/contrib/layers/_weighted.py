"""fully_connected and the convolutions: a layer of tf.layers, a normalizer, an activation."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from labrun.engine.graph import Tensor
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.activations import relu
from labrun.tf._core.initializers import Zeros
from labrun.tf.contrib.framework._arg_scope import add_arg_scope
from labrun.tf.contrib.layers._conventions import finished, layer_scope
from labrun.tf.contrib.layers._initializers import xavier_initializer
from labrun.tf.layers._affine import Dense
from labrun.tf.layers._base import Layer
from labrun.tf.layers._convolutional import Conv1D, Conv2D, Conv2DTranspose, SeparableConv2D
from labrun.tf.nn._windows import spatial_rank

_XAVIER = xavier_initializer()


def _apply(
    make: Callable[..., Layer],
    default_name: str,
    inputs: Any,
    activation_fn: Any = relu,
    normalizer_fn: Any = None,
    normalizer_params: dict[str, Any] | None = None,
    weights_initializer: Any = _XAVIER,
    weights_regularizer: Any = None,
    biases_initializer: Any = Zeros,
    biases_regularizer: Any = None,
    reuse: Any = None,
    variables_collections: Any = None,
    outputs_collections: Any = None,
    trainable: bool = True,
    scope: Any = None,
) -> Tensor:
    with layer_scope(scope, default_name, inputs, reuse, variables_collections) as entered:
        x = convert_to_tensor(inputs)
        layer = make(
            use_bias=normalizer_fn is None and biases_initializer is not None,
            kernel_initializer=weights_initializer,
            kernel_regularizer=weights_regularizer,
            bias_initializer=biases_initializer,
            bias_regularizer=biases_regularizer,
            trainable=trainable,
            name=entered.name,
            _scope=entered,
            _reuse=reuse,
        )
        y = layer(x)
        if normalizer_fn is not None:
            y = normalizer_fn(y, **normalizer_params or {})
        return finished(y, activation_fn, outputs_collections, entered)


@add_arg_scope
def fully_connected(inputs: Any, num_outputs: int, *args: Any, **options: Any) -> Tensor:
    make = functools.partial(Dense, num_outputs)
    return _apply(make, "fully_connected", inputs, *args, **options)


linear = functools.partial(fully_connected, activation_fn=None)


def _convolution(kind: type[Conv2D] | None, function_name: str) -> Callable[..., Tensor]:
    def convolution(
        inputs: Any,
        num_outputs: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: str = "SAME",
        data_format: str | None = None,
        rate: Any = 1,
        *args: Any,
        **options: Any,
    ) -> Tensor:
        x = convert_to_tensor(inputs)
        layer = kind or (Conv1D, Conv2D)[spatial_rank(x, "an input") - 1]
        window: Any = kernel_size, stride, padding, data_format, rate
        return _apply(functools.partial(layer, num_outputs, *window), "Conv", x, *args, **options)

    convolution.__name__ = function_name  # repeat and stack name their layers after it
    return add_arg_scope(convolution)


conv1d, conv2d = _convolution(Conv1D, "convolution1d"), _convolution(Conv2D, "convolution2d")
convolution = _convolution(None, "convolution")


@add_arg_scope
def conv2d_transpose(
    inputs: Any,
    num_outputs: int,
    kernel_size: Any,
    stride: Any = 1,
    padding: str = "SAME",
    data_format: str = "NHWC",
    *args: Any,
    **options: Any,
) -> Tensor:
    make = functools.partial(
        Conv2DTranspose, num_outputs, kernel_size, stride, padding, data_format
    )
    return _apply(make, "Conv2d_transpose", inputs, *args, **options)


@add_arg_scope
def separable_conv2d(
    inputs: Any,
    num_outputs: int | None,
    kernel_size: Any,
    depth_multiplier: int = 1,
    stride: Any = 1,
    padding: str = "SAME",
    data_format: str = "NHWC",
    rate: Any = 1,
    *args: Any,
    pointwise_initializer: Any = None,
    **options: Any,
) -> Tensor:
    """With num_outputs=None it is the depthwise convolution alone."""

    def make(kernel_initializer: Any, kernel_regularizer: Any, **rest: Any) -> Layer:
        return SeparableConv2D(
            num_outputs,
            *(kernel_size, stride, padding, data_format, rate, depth_multiplier),
            depthwise_initializer=kernel_initializer,
            pointwise_initializer=pointwise_initializer or kernel_initializer,
            depthwise_regularizer=kernel_regularizer,
            pointwise_regularizer=kernel_regularizer,
            **rest,
        )

    return _apply(make, "SeparableConv2d", inputs, *args, **options)
