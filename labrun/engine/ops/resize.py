"""Resizing a batch of images. Each method works on one axis and then on the other.

Unless `half_pixel_centers` is set, output pixel i lies at i * scale in the input, as in
TensorFlow 1. Pillow and OpenCV place it half a pixel further on.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import REAL, REGISTRY, Gradients, Kernel, OpDef, Spec
from labrun.engine.ops.cast import cast
from labrun.engine.ops.shape import shape
from labrun.engine.static import described_shape
from labrun.engine.values import Array

Taps = tuple[Array, Array]  # input positions and weights: a row a tap, a column an output pixel


def _scale(old: int, new: int, attrs: dict[str, Any]) -> np.float32:
    aligned = bool(attrs.get("align_corners")) and new > 1
    return np.float32(old - aligned) / np.float32(new - aligned)


def _positions(old: int, new: int, attrs: dict[str, Any]) -> Array:
    half = 0.5 if attrs.get("half_pixel_centers") else 0
    return (np.arange(new, dtype=np.float32) + half) * _scale(old, new, attrs) - half


class Resize(OpDef, family=True):
    signature = "images, size:static"
    kinds = REAL
    fresh = True

    @staticmethod
    def taps(old: int, new: int, attrs: dict[str, Any]) -> Taps:
        raise NotImplementedError

    @staticmethod
    def along(x: Array, axis: int, places: Array, weights: Array) -> Any:
        """Positions outside the image take the pixel at its edge."""
        return sum(x.take(p, axis, mode="clip") * w for p, w in zip(places, weights, strict=True))

    def infer(self) -> Sequence[Spec]:
        batch, *old, depth = shapes.with_rank(self.inputs[0].dims, 4, "a batch of images")
        new = shapes.merge(described_shape(self.inputs[1]), (None, None)) or ()
        if 0 in (*old, *new):
            raise ValueError(f"Cannot resize {shapes.show(old)} pixels to {shapes.show(new)}.")
        return [(dtypes.float32, (batch, *new, depth))]

    def kernel(self) -> Kernel:
        dtype, old, new = self.output.dtype.numpy, self.shape(), self.output_shape
        (rows, down), (columns, across) = (self.taps(old[n], new[n], self.attrs) for n in (1, 2))
        # Whole rows of pixels at once, as numpy is slow on a short last axis.
        across = across.repeat(old[3], 1)
        columns = columns.clip(0, old[2] - 1)[..., None] * old[3] + np.arange(old[3])
        columns = columns.reshape(len(columns), -1)

        def resized(images: Any) -> Any:
            lines = images.astype(dtype, copy=False).reshape(*old[:2], old[2] * old[3])
            narrowed = self.along(lines, 2, columns, across)
            return self.along(narrowed, 1, rows, down[..., None]).reshape(new)

        return resized

    def gradient(self, *grads: Any) -> Gradients:
        if not self.dtype.is_floating:
            return []
        grad = ResizeGrad.apply(grads[0], shape(self.inputs[0]), method=self.type, **self.attrs)
        return [cast(grad, self.dtype)]

    @classmethod
    def public(cls) -> Callable[..., Tensor]:
        def function(
            images: Any,
            size: Any,
            align_corners: bool = False,
            name: str | None = None,
            half_pixel_centers: bool = False,
        ) -> Tensor:
            if align_corners and half_pixel_centers:
                raise ValueError("Give only one of align_corners and half_pixel_centers.")
            attrs = {"align_corners": align_corners, "half_pixel_centers": half_pixel_centers}
            return cls.apply(images, size, name=name, **attrs)

        return function


class ResizeGrad(OpDef):
    signature = "grads, shape:static"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, described_shape(self.inputs[1]))]

    def _matrix(self, axis: int) -> Array:
        """What each input pixel gives to each output pixel."""
        old, new = self.output_shape[axis], self.shape()[axis]
        method: Any = REGISTRY[self.attrs["method"]]
        places, weights = method.taps(old, new, self.attrs)
        matrix = np.zeros((old, new), self.dtype.numpy)
        np.add.at(matrix, (places.clip(0, old - 1), np.arange(new)), weights)
        return matrix

    def kernel(self) -> Kernel:
        down, across = self._matrix(1), self._matrix(2).T
        return lambda grad: (down @ grad.transpose(0, 3, 1, 2) @ across).transpose(0, 2, 3, 1)


class ResizeBilinear(Resize):
    @staticmethod
    def taps(old: int, new: int, attrs: dict[str, Any]) -> Taps:
        at = _positions(old, new, attrs)
        share = at - np.floor(at)
        return np.array([np.floor(at), np.ceil(at)], np.intp), np.array([1 - share, share])

    @staticmethod
    def along(x: Array, axis: int, places: Array, weights: Array) -> Any:
        # In this form a flat area stays exactly flat, and so survives a cast back to uint8.
        low, high = (x.take(p, axis, mode="clip") for p in places)
        high -= low
        high *= weights[1]
        return np.add(high, low, high)


class ResizeNearestNeighbor(Resize):
    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, super().infer()[0][1])]

    @staticmethod
    def taps(old: int, new: int, attrs: dict[str, Any]) -> Taps:
        rounds = attrs.get("align_corners") or attrs.get("half_pixel_centers")
        at = _positions(old, new, attrs) + (0.5 if rounds else 0)
        return at.astype(np.intp)[None], np.ones((1, new), np.float32)

    @staticmethod
    def along(x: Array, axis: int, places: Array, weights: Array) -> Any:
        return x.take(places[0], axis, mode="clip")


class ResizeBicubic(Resize):
    @staticmethod
    def taps(old: int, new: int, attrs: dict[str, Any]) -> Taps:
        at, centred = _positions(old, new, attrs), attrs.get("half_pixel_centers")
        steps, a = np.arange(-1, 3)[:, None], -0.5 if centred else -0.75
        # Keys's cubic, which TensorFlow reads from a table of 1024 steps.
        d = np.abs(np.rint((at - np.floor(at)) * 1024) / 1024 - steps)
        weights = np.where(d <= 1, ((a + 2) * d - (a + 3)) * d * d + 1, a * (d - 1) * (d - 2) ** 2)
        places = np.floor(at).astype(np.intp) + steps
        if centred:
            weights *= (places >= 0) & (places < old)
            weights /= weights.sum(0)
        return places, weights.astype(np.float32)


class ResizeArea(Resize):
    @staticmethod
    def taps(old: int, new: int, attrs: dict[str, Any]) -> Taps:
        scale = _scale(old, new, attrs)
        edges = np.arange(new + 1, dtype=np.float32) * scale
        places = edges[:-1].astype(np.intp) + np.arange(math.ceil(scale) + 1)[:, None]
        covered = np.minimum(places + 1, edges[1:]) - np.maximum(places, edges[:-1])
        return places, (covered.clip(0) / scale).astype(np.float32)


resize_bilinear, resize_bicubic = ResizeBilinear.public(), ResizeBicubic.public()
resize_nearest_neighbor, resize_area = ResizeNearestNeighbor.public(), ResizeArea.public()
