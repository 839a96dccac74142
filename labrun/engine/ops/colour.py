"""Between red, green, blue and hue, saturation, value. All lie in [0, 1]."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import FLOAT, Kernel, OpDef, Spec


class Recolour(OpDef, family=True):
    signature = "images"
    kinds = FLOAT
    fresh = True

    @staticmethod
    def convert(first: Any, second: Any, third: Any) -> Sequence[Any]:
        raise NotImplementedError

    def infer(self) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        if dims is not None and dims[-1:] not in [(3,), (None,)]:
            raise ValueError(f"Expected 3 channels on the last axis, found {shapes.show(dims)}.")
        return [(self.dtype, dims and (*dims[:-1], 3))]

    def kernel(self) -> Kernel:
        return lambda x: np.stack(self.convert(*np.moveaxis(x, -1, 0).copy()), -1)


class RGBToHSV(Recolour):
    @staticmethod
    def convert(r: Any, g: Any, b: Any) -> Sequence[Any]:
        value = np.maximum(np.maximum(r, g), b)
        spread = value - np.minimum(np.minimum(r, g), b)
        turned = np.where(g == value, b - r + 2 * spread, r - g + 4 * spread)
        hue = np.where(spread > 0, np.where(r == value, g - b, turned) / (6 * spread), 0)
        return hue + (hue < 0), np.where(value > 0, spread / value, 0), value


class HSVToRGB(Recolour):
    @staticmethod
    def convert(hue: Any, saturation: Any, value: Any) -> Sequence[Any]:
        sixths = hue * 6
        pure = [abs(sixths - 3) - 1, 2 - abs(sixths - 2), 2 - abs(sixths - 4)]
        return [(1 - saturation + saturation * part.clip(0, 1)) * value for part in pure]


def rgb_to_hsv(images: Any, name: str | None = None) -> Tensor:
    return RGBToHSV.apply(images, name=name)


def hsv_to_rgb(images: Any, name: str | None = None) -> Tensor:
    return HSVToRGB.apply(images, name=name)
