"""Max and average pooling."""

from __future__ import annotations

import functools
import math
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from labrun.engine import memory, parallel, shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import FLOAT, REAL, Gradients, Kernel, OpDef, Spec
from labrun.engine.ops.activations import Relu, ReluGrad
from labrun.engine.ops.arithmetic import AddV2
from labrun.engine.ops.broadcast import SumToShape
from labrun.engine.ops.elementwise import bits
from labrun.engine.ops.shape import shape
from labrun.engine.ops.windows import Windows, image_dims, result_sizes
from labrun.engine.static import described_shape
from labrun.engine.values import Array


class Pooling(OpDef, family=True):
    kinds = FLOAT
    fresh = True

    def infer(self) -> Sequence[Spec]:
        dims = image_dims(self.inputs[0].dims)
        sizes = result_sizes(self.attrs, dims, self.attrs["ksize"][1:3])
        return [(self.dtype, (dims[0], *sizes, dims[3]))]

    def windows(self, images: tuple[int, ...]) -> Windows:
        return Windows(self.attrs, images, self.attrs["ksize"][1:3])

    def pool(self, windows: Windows, images: Array, out: Array) -> None:
        """Pool some of the batch."""
        raise NotImplementedError

    def kernel(self) -> Kernel:
        windows, shape = self.windows(self.shape()), self.output_shape
        parts = _images_at_a_time(windows)

        def pooled(images: Any) -> Any:
            result = memory.ordered(shape, images.dtype, memory.order_of(images))
            parallel.for_each(lambda part: self.pool(windows, images[part], result[part]), parts)
            return result

        return pooled


def _images_at_a_time(windows: Windows) -> list[slice]:
    return parallel.pieces(windows.batch, math.prod(windows.padded_shape[1:]), 2 * parallel.PIECE)


def _combine(ufunc: np.ufunc, windows: Windows, padded: Array, out: Array) -> None:
    """Reduce each window, first down its columns and then along its row."""

    def reduce(cells: list[Array], out: Array) -> Array:
        if len(cells) == 1:
            out[...] = cells[0]
        return functools.reduce(lambda so_far, cell: ufunc(so_far, cell, out=out), cells)

    rows, columns = windows.rows, windows.columns
    cells = [padded[:, rows.tap(i)] for i in range(rows.window)]
    strips = reduce(cells, memory.like(cells[0], out.dtype))
    reduce([strips[:, :, columns.tap(j)] for j in range(columns.window)], out)


def _is_tiling(windows: Windows) -> bool:
    """Whether each padded pixel is in exactly one window."""
    axes = (windows.rows, windows.columns)
    return all(a.stride == a.window and a.reach >= a.before + a.size for a in axes)


def _spreading(windows: Windows, like: Array, dtype: np.dtype[Any]) -> Array:
    """Room for the gradient of the padded images; zeros unless each pixel is written once."""
    shape = (len(like), *windows.padded_shape[1:])
    padded = memory.ordered(shape, dtype, memory.order_of(like))
    if not _is_tiling(windows):
        padded.fill(0)
    return padded


def room_for_winners(windows: Windows, largest: Array) -> Array:
    """A flag for each window and each of its cells: [batch, height, width, channels, cells]."""
    shape = (*largest.shape, windows.rows.window * windows.columns.window)
    return memory.ordered(shape, np.dtype(bool), (4, *memory.order_of(largest)))


def find_winners(windows: Windows, images: Array, largest: Array, out: Array) -> Array:
    """Flag the first of the largest pixels in each window."""
    padded, taken = windows.pad(images, filler=-np.inf), out[..., -1]
    taken[...] = False
    for cell, (_, pixels) in enumerate([*windows.taps()][:-1]):
        wins = np.equal(padded[pixels], largest, out[..., cell])
        taken |= np.greater(wins, taken, wins)
    np.invert(taken, taken)
    return out


def unpool(windows: Windows, winners: Array, grad: Array, spread: Array | None = None) -> Array:
    """Give each window's gradient to its winner. By its bits: infinity times zero is not zero."""
    own = memory.like(winners[..., 0], grad.dtype)
    memory.copy_into(own, grad)
    spread = _spreading(windows, own, own.dtype) if spread is None else spread
    tiling = _is_tiling(windows)
    for cell, (_, pixels) in enumerate(windows.taps()):
        share = np.multiply(bits(own), winners[..., cell], bits(spread[pixels]) if tiling else None)
        if not tiling:
            spread[pixels] += share.view(grad.dtype)
    return spread[windows.inside]


def _before_bias(tensor: Tensor) -> tuple[Tensor, Tensor] | None:
    """In a plan, the images and the bias of `images + bias`. Not of integers, which wrap around."""
    if not isinstance(tensor.op.definition, AddV2) or not tensor.dtype.is_floating:
        return None
    images, bias = tensor.op.inputs
    per_channel = bias.dims is not None and len(bias.dims) <= 1 and images.dims == tensor.dims
    return (images, bias) if per_channel and shapes.is_known(images.dims) else None


def _routed(images: Tensor, grad: Tensor, attrs: dict[str, Any]) -> Tensor:
    """With a pooling of its own, as the program's may be fed. Otherwise a plan shares the two."""
    return MaxPoolGrad.apply(images, MaxPool.apply(images, **attrs), grad, **attrs)


