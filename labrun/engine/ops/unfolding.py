"""Convolution's kernels: lay out each window as a row of a matrix, and multiply.

A core takes a few images at a time through all of that, so that they stay in its cache.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import as_strided

from labrun.engine import memory, parallel
from labrun.engine.ops.matmul import products
from labrun.engine.ops.windows import BY_CHANNEL, BY_IMAGE, BY_PIXEL, Windows
from labrun.engine.values import Array

_SHORTEST_RUN = 16  # with fewer adjacent values in a window, copy along the batch instead
_ROWS = 350  # of a product; with fewer, BLAS spends too long on preparing the filters
_WORTH_SHARING = 1 << 22  # multiplications in a piece
_LARGEST_PIECE, _LARGEST_WHOLE = 1 << 22, 1 << 25  # elements


def _by_pixel(images: Array) -> Array:
    """[height, width, batch, channels], contiguous."""
    return np.ascontiguousarray(images.transpose(BY_PIXEL))


def _has_plain_rows(images: Array) -> bool:
    """Whether a row's pixels are one run of memory, unlike those of `images[..., ::-1]`."""
    return images[:1, :1].flags.c_contiguous


class Unfolding:
    def __init__(self, windows: Windows, count: int, joined: bool) -> None:
        """For `count` filters. Without `joined`, the caller uses each piece and drops it."""
        self.windows, self.count = windows, count
        rows, columns = windows.rows, windows.columns
        self.width = rows.window * columns.window * windows.channels  # of an unfolded window
        is_dilated = rows.dilation * columns.dilation > 1
        self.thin = columns.window * windows.channels < _SHORTEST_RUN or is_dilated
        self.pieces = parallel.pieces(windows.batch, 1, self._images_at_a_time(joined))
        # A lone piece has all the cores to itself.
        self._multiply = products if len(self.pieces) == 1 else np.matmul

    def _images_at_a_time(self, joined: bool) -> int:
        batch, height, width, count = self.windows.result_shape(self.count)
        pixels, held = height * width, self.width // (1 if self.thin else self.windows.rows.window)
        work = pixels * self.width * count  # for each image
        if not work or (joined and self.thin and batch * pixels * (held + count) <= _LARGEST_PIECE):
            return max(batch, 1)  # joining thin pieces would take as long as making them
        if self.thin:  # each numpy call must be long, or the cores wait for the interpreter
            wanted = 8 * parallel.PIECE // (pixels * count)
        else:
            wanted = max(_ROWS // width, _WORTH_SHARING // work)
        if self.thin or batch * work > 16 * _WORTH_SHARING:  # worth two cores
            wanted = min(wanted, batch // 2)
        return max(min(wanted, _LARGEST_PIECE // (pixels * held)), 1)

    def _joined(self, make: Callable[[slice], Array], shape: tuple[int, ...], like: Array) -> Array:
        if len(self.pieces) == 1:
            return make(self.pieces[0])
        whole = memory.ordered(shape, like.dtype, BY_PIXEL)
        parallel.for_each_product(lambda piece: np.copyto(whole[piece], make(piece)), self.pieces)
        return whole

    def _copied(self, view: Array) -> Array:
        copy = memory.empty(view.shape, view.dtype)
        if len(self.pieces) > 1:  # the other cores have pieces of their own
            memory.copy_into(copy, view)
        else:
            parts = parallel.pieces(len(view), math.prod(view.shape[1:]), 2 * parallel.PIECE)
            parallel.for_each(lambda part: memory.copy_into(copy[part], view[part]), parts)
        return copy

    def _unfolded(self, images: Array) -> Array:
        """For each row of the result, a matrix of its windows: [rows, columns * batch, width]."""
        rows, columns = self.windows.rows, self.windows.columns
        padded = self.windows.pad(images, BY_CHANNEL if self.thin else BY_IMAGE)
        if not self.thin and not _has_plain_rows(padded):
            padded = padded.copy()
        batch, height, _, channels = padded.shape
        image, down, across, channel = padded.strides
        if self.thin:
            window = down * rows.dilation, across * columns.dilation, channel
            windows = as_strided(
                padded,
                (rows.steps, rows.window, columns.window, channels, columns.steps, batch),
                (down * rows.stride, *window, across * columns.stride, image),
            )
            return self._copied(windows).reshape(rows.steps, self.width, columns.steps * batch).mT
        # For each column of the result, the strip of each image that its windows go down.
        # In a copy of those each window is one run of memory, so the windows can overlap.
        shape = (columns.steps, batch, height, columns.window * channels)
        strips = as_strided(padded, shape, (across * columns.stride, image, down, padded.itemsize))
        strips = self._copied(strips)
        _, strip, step, cell = strips.strides
        return as_strided(
            strips,
            (rows.steps, columns.steps * batch, self.width),
            (step * rows.stride, strip, cell),
        )

    def convolve_piece(self, images: Array, filters: Array) -> Array:
        matrices = self._unfolded(images)
        pixels = memory.empty((*matrices.shape[:2], self.count), images.dtype)
        self._multiply(matrices, filters.reshape(self.width, self.count), pixels)
        _, *size, _ = self.windows.result_shape(self.count)
        return pixels.reshape(*size, len(images), self.count).transpose(2, 0, 1, 3)

    def convolve(self, images: Array, filters: Array) -> Array:
        shape = self.windows.result_shape(self.count)
        return self._joined(lambda at: self.convolve_piece(images[at], filters), shape, images)

    def filter_gradient(self, images: Array, grad: Array) -> Array:
        return self.filter_gradient_from(images, grad.__getitem__)

    def filter_gradient_from(self, images: Array, grad_of: Callable[[slice], Array]) -> Array:
        def correlate(piece: slice) -> Array:
            matrices = self._unfolded(images[piece])
            rows = _by_pixel(grad_of(piece)).reshape(*matrices.shape[:2], self.count)
            if rows.shape[1] < 2 * self.count:  # one product for each row would be more to add up
                pixels = math.prod(rows.shape[:2])
                return matrices.reshape(pixels, self.width).T @ rows.reshape(pixels, self.count)
            by_row = memory.empty((len(rows), self.width, self.count), rows.dtype)
            self._multiply(matrices.mT, rows, by_row)
            return np.asarray(by_row.sum(0))

        total: Array = parallel.total(parallel.for_each_product, correlate, self.pieces)
        rows, columns = self.windows.rows, self.windows.columns
        return total.reshape(rows.window, columns.window, self.windows.channels, self.count)

    def _spread(self, filters: Array, grad: Array) -> Array:
        """Each cell of the filter adds its share to the pixels that it passed over."""
        windows, shape = self.windows, self.windows.result_shape(self.windows.channels, len(grad))
        rows = _by_pixel(grad).reshape(math.prod(shape[:3]), self.count)
        order = BY_CHANNEL if self.thin else BY_PIXEL
        padded = memory.ordered((len(grad), *windows.padded_shape[1:]), grad.dtype, order)
        padded.fill(0)
        if self.thin:  # one product for all the cells, as each alone would be too narrow
            shares = filters.reshape(self.width, self.count) @ rows.T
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

    def input_gradient(self, filters: Array, grad: Array) -> Array:
        windows = self.windows
        # Thin additions run along the batch, so it stays whole if its unfolded windows fit.
        unfolded = math.prod(windows.result_shape(self.width))
        if self.thin and windows.batch < _ROWS and unfolded <= _LARGEST_WHOLE:
            return self._spread(filters, grad)
        shape = (windows.batch, windows.rows.size, windows.columns.size, windows.channels)
        return self._joined(lambda at: self._spread(filters, grad[at]), shape, grad)
