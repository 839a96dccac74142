"""Two-dimensional convolution. It and its two gradients are each other's gradients."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from labrun.engine import memory, shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import FLOAT, Gradients, Kernel, OpDef, Spec
from labrun.engine.ops.pool import MaxPool, Unpool
from labrun.engine.ops.pooled_conv import PooledConv2D, PooledFilterGradient
from labrun.engine.ops.shape import shape
from labrun.engine.ops.spectral import Spectral
from labrun.engine.ops.unfolding import Unfolding
from labrun.engine.ops.windows import Windows, image_dims, result_sizes
from labrun.engine.shapes import Dims
from labrun.engine.static import described_shape

_LARGE = 1 << 18  # elements; so many do not stay in a core's own cache


class Convolution(OpDef, family=True):
    """The three ops of a kind of convolution know the same two shapes."""

    kinds = FLOAT
    fresh = True
    depthwise: ClassVar[bool] = False

    def sides(self) -> tuple[Any, Any]:
        """The shapes of the images and of the filters."""
        return self.inputs[0].dims, self.inputs[1].dims

    def result_dims(self) -> Dims:
        images, filters = self.sides()
        images = image_dims(images)
        filters = shapes.with_rank(filters, 4, "a filter [height, width, in, out]")
        if not shapes.compatible(images[3:], filters[2:3]):
            raise ValueError(
                f"Images of shape {shapes.show(images)} have {images[3]} channels, but the filter "
                f"of shape {shapes.show(filters)} takes {filters[2]}."
            )
        channels = filters[3]
        if self.depthwise:
            channels = shapes.size((images[3] or filters[2], channels))
        return (images[0], *result_sizes(self.attrs, images, filters[:2]), channels)

    def check_gradient_fits(self) -> None:
        expected, found = self.result_dims(), self.inputs[2].dims
        if not shapes.compatible(expected, found):
            raise ValueError(
                f"With this filter, stride and padding, images of shape "
                f"{shapes.show(self.sides()[0])} correspond to {shapes.show(expected)}, "
                f"not to {shapes.show(found)}."
            )

    def windows(self) -> Windows:
        images, filters = self.sides()
        return Windows(self.attrs, images, filters[:2])

    def unfolding(self, joined: bool = True) -> Unfolding:
        return Unfolding(self.windows(), self.sides()[1][3], joined)

    def is_large(self, convolved: Tensor) -> bool:
        known = all(map(shapes.is_known, self.sides()))
        return known and (shapes.size(convolved.dims) or 0) >= _LARGE

    def spectral(self) -> Spectral | None:
        if self.depthwise or not all(map(shapes.is_known, self.sides())):
            return None
        return Spectral.if_cheaper(self.windows(), self.sides()[1][3], self.output.dtype)

    def convolve(self, images: Tensor, filters: Tensor) -> Tensor:
        kind = DepthwiseConv2dNative if self.depthwise else Conv2D
        return kind.apply(images, filters, **self.attrs)

    def of_images(self, images: Tensor, filters: Tensor, grad: Tensor) -> Tensor:
        kind = DepthwiseConv2dNativeBackpropInput if self.depthwise else Conv2DBackpropInput
        return kind.apply(shape(images), filters, grad, **self.attrs)

    def of_filters(self, images: Tensor, filters: Tensor, grad: Tensor) -> Tensor:
        kind = DepthwiseConv2dNativeBackpropFilter if self.depthwise else Conv2DBackpropFilter
        return kind.apply(images, shape(filters), grad, **self.attrs)


class Conv2D(Convolution):
    signature = "input, filter"

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, self.result_dims())]

    def kernel(self) -> Kernel:
        return self.unfolding().convolve

    def gradient(self, *grads: Any) -> Gradients:
        images, filters = self.inputs
        return [self.of_images(images, filters, *grads), self.of_filters(images, filters, *grads)]

    def simplify_consumer(self, consumer: OpDef) -> Sequence[Tensor] | None:
        if type(consumer) is not MaxPool or self.depthwise or not self.is_large(self.output):
            return None
        return PooledConv2D.apply_all(self.output, *self.inputs, **consumer.attrs)[:1]


class Conv2DBackpropInput(Convolution):
    """Also known as the transposed convolution."""

    signature = "input_sizes:static, filter, out_backprop"

    def sides(self) -> tuple[Any, Any]:
        return described_shape(self.inputs[0]), self.inputs[1].dims

    def infer(self) -> Sequence[Spec]:
        # A transposed convolution's shapes are checked when it runs, as TensorFlow's are.
        if self.is_planned:
            self.check_gradient_fits()
        return [(self.inputs[1].dtype, image_dims(self.sides()[0]))]

    def kernel(self) -> Kernel:
        return self.unfolding().input_gradient

    def gradient(self, *grads: Any) -> Gradients:
        _, filters, grad = self.inputs
        return [None, self.of_filters(grads[0], filters, grad), self.convolve(grads[0], filters)]

    def simplify(self) -> Sequence[Tensor] | None:
        spectral = self.spectral()
        return [spectral.input_gradient(*self.inputs[1:])] if spectral else None


class Conv2DBackpropFilter(Convolution):
    signature = "input, filter_sizes:static, out_backprop"

    def sides(self) -> tuple[Any, Any]:
        return self.inputs[0].dims, described_shape(self.inputs[1])

    def infer(self) -> Sequence[Spec]:
        self.check_gradient_fits()
        return [(self.dtype, self.sides()[1])]

    def kernel(self) -> Kernel:
        return self.unfolding().filter_gradient

    def gradient(self, *grads: Any) -> Gradients:
        images, _, grad = self.inputs
        return [self.of_images(images, grads[0], grad), None, self.convolve(images, grads[0])]

    def simplify(self) -> Sequence[Tensor] | None:
        (images, _, grad), spectral = self.inputs, self.spectral()
        if spectral:
            return [spectral.filter_gradient(images, grad)]
        # Only a first layer has thin images, and it seldom needs `grad` for anything else.
        is_pooled = isinstance(grad.op.definition, Unpool) and not self.depthwise
        if is_pooled and self.is_large(grad) and self.unfolding().thin:
            pooled = grad.op.inputs[2:]
            return [PooledFilterGradient.apply(images, grad, *pooled, convolution=self)]
        return None


# Depthwise: each channel has filters of its own, so there is no product of matrices to make.


class DepthwiseConv2dNative(Conv2D):
    depthwise = True

    def kernel(self) -> Kernel:
        windows, result = self.windows(), self.output_shape

        def convolve(images: Any, filters: Any) -> Any:
            padded = windows.pad(images)
            total = memory.zeros((*result[:3], *filters.shape[2:]), images.dtype)
            for cell, pixels in windows.taps():
                total += padded[pixels][..., None] * filters[cell]
            return total.reshape(result)

        return convolve


class DepthwiseConv2dNativeBackpropInput(Conv2DBackpropInput):
    depthwise = True

    def kernel(self) -> Kernel:
        windows = self.windows()

        def spread(filters: Any, grad: Any) -> Any:
            padded = memory.zeros(windows.padded_shape, grad.dtype)
            grad = grad.reshape(*grad.shape[:3], *filters.shape[2:])
            for cell, pixels in windows.taps():
                padded[pixels] += np.einsum("bhwcm,cm->bhwc", grad, filters[cell])
            return padded[windows.inside]

        return spread


class DepthwiseConv2dNativeBackpropFilter(Conv2DBackpropFilter):
    depthwise = True

    def kernel(self) -> Kernel:
        windows, result = self.windows(), self.output_shape

        def correlate(images: Any, grad: Any) -> Any:
            padded, grad = windows.pad(images), grad.reshape(*grad.shape[:3], *result[2:])
            cells = [np.einsum("bhwc,bhwcm->cm", padded[at], grad) for _, at in windows.taps()]
            return np.reshape(cells, result)

        return correlate
