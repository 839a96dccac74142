"""Convolution's kernels: lay out each window as a row of a matrix, and multiply."""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import as_strided

from labrun.engine import memory, parallel
from labrun.engine.ops.matmul import products
from labrun.engine.ops.windows import BY_CHANNEL, BY_IMAGE, BY_PIXEL, Windows
from labrun.engine.values import Array

_AT_A_TIME = 1 << 22  # elements unfolded, whatever the batch
_SHORTEST_RUN = 16  # with fewer adjacent values in a window, copy along the batch instead


def _by_pixel(images: Array) -> Array:
    """[height, width, batch, channels], contiguous."""
    return np.ascontiguousarray(images.transpose(BY_PIXEL))


def _copied(view: Array, order: tuple[int, ...]) -> Array:
    copy, outermost = memory.ordered(view.shape, view.dtype, order), view.shape[order[0]]

    def fill(part: slice) -> None:
        copy.transpose(order)[part] = view.transpose(order)[part]

    parallel.for_each(fill, parallel.pieces(outermost, view.size // max(outermost, 1), 1 << 18))
    return copy


class Unfolding:
    def __init__(self, windows: Windows) -> None:
        self.windows = windows
        rows, columns = windows.rows, windows.columns
        self.width = rows.window * columns.window * windows.channels  # of an unfolded window
        self.thin = columns.window * windows.channels < _SHORTEST_RUN or rows.dilation > 1
        per_image = self.width * rows.steps * columns.steps // (1 if self.thin else rows.window)
        self.pieces = parallel.pieces(windows.batch, per_image, _AT_A_TIME)

    def _unfolded(self, images: Array) -> Array:
        """For each row of the result, a matrix of its windows: [rows, columns * batch, width]."""
        rows, columns = self.windows.rows, self.windows.columns
        padded = self.windows.pad(images, BY_CHANNEL if self.thin else BY_IMAGE)
        batch, height, _, channels = padded.shape
        image, down, across, channel = padded.strides
        # For each column of the result, the strip of each image that its windows go down.
        strips = as_strided(
            padded,
            (columns.steps, batch, height, columns.window, channels),
            (across * columns.stride, image, down, across * columns.dilation, channel),
        )
        if not self.thin:  # in a copy each window is one run of memory, so the windows can overlap
            strips = _copied(strips, (0, 1, 2, 3, 4))
        *outer, step, cell, channel = strips.strides
        windows = as_strided(
            strips,
            (rows.steps, columns.steps, batch, rows.window, columns.window, channels),
            (step * rows.stride, *outer, step * rows.dilation, cell, channel),
        )
        if self.thin:
            windows = _copied(windows, (0, 3, 4, 5, 1, 2))
        return windows.reshape(rows.steps, columns.steps * batch, self.width)

    def _convolved(self, images: Array, filters: Array) -> Array:
        matrices = self._unfolded(images)
        _, *size, count = self.windows.result_shape(filters.shape[3])
        pixels = memory.empty((*matrices.shape[:2], count), images.dtype)
        products(matrices, filters.reshape(self.width, count), pixels)
        return pixels.reshape(*size, len(images), count).transpose(2, 0, 1, 3)

    def convolve(self, images: Array, filters: Array) -> Array:
        if len(self.pieces) == 1:
            return self._convolved(images, filters)
        result = memory.ordered(self.windows.result_shape(filters.shape[3]), images.dtype, BY_PIXEL)
        for piece in self.pieces:
            result[piece] = self._convolved(images[piece], filters)
        return result

    def filter_gradient(self, images: Array, grad: Array) -> Array:
        windows, count = self.windows, grad.shape[3]
        total = np.zeros((self.width, count), grad.dtype)
        for piece in self.pieces:
            matrices = self._unfolded(images[piece])
            rows = _by_pixel(grad[piece]).reshape(*matrices.shape[:2], count)
            if rows.shape[1] < 2 * count:  # one product for each row would be more to add up
                total += matrices.reshape(-1, self.width).T @ rows.reshape(-1, count)
            else:
                by_row = memory.empty((len(rows), *total.shape), grad.dtype)
                products(matrices.mT, rows, by_row)
                total += by_row.sum(0)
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
            share, turned = memory.ordered(shape, grad.dtype, order), filters.mT.copy()
            flat = share.transpose(order).reshape(len(rows), shape[3])
            for cell, pixels in windows.taps():
                np.matmul(rows, turned[cell], flat)
                padded[pixels] += share
        return padded[windows.inside]
