"""Local response normalisation: each channel is damped by the squares of its neighbours."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from labrun.engine import memory, shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import FLOAT, Gradients, Kernel, OpDef, Spec

_BLOCK = 1 << 15  # elements; the many passes over a block then stay in the processor's cache


def _raised(base: Any, power: float) -> Any:
    """np.power is several times slower than any of these."""
    if power in (0.5, 0.75):
        root = np.sqrt(base)
        return root if power == 0.5 else np.multiply(root, np.sqrt(root), root)
    return np.exp(np.log(base) * power)


class LRN(OpDef):
    signature = "input"
    kinds = FLOAT
    fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, shapes.with_rank(self.inputs[0].dims, 4, "a batch of images"))]

    def settings(self) -> tuple[Any, float, float]:
        """The matrix that gives alpha times the sum over each window, then bias and beta."""
        channels, attrs = np.arange(self.shape()[-1]), self.attrs
        near = abs(channels[:, None] - channels) <= attrs.get("depth_radius", 5)
        window = (near * attrs.get("alpha", 1.0)).astype(self.dtype.numpy)
        return window, attrs.get("bias", 1.0), attrs.get("beta", 0.5)

    def blocks(self, *arrays: Any) -> Iterator[list[Any]]:
        pixels, channels = math.prod(arrays[0].shape[:-1]), arrays[0].shape[-1]
        tables, step = [x.reshape(pixels, channels) for x in arrays], _BLOCK // (channels or 1) + 1
        for start in range(0, pixels, step):
            yield [table[start : start + step] for table in tables]

    def kernel(self) -> Kernel:
        window, bias, beta = self.settings()

        def normalise(images: Any) -> Any:
            result = memory.empty(images.shape, images.dtype)
            for x, out in self.blocks(images, result):
                np.divide(x, _raised(np.square(x) @ window + bias, beta), out)
            return result

        return normalise

    def gradient(self, *grads: Any) -> Gradients:
        return [LRNGrad.apply(grads[0], self.inputs[0], self.output, **self.attrs)]


class LRNGrad(LRN):
    signature = "input_grads, input_image, output_image"

    def kernel(self) -> Kernel:
        window, bias, beta = self.settings()
        backward = window * (-2 * beta)

        def gradient(*arrays: Any) -> Any:
            result = memory.empty(arrays[0].shape, arrays[0].dtype)
            for grad, x, y, out in self.blocks(*arrays, result):
                norm = np.square(x) @ window + bias
                np.add(grad / _raised(norm, beta), x * ((grad * y / norm) @ backward), out)
            return result

        return gradient

    gradient = OpDef.gradient


def local_response_normalization(
    input: Any,
    depth_radius: int = 5,
    bias: float = 1,
    alpha: float = 1,
    beta: float = 0.5,
    name: str | None = None,
) -> Tensor:
    numbers = {"bias": float(bias), "alpha": float(alpha), "beta": float(beta)}
    return LRN.apply(input, name=name, depth_radius=int(depth_radius), **numbers)
