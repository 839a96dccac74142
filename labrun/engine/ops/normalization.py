"""Batch normalisation of channels-last data, in few passes over it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import memory, parallel, shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import FLOAT, Gradients, Kernel, OpDef, Spec
from labrun.engine.ops.broadcast import sum_like
from labrun.engine.ops.cast import cast
from labrun.engine.ops.create import zeros_like
from labrun.engine.ops.functions import rsqrt
from labrun.engine.ops.shape import size
from labrun.engine.ops.summing import summer

_WIDEST_ROW = 4096


class _Rows:
    """Views data as long rows of many pixels, since numpy is slow on rows of a few channels."""

    def __init__(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        self.channels, self.count = shape[-1], math.prod(shape[:-1])
        most = max(min(self.count, _WIDEST_ROW // max(self.channels, 1)), 1)
        self.pixels = next(n for n in range(most, 0, -1) if self.count % n == 0)
        self.shape = (self.count // self.pixels, self.pixels * self.channels)
        self._blocks = parallel.pieces(*self.shape, 2 * parallel.PIECE)
        self._sum = summer(self.shape, [0], self.shape[1:], dtype)

    def spread(self, per_channel: Any) -> Any:
        return per_channel[None].repeat(self.pixels, 0).reshape(-1)

    def _gathered(self, per_column: Any) -> Any:
        return per_column.reshape(self.pixels, self.channels).sum(0)

    def sum(self, x: Any) -> Any:
        return self._gathered(self._sum(x.reshape(self.shape)))

    def dot(self, x: Any, y: Any) -> Any:
        x, y = x.reshape(self.shape), y.reshape(self.shape)

        def term(block: slice) -> Any:
            return np.einsum("ij,ij->j", x[block], y[block])

        return self._gathered(parallel.total(parallel.for_each, term, self._blocks))

    def in_blocks(self, function: Any, *arrays: Any) -> Any:
        """A new array that `function(out, *rows)` fills, a block at a time on each core."""
        result = memory.empty(arrays[0].shape, arrays[0].dtype)
        tables = [x.reshape(self.shape) for x in (result, *arrays)]
        parallel.for_each(lambda block: function(*[x[block] for x in tables]), self._blocks)
        return result

    def affine(self, x: Any, scale: Any, offset: Any) -> Any:
        a, b = self.spread(scale), self.spread(offset)
        return self.in_blocks(lambda out, x: np.add(np.multiply(x, a, out), b, out), x)


def _in_memory_order(kernel: Kernel) -> Kernel:
    """Pixels may be taken in any order, so take them as a convolution has laid them out."""

    def run(*inputs: Any) -> Any:
        rank, order = inputs[0].ndim, memory.pixel_order(inputs[0])
        if order == sorted(order):
            return kernel(*inputs)

        def turned(x: Any, axes: Any) -> Any:
            return x.transpose(axes) if x.ndim == rank else x

        results, back = kernel(*[turned(x, order) for x in inputs]), np.argsort(order)
        return (
            [turned(x, back) for x in results] if type(results) is tuple else turned(results, back)
        )

    return run


def _channels(op: OpDef, vectors: Sequence[Tensor]) -> shapes.Dims:
    dims = op.inputs[0].dims
    found: shapes.Dims = dims[-1:] if dims else (None,)
    for vector in vectors:
        found = shapes.merge(found, vector.dims)
    return found


class ChannelDot(OpDef):
    """The sum of x * y over all axes but the last."""

    signature = "x, y"
    kinds = FLOAT
    fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, _channels(self, []))]

    def kernel(self) -> Kernel:
        return _in_memory_order(_Rows(self.shape(), self.dtype.numpy).dot)

    def gradient(self, *grads: Any) -> Gradients:
        return [grads[0] * other for other in reversed(self.inputs)]


class ChannelBlend(OpDef):
    """x * a + y * b + c, where a, b and c have one value for each channel."""

    signature = "x, y, a, b, c"
    kinds = FLOAT
    fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, shapes.merge(self.inputs[0].dims, self.inputs[1].dims))]

    def kernel(self) -> Kernel:
        rows = _Rows(self.shape(), self.dtype.numpy)

        def blend(x: Any, y: Any, a: Any, b: Any, c: Any) -> Any:
            a, b, c = map(rows.spread, (a, b, c))

            def fill(out: Any, x: Any, y: Any) -> None:
                np.multiply(x, a, out)
                out += c
                out += y * b

            return rows.in_blocks(fill, x, y)

        return _in_memory_order(blend)

    def gradient(self, *grads: Any) -> Gradients:
        (x, y, a, b, c), grad = self.inputs, grads[0]
        dots = [ChannelDot.apply(grad, x), ChannelDot.apply(grad, y)]
        return [grad * a, grad * b, *dots, sum_like(grad, c)]


class FusedBatchNormV3(OpDef):
    """Gives the result, the mean and the variance, which in training is Bessel-corrected.

    The three further outputs are for the gradient: in training, the centred data and the inverse
    of its deviation. They have gradients of their own, so that a gradient penalty works.
    """

    signature = "x, scale, offset, mean, variance"
    kinds = FLOAT
    fresh = True

    @property
    def training(self) -> bool:
        return bool(self.attrs.get("is_training", True))

    @property
    def epsilon(self) -> float:
        return float(self.attrs.get("epsilon", 1e-4))

    def infer(self) -> Sequence[Spec]:
        if self.attrs.get("data_format", "NHWC") != "NHWC":
            raise ValueError("Only channels-last data ('NHWC') is supported.")
        dims = (None,) * 4 if self.inputs[0].dims is None else self.inputs[0].dims
        vector = _channels(self, self.inputs[1 : 3 if self.training else 5])
        dims = (*dims[:-1], *(vector or ()))
        centred = dims if self.training else (0,)
        return [(self.dtype, each) for each in (dims, vector, vector, centred, vector, (0,))]

    def kernel(self) -> Kernel:
        dtype, epsilon = self.dtype.numpy, self.epsilon
        rows = _Rows(self.shape(), dtype)
        correction = rows.count / max(rows.count - 1, 1)

        def train(x: Any, scale: Any, offset: Any, *moving: Any) -> Any:
            mean = rows.sum(x) / rows.count
            centre = rows.spread(mean)
            centred = rows.in_blocks(lambda out, x: np.subtract(x, centre, out), x)
            variance = rows.dot(centred, centred) / rows.count
            # An empty batch has no variance, but must not give the scale a gradient of NaN.
            inverse = 1 / np.sqrt(variance + epsilon) if rows.count else np.zeros_like(variance)
            y = rows.affine(centred, scale * inverse, offset)
            return y, mean, variance * correction, centred, inverse, np.empty(0, dtype)

        def infer(x: Any, scale: Any, offset: Any, mean: Any, variance: Any) -> Any:
            inverse = 1 / np.sqrt(variance + epsilon)
            y = rows.affine(x, scale * inverse, offset - mean * scale * inverse)
            return y, mean.copy(), variance.copy(), np.empty(0, dtype), inverse, np.empty(0, dtype)

        return _in_memory_order(train if self.training else infer)

    def gradient(self, *grads: Any) -> Gradients:
        x, scale, _, mean, variance = self.inputs
        grad = zeros_like(x) if grads[0] is None else grads[0]
        total = sum_like(grad, scale)
        if not self.training:
            inverse = rsqrt(variance + self.epsilon)
            return [grad * (scale * inverse), ChannelDot.apply(grad, x - mean) * inverse, total]
        centred, inverse = self.outputs[3:5]
        count = cast(size(x) // size(scale), self.dtype)
        dot, gain = ChannelDot.apply(grad, centred), scale * inverse
        of_inverse = dot * scale if grads[4] is None else dot * scale + grads[4]
        slope = -of_inverse * inverse**3 / count
        of_x = ChannelBlend.apply(grad, centred, gain, slope, -gain * total / count)
        if grads[3] is not None:
            of_x += grads[3] - sum_like(grads[3], scale) / count
        return [of_x, dot * inverse, total]