class MaxPool(Pooling):
    signature = "input"
    kinds = REAL

    def pool(self, windows: Windows, images: Array, out: Array) -> None:
        # TensorFlow starts from the lowest finite number, and passes over NaN as fmax does.
        lowest = self.dtype.min
        _combine(np.fmax, windows, windows.pad(images, filler=lowest), out)
        if not out.min(initial=0) >= lowest:
            np.fmax(out, lowest, out)

    def gradient(self, *grads: Any) -> Gradients:
        return [_routed(self.inputs[0], grads[0], self.attrs)]

    def simplify(self) -> Sequence[Tensor] | None:
        # pool(relu(x + bias)) -> relu(pool(x) + bias): the same values, from a quarter of the work
        (images,) = self.inputs
        if isinstance(images.op.definition, Relu):
            return [Relu.apply(MaxPool.apply(images.op.inputs[0], **self.attrs))]
        parts = _before_bias(images)
        return parts and [MaxPool.apply(parts[0], **self.attrs) + parts[1]]


class MaxPoolGrad(Pooling):
    """A window's gradient goes to the first of its largest pixels."""

    signature = "orig_input, orig_output, grad"

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, self.inputs[0].dims)]

    def kernel(self) -> Kernel:
        windows = self.windows(self.shape())
        parts = _images_at_a_time(windows)

        def route(images: Any, largest: Any, grad: Any, winners: Any = None) -> Any:
            spread = _spreading(windows, images if winners is None else winners[..., 0], grad.dtype)

            def on(part: slice) -> None:
                if winners is None:
                    room = room_for_winners(windows, largest[part])
                    found = find_winners(windows, images[part], largest[part], room)
                else:
                    found = winners[part]
                unpool(windows, found, grad[part], spread[part])

            parallel.for_each(on, parts)
            return spread[windows.inside]

        return route

    def gradient(self, *grads: Any) -> Gradients:
        return [None, None, MaxPoolGradGrad.apply(*self.inputs[:2], grads[0], **self.attrs)]

    def simplify(self) -> Sequence[Tensor] | None:
        images, largest, grad = self.inputs
        if parts := _before_bias(images):  # a bias does not move a window's largest pixel
            return [_routed(parts[0], grad, self.attrs)]
        pool = largest.op
        has_winners = isinstance(pool.definition, MaxPool) and len(pool.outputs) == 2
        # A kernel that is made as the run shows its shapes would need the images for theirs.
        if has_winners and shapes.is_known(grad.dims):
            return [Unpool.apply(*self.inputs, pool.outputs[1], **self.attrs)]
        return None

    def simplify_consumer(self, consumer: OpDef) -> Sequence[Tensor] | None:
        images, largest, grad = self.inputs[:3]
        # relu_grad(route(g)) -> route(relu_grad(g))
        after_relu = isinstance(images.op.definition, Relu)
        if after_relu and type(consumer) is ReluGrad and consumer.inputs[1] is images:
            return [_routed(images.op.inputs[0], ReluGrad.apply(grad, largest), self.attrs)]
        # sum(route(g)) -> sum(g), for a bias
        dims = consumer.output.dims if isinstance(consumer, SumToShape) else None
        if dims is not None and len(dims) <= 1:
            return [SumToShape.apply(grad, consumer.inputs[1])]
        return None


class Unpool(MaxPoolGrad, family=True):
    """The same from winners that the pooling has flagged, so that its images can be let go."""

    signature = "orig_input, orig_output, grad, winners:bool"
    simplify = OpDef.simplify

    def needed_inputs(self, used: Collection[Tensor]) -> Sequence[Tensor]:
        return self.inputs[2:]


class MaxPoolGradGrad(Pooling):
    signature = "orig_input, orig_output, grad"

    def kernel(self) -> Kernel:
        windows = self.windows(self.shape())

        def pick(images: Any, largest: Any, grad: Any) -> Any:
            padded, grad = windows.pad(images, filler=-np.inf), windows.pad(grad)
            picked = np.zeros_like(largest)
            for _, pixels in reversed(list(windows.taps())):
                np.copyto(picked, grad[pixels], where=padded[pixels] == largest)
            return picked

        return pick


@functools.lru_cache(64)
def _shares(windows: Windows, dtype: np.dtype[Any]) -> Array:
    """One over the number of real pixels in each window: padding does not count."""
    counts = []
    for axis in (windows.rows, windows.columns):
        starts = np.arange(axis.steps) * axis.stride - axis.before
        counts.append(np.minimum(starts + axis.window, axis.size) - np.maximum(starts, 0))
    shares: Array = (1 / np.outer(*counts)).astype(dtype)[..., None]
    return shares if windows.is_padded else shares[:1, :1]


class AvgPool(Pooling):
    signature = "value"

    def pool(self, windows: Windows, images: Array, out: Array) -> None:
        _combine(np.add, windows, windows.pad(images), out)
        out *= _shares(windows, out.dtype)

    def gradient(self, *grads: Any) -> Gradients:
        return [AvgPoolGrad.apply(shape(self.inputs[0]), grads[0], **self.attrs)]


class AvgPoolGrad(Pooling):
    signature = "orig_input_shape:static, grad"

    def infer(self) -> Sequence[Spec]:
        return [(self.inputs[1].dtype, described_shape(self.inputs[0]))]

    def kernel(self) -> Kernel:
        windows = self.windows(self.output_shape)
        tiling, shares = _is_tiling(windows), _shares(windows, self.output.dtype.numpy)

        def spread_evenly(grad: Any) -> Any:
            share = grad * shares
            spread = _spreading(windows, share, share.dtype)
            for _, pixels in windows.taps():
                spread[pixels] = share if tiling else spread[pixels] + share
            return spread[windows.inside]

        return spread_evenly

    def gradient(self, *grads: Any) -> Gradients:
        return [None, AvgPool.apply(grads[0], **self.attrs)]
