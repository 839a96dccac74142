"""Convolution's kernels: unfold each window into a row, and multiply matrices."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import as_strided

from labrun.engine import memory
from labrun.engine.ops.windows import BY_CHANNEL, BY_IMAGE, BY_PIXEL, Windows
from labrun.engine.values import Array

_PIECE = 1 << 20  # elements unfolded at a time, whatever the batch
_SHORTEST_RUN = 16  # with fewer adjacent values in a window, copy along the batch instead


def _by_pixel(images: Array) -> Array:
    """[height, width, batch, channels], contiguous."""
    return np.ascontiguousarray(images.transpose(BY_PIXEL))


class Unfolding:
    def __init__(self, windows: Windows) -> None:
        self.windows = windows
        rows, columns = windows.rows, windows.columns
        self.width = rows.window * columns.window * windows.channels  # of an unfolded row
        self.thin = columns.window * windows.channels < _SHORTEST_RUN
        pixels = max(_PIECE // max(self.width * windows.batch, 1), 1)
        high, wide = max(pixels // max(columns.steps, 1), 1), min(pixels, max(columns.steps, 1))
        self.pieces = [
            (slice(i, i + high), slice(j, j + wide))
            for i in range(0, rows.steps, high)
            for j in range(0, columns.steps, wide)
        ]

    def _unfolded(self, images: Array) -> Iterator[tuple[tuple[slice, slice], Array]]:
        """Pieces of the result's pixels, each with a matrix that has a row for each window."""
        rows, columns = self.windows.rows, self.windows.columns
        padded = self.windows.pad(images, BY_CHANNEL if self.thin else BY_IMAGE)
        image, down, across, channel = padded.strides
        patches = as_strided(
            padded,
            (rows.steps, columns.steps, len(images), rows.window, columns.window, images.shape[3]),
            (
                *(down * rows.stride, across * columns.stride, image),
                *(down * rows.dilation, across * columns.dilation, channel),
            ),
        )
        order = (3, 4, 5, 0, 1, 2) if self.thin else range(6)
        for piece in self.pieces:
            matrix = memory.ordered(patches[piece].shape, images.dtype, order)
            matrix[...] = patches[piece]
            yield piece, matrix.reshape(-1, self.width)

    def convolve(self, images: Array, filters: Array) -> Array:
        count = filters.shape[3]
        result = memory.ordered(self.windows.result_shape(count), images.dtype, BY_PIXEL)
        pixels, weights = result.transpose(BY_PIXEL), filters.reshape(self.width, count)
        for piece, matrix in self._unfolded(images):
            np.matmul(matrix, weights, pixels[piece].reshape(-1, count))
        return result

    def filter_gradient(self, images: Array, grad: Array) -> Array:
        windows, count = self.windows, grad.shape[3]
        pixels, total = _by_pixel(grad), np.zeros((self.width, count), grad.dtype)
        for piece, matrix in self._unfolded(images):
            total += matrix.T @ pixels[piece].reshape(-1, count)
        return total.reshape(windows.rows.window, windows.columns.window, windows.channels, count)

    def input_gradient(self, filters: Array, grad: Array) -> Array:
        """Each cell of the filter adds its share to the pixels that it passed over."""
        windows, rows = self.windows, _by_pixel(grad).reshape(-1, grad.shape[3])
        order = BY_CHANNEL if self.thin else BY_PIXEL
        padded = memory.ordered(windows.padded_shape, grad.dtype, order)
        padded.fill(0)
        shape = windows.result_shape(windows.channels)
        if self.thin:  # one product for all the cells, as each alone would be too narrow
            shares = filters.reshape(self.width, -1) @ rows.T
            shares = shares.reshape(*filters.shape[:3], *shape[1:3], shape[0])
            for cell, pixels in windows.taps():
                padded[pixels] += shares[cell].transpose(BY_CHANNEL)
        else:
            share = memory.ordered(shape, grad.dtype, order)
            for cell, pixels in windows.taps():
                np.matmul(
                    rows, filters[cell].T, share.transpose(order).reshape(len(rows), shape[3])
                )
                padded[pixels] += share
        return padded[windows.inside]
