"""The convolutions of tf.nn, all by way of the engine's channels-last 2-D ops."""

from __future__ import annotations

from typing import Any

import numpy as np

from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops import conv as ops
from labrun.engine.ops.gather import gather
from labrun.engine.ops.shape import either, expand_dims, squeeze
from labrun.tf._core.numbering import counted_as
from labrun.tf.nn._windows import channels_first, in_format, padding_name, per_axis, spatial_rank


def _attrs(
    strides: Any, padding: Any, dilations: Any, data_format: str | None, rank: int = 2
) -> dict[str, Any]:
    attrs: dict[str, Any] = {
        "strides": per_axis(strides, rank, "strides", data_format),
        "dilations": per_axis(dilations, rank, "dilations", data_format),
    }
    if not isinstance(padding, list | tuple):
        return attrs | {"padding": padding_name(padding)}
    if [len(pair) for pair in padding] != [2] * 4:
        raise ValueError(f"Expected four pairs of sizes as padding, found {padding}.")
    order = (0, 2, 3, 1) if channels_first(data_format) else range(4)
    margins = tuple(int(n) for axis in order for n in padding[axis])
    return attrs | {"padding": "EXPLICIT", "explicit_paddings": margins}


def dilation_nodes(rate: Any, padding: Any) -> int:
    """How many nodes TensorFlow has for a dilated convolution, which it does by reshuffling."""
    return 0 if rate is None or np.max(rate) == 1 else 11 + (padding == "SAME")


def conv2d(
    input: Any,
    filter: Any = None,
    strides: Any = None,
    padding: Any = None,
    use_cudnn_on_gpu: bool | None = True,  # concerns graphics cards only
    data_format: str | None = "NHWC",
    dilations: Any = 1,
    name: str | None = None,
    filters: Any = None,
) -> Tensor:
    kernel = either(filters, filter, "filters or filter")
    attrs = _attrs(strides, padding, dilations, data_format)
    return in_format(data_format, input, lambda x: ops.Conv2D.apply(x, kernel, name=name, **attrs))


def conv1d(
    value: Any = None,
    filters: Any = None,
    stride: Any = None,
    padding: Any = None,
    use_cudnn_on_gpu: bool | None = None,  # concerns graphics cards only
    data_format: str | None = None,
    name: str | None = None,
    input: Any = None,
    dilations: Any = None,
) -> Tensor:
    value = either(input, value, "input or value")
    attrs = _attrs(stride, padding, dilations, data_format, rank=1)
    with name_scope(name, "conv1d", [value, filters]) as scope:

        def convolve(x: Tensor) -> Tensor:
            image, kernel = expand_dims(x, 1), expand_dims(filters, 0)
            return squeeze(ops.Conv2D.apply(image, kernel, name=scope, **attrs), [1])

        return in_format(data_format, value, convolve)


def convolution(
    input: Any,
    filter: Any = None,
    padding: Any = None,
    strides: Any = None,
    dilation_rate: Any = None,
    name: str | None = None,
    data_format: str | None = None,
    filters: Any = None,
    dilations: Any = None,
) -> Tensor:
    rate = either(dilations, dilation_rate, "dilations or dilation_rate")
    with name_scope(name, "convolution", [input, filter, filters]) as scope:
        kernel = convert_to_tensor(either(filters, filter, "filters or filter"), name="filter")
        convolve = conv1d if spatial_rank(kernel, "a filter") == 1 else conv2d
        padding = padding.upper() if isinstance(padding, str) else padding
        with counted_as(1 + dilation_nodes(rate, padding)):
            return convolve(
                input, kernel, strides, padding, None, data_format, name=scope, dilations=rate
            )


def atrous_conv2d(
    value: Any, filters: Any, rate: int, padding: str, name: str | None = None
) -> Tensor:
    return convolution(value, filters, padding, dilation_rate=rate, name=name)


def conv2d_transpose(
    value: Any = None,
    filter: Any = None,
    output_shape: Any = None,
    strides: Any = None,
    padding: Any = "SAME",
    data_format: str | None = "NHWC",
    name: str | None = None,
    input: Any = None,
    filters: Any = None,
    dilations: Any = None,
) -> Tensor:
    value = either(input, value, "input or value")
    kernel = either(filters, filter, "filters or filter")
    attrs = _attrs(strides, padding, dilations, data_format)
    with name_scope(name, "conv2d_transpose", [value, kernel, output_shape]) as scope:
        sizes = gather(output_shape, [0, 2, 3, 1]) if channels_first(data_format) else output_shape
        return in_format(
            data_format,
            value,
            lambda x: ops.Conv2DBackpropInput.apply(sizes, kernel, x, name=scope, **attrs),
        )


def atrous_conv2d_transpose(
    value: Any, filters: Any, output_shape: Any, rate: int, padding: str, name: str | None = None
) -> Tensor:
    name = name or "atrous_conv2d_transpose"
    return conv2d_transpose(value, filters, output_shape, 1, padding, name=name, dilations=rate)


def depthwise_conv2d(
    input: Any,
    filter: Any,
    strides: Any,
    padding: Any,
    rate: Any = None,
    name: str | None = None,
    data_format: str | None = None,
    dilations: Any = None,
) -> Tensor:
    attrs = _attrs(strides, padding, either(dilations, rate, "dilations or rate"), data_format)
    with name_scope(name, "depthwise", [input, filter]) as scope:
        x, kernel = convert_to_tensor(input, name="tensor_in"), convert_to_tensor(filter)
        with counted_as(3):
            return in_format(
                data_format,
                x,
                lambda x: ops.DepthwiseConv2dNative.apply(x, kernel, name=scope, **attrs),
            )


def separable_conv2d(
    input: Any,
    depthwise_filter: Any,
    pointwise_filter: Any,
    strides: Any,
    padding: Any,
    rate: Any = None,
    name: str | None = None,
    data_format: str | None = None,
    dilations: Any = None,
) -> Tensor:
    with name_scope(name, "separable_conv2d", [input, depthwise_filter]) as scope:
        spread = depthwise_conv2d(
            input, depthwise_filter, strides, padding, rate, None, data_format, dilations
        )
        return conv2d(spread, pointwise_filter, 1, "VALID", data_format=data_format, name=scope)
