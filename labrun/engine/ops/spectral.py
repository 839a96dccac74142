"""A convolution's gradients through the Fourier transform, where that takes far less arithmetic.

    result = C' [(A images) (G filters)]

A, C and G are transforms of the pixels, done as products with constant matrices, and the middle
is one real product over the channels for each of three parts of each frequency (Gauss's trick
for complex numbers). Both gradients follow from that formula, and a plan computes C grad once.

The result itself is never found this way. Its rounding would differ from pixel to pixel, and
change which of them a ReLU or a pooling picks where an image is blank.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import Kernel, OpDef, Spec, constant_of
from labrun.engine.ops.layout import transpose
from labrun.engine.ops.matmul import matmul
from labrun.engine.ops.shape import reshape
from labrun.engine.ops.windows import BY_PIXEL, Axis, Windows
from labrun.engine.values import Array

_GAIN_NEEDED = 1.6  # its small products run less efficiently than one large one
_SMALLEST = 1 << 24  # multiplications; below this, the direct way is quick enough
_LARGEST_SPECTRUM = 1 << 24  # elements
_NOISE = 3e-6  # the rounding error of the transforms, relative to the largest value of a plane

# How a complex number (re, im) splits into three parts, such that the parts of x, w and g
# multiply and add up to the real part of x conj(w) conj(g).
_IMAGE_PARTS = np.array([[1, 1], [1, 0], [0, 1]])
_FILTER_PARTS = np.array([[1, 0], [-1, -1], [-1, 1]])
_RESULT_PARTS = np.array([[1, 1], [0, 1], [1, 0]])


def _period(axis: Axis) -> int:
    """The margins may overlap where the transform wraps around, as both are zero."""
    return max(axis.size + max(axis.before, axis.after), axis.steps)


def _waves(frequencies: int, positions: Array, period: int) -> Array:
    waves: Array = np.exp(-2j * np.pi / period * np.outer(np.arange(frequencies), positions))
    return waves


class Spectral:
    def __init__(self, windows: Windows) -> None:
        self.windows = windows
        self.periods = _period(windows.rows), _period(windows.columns)
        self.half = self.periods[0] // 2 + 1  # real images need half of the vertical frequencies
        self.products = self.half * self.periods[1] * 3

    @classmethod
    def if_cheaper(cls, windows: Windows, outputs: int, dtype: dtypes.DType) -> Spectral | None:
        rows, columns, inputs = windows.rows, windows.columns, windows.channels
        if dtype is not dtypes.float32 or any(a.stride * a.dilation > 1 for a in (rows, columns)):
            return None
        self, cells = cls(windows), rows.window * columns.window
        direct = windows.batch * rows.steps * columns.steps * cells * inputs * outputs
        per_plane = 2 * columns.size * (self.half * rows.size + self.products)
        cost = (
            windows.batch * (inputs + outputs) * per_plane * 2 / 3
        )  # two passes share a transform
        cost += self.products * inputs * outputs * (windows.batch + cells)
        spectrum = self.products * max(inputs, outputs) * max(windows.batch, min(inputs, outputs))
        worthwhile = direct > max(cost * _GAIN_NEEDED, _SMALLEST) and spectrum <= _LARGEST_SPECTRUM
        return self if worthwhile else None

    def _matrices(self, of_result: bool) -> tuple[Tensor, Tensor]:
        """The transform down the columns, to (re, im), and then along the rows, to three parts."""
        rows, columns = (
            np.arange(axis.steps) if of_result else np.arange(axis.size) + axis.before
            for axis in (self.windows.rows, self.windows.columns)
        )
        down = _waves(self.half, rows, self.periods[0])
        if of_result:  # scaled, so that its transpose is the inverse transform
            is_paired = 2 * np.arange(self.half) % self.periods[0] != 0
            down *= (1 + is_paired[:, None]) / math.prod(self.periods)
        along = _waves(self.periods[1], columns, self.periods[1])
        turns = np.array([[along.real, -along.imag], [along.imag, along.real]])
        parts = np.einsum("pa,abvw->vpbw", _RESULT_PARTS if of_result else _IMAGE_PARTS, turns)
        first = np.stack([down.real, down.imag], 1).reshape(-1, len(rows))
        return _constant(first), _constant(parts.reshape(-1, 2 * len(columns)))

    def _filter_matrix(self) -> Tensor:
        down = _waves(self.half, np.arange(self.windows.rows.window), self.periods[0])
        along = _waves(self.periods[1], np.arange(self.windows.columns.window), self.periods[1])
        waves = np.einsum("ui,vj->uvij", down, along)
        parts = np.einsum("pa,auvij->uvpij", _FILTER_PARTS, np.array([waves.real, waves.imag]))
        return _constant(parts.reshape(self.products, -1))

    def _forward(self, images: Tensor, of_result: bool) -> Tensor:
        """[batch, height, width, channels] -> [products, batch, channels]"""
        batch, height, width, channels = _sizes(images)
        down, along = self._matrices(of_result)
        rows = matmul(down, reshape(transpose(images, BY_PIXEL), [height, -1]))
        spectrum = matmul(along, reshape(rows, [self.half, 2 * width, -1]))
        return reshape(spectrum, [self.products, batch, channels])

    def _to_images(self, spectrum: Tensor) -> Tensor:
        """The transpose of `_forward` for images."""
        _, batch, channels = _sizes(spectrum)
        down, along = self._matrices(of_result=False)
        rows = matmul(along, reshape(spectrum, [self.half, -1, batch * channels]), True)
        pixels = matmul(down, reshape(rows, [2 * self.half, -1]), True)
        return transpose(reshape(pixels, [_sizes(down)[1], -1, batch, channels]), [2, 0, 1, 3])

    def input_gradient(self, filters: Tensor, grad: Tensor) -> Tensor:
        height, width, inputs, outputs = _sizes(filters)
        cells = reshape(transpose(filters, [0, 1, 3, 2]), [height * width, -1])
        weights = reshape(matmul(self._filter_matrix(), cells), [self.products, outputs, inputs])
        return self._to_images(matmul(self._forward(grad, True), weights))

    def filter_gradient(self, images: Tensor, grad: Tensor) -> Tensor:
        spectrum = matmul(self._forward(images, False), self._forward(grad, True), True)
        cells = matmul(self._filter_matrix(), reshape(spectrum, [self.products, -1]), True)
        window = [self.windows.rows.window, self.windows.columns.window]
        return Denoise.apply(reshape(cells, [*window, *_sizes(spectrum)[1:]]))


class Denoise(OpDef, family=True):
    """Restores exact zeros, as Adam would magnify the rounding errors in their place."""

    signature = "planes"
    fresh = accepts_out = True
    overwrites = (0,)

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, self.inputs[0].dims)]

    def kernel(self) -> Kernel:
        def denoise(planes: Any, out: Any = None) -> Any:
            sizes = np.abs(planes)
            return np.multiply(planes, sizes > sizes.max((0, 1)) * _NOISE, out)

        return denoise


def _sizes(tensor: Tensor) -> list[int]:
    return tensor.shape.as_list()


def _constant(matrix: Array) -> Tensor:
    return constant_of(matrix.astype(np.float32))
