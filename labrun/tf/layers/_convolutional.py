"""Convolutional and pooling layers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

from labrun.engine import shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor
from labrun.engine.ops.create import constant
from labrun.engine.ops.layout import stack
from labrun.engine.ops.pad import pad
from labrun.engine.ops.shape import shape
from labrun.engine.tensor_shape import as_dims
from labrun.tf._core.numbering import counted_as
from labrun.tf.layers._affine import Affine, known_size
from labrun.tf.layers._base import Layer
from labrun.tf.nn import _convolution, _pooling
from labrun.tf.nn._windows import channels_first, in_format, per_axis


def _spatial(sizes: Any, rank: int, what: str) -> tuple[int, ...]:
    if hasattr(sizes, "__len__") and len(sizes) != rank:
        raise ValueError(f"Expected one number or {rank} for {what}, found {sizes}.")
    return per_axis(sizes, rank, what)[3 - rank : 3]


def _padding(padding: str, *others: str) -> str:
    known = ("same", "valid", *others)
    if str(padding).lower() not in known:
        raise ValueError(f"Expected padding {' or '.join(map(repr, known))}, found {padding!r}.")
    return padding.lower()


def _check_rank(layer: Layer, input_shape: Any, rank: int) -> None:
    dims = as_dims(input_shape)
    if dims is None or len(dims) != rank + 2:
        axes = "[batch, height, width, channels]" if rank == 2 else "[batch, length, channels]"
        raise advised(
            ValueError(f"The layer '{layer.name}' takes {axes}, found {shapes.show(dims)}."),
            "Reshape the input first, as in tf.reshape(x, [-1, 28, 28, 1]).",
        )


class Conv2D(Affine):
    rank: ClassVar[int] = 2

    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str = "channels_last",
        dilation_rate: Any = 1,
        *args: Any,
        **options: Any,
    ) -> None:
        super().__init__(*args, **options)
        self.filters, self.data_format = int(filters), data_format
        self.padding = _padding(padding, *["causal"] * (self.rank == 1))
        self.kernel_size = _spatial(kernel_size, self.rank, "kernel_size")
        self.strides = _spatial(strides, self.rank, "strides")
        self.dilation_rate = _spatial(dilation_rate, self.rank, "dilation_rate")

    def build(self, input_shape: Any) -> None:
        _check_rank(self, input_shape, self.rank)
        axis = 1 if channels_first(self.data_format) else -1
        self._make_variables(known_size(self, input_shape, axis))
        self.built = True

    def call(self, inputs: Any) -> Tensor:
        return self._activated(
            in_format(self.data_format, inputs, lambda x: self._biased(self._convolve(x)))
        )

    def _make_variables(self, channels: int) -> None:
        self.kernel = self._make("kernel", *self.kernel_size, channels, self.filters)
        self._make_bias(self.filters)
        constant(self.dilation_rate, name="dilation_rate")  # unused, but a seed counts it

    def _convolve(self, x: Tensor) -> Tensor:
        convolve = _convolution.conv2d if self.rank == 2 else _convolution.conv1d
        padding = self.padding.upper()
        if padding == "CAUSAL":  # no step sees a later one
            before = self.dilation_rate[0] * (self.kernel_size[0] - 1)
            x, padding = pad(x, [[0, 0], [before, 0], [0, 0]]), "VALID"
        nodes = _convolution.dilation_nodes(self.dilation_rate, padding)
        with counted_as(nodes and nodes + 5 * (self.rank == 1)):
            return convolve(x, self.kernel, self.strides, padding, dilations=self.dilation_rate)


class Conv1D(Conv2D):
    rank = 1


class Conv2DTranspose(Conv2D):
    def __init__(
        self,
        filters: int,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str = "channels_last",
        *args: Any,
        **options: Any,
    ) -> None:
        super().__init__(filters, kernel_size, strides, padding, data_format, 1, *args, **options)

    def _make_variables(self, channels: int) -> None:
        self.kernel = self._make("kernel", *self.kernel_size, self.filters, channels)
        self._make_bias(self.filters)

    def _convolve(self, x: Tensor) -> Tensor:
        with counted_as(28 if self.padding == "valid" else 24):
            sizes = shape(x)
            grown = []
            for axis, window, stride in zip((1, 2), self.kernel_size, self.strides, strict=True):
                length = ((x.dims and x.dims[axis]) or sizes[axis]) * stride
                grown.append(
                    length + max(window - stride, 0) if self.padding == "valid" else length
                )
            result = stack([sizes[0], *grown, self.filters])
            padding = self.padding.upper()
            return _convolution.conv2d_transpose(x, self.kernel, result, self.strides, padding)


class SeparableConv2D(Conv2D):
    """With filters=None it is the depthwise convolution alone."""

    def __init__(
        self,
        filters: int | None,
        kernel_size: Any,
        strides: Any = 1,
        padding: str = "valid",
        data_format: str = "channels_last",
        dilation_rate: Any = 1,
        depth_multiplier: int = 1,
        activation: Any = None,
        use_bias: bool = True,
        **options: Any,
    ) -> None:
        roles = {
            f"{part}_kernel": tuple(
                options.pop(f"{part}_{setting}", None)
                for setting in ("initializer", "regularizer", "constraint")
            )
            for part in ("depthwise", "pointwise")
        }
        window = kernel_size, strides, padding, data_format, dilation_rate
        super().__init__(filters or 0, *window, activation, use_bias, **options)
        self._roles |= roles
        self.depth_multiplier = int(depth_multiplier)

    def _make_variables(self, channels: int) -> None:
        spread = self.depth_multiplier
        self.depthwise_kernel = self._make("depthwise_kernel", *self.kernel_size, channels, spread)
        if self.filters:
            sizes = 1, 1, channels * spread, self.filters
            self.pointwise_kernel = self._make("pointwise_kernel", *sizes)
        self._make_bias(self.filters or channels * spread)

    def _convolve(self, x: Tensor) -> Tensor:
        window = self.strides, self.padding.upper(), self.dilation_rate
        if not self.filters:
            return _convolution.depthwise_conv2d(x, self.depthwise_kernel, *window)
        return _convolution.separable_conv2d(
            x, self.depthwise_kernel, self.pointwise_kernel, *window
        )


class Pooling(Layer):
    rank: ClassVar[int]
    function: ClassVar[Callable[..., Tensor]]

    def __init__(
        self,
        pool_size: Any,
        strides: Any,
        padding: str = "valid",
        data_format: str = "channels_last",
        name: str | None = None,
        **layer: Any,
    ) -> None:
        if strides is None:
            raise ValueError("A pooling layer needs strides.")
        super().__init__(name=name, **layer)
        self.pool_size = _spatial(pool_size, self.rank, "pool_size")
        self.strides = _spatial(strides, self.rank, "strides")
        self.padding, self.data_format = _padding(padding), data_format

    def build(self, input_shape: Any) -> None:
        _check_rank(self, input_shape, self.rank)

    def call(self, inputs: Any) -> Tensor:
        padding = self.padding.upper()
        return type(self).function(inputs, self.pool_size, self.strides, padding, self.data_format)


class MaxPooling1D(Pooling):
    rank, function = 1, _pooling.max_pool1d


class MaxPooling2D(Pooling):
    rank, function = 2, _pooling.max_pool


class AveragePooling1D(Pooling):
    rank, function = 1, _pooling.avg_pool1d


class AveragePooling2D(Pooling):
    rank, function = 2, _pooling.avg_pool
