"""Padding with a constant or with a mirror image."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import memory, shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import Gradients, Kernel, OpDef, Spec
from labrun.engine.ops import create, slicing
from labrun.engine.ops.gather import unsorted_segment_sum
from labrun.engine.ops.shape import reshape, shape, size


class Pad(OpDef):
    signature = "input, paddings:static"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        dims, margins = self.inputs[0].dims, self.ints(1)
        rows = shapes.merge(self.inputs[1].dims, (None if dims is None else len(dims), 2))
        if margins is None:
            return [(self.dtype, None if not rows or rows[0] is None else (None,) * rows[0])]
        if any(min(pair) < 0 for pair in margins):
            raise ValueError(f"Paddings must be 0 or more, found {margins}.")
        pairs = zip(shapes.with_rank(dims, len(margins), "a tensor"), margins, strict=True)
        return [(self.dtype, tuple(None if n is None else n + sum(pair) for n, pair in pairs))]

    def kernel(self) -> Kernel:
        full, dtype = self.output_shape, self.dtype.numpy
        spans = zip(self.ints(1), self.shape(), strict=True)
        inside = tuple(slice(before, before + n) for (before, _), n in spans)

        def padded(x: Any, filler: Any = b"" if dtype.hasobject else 0) -> Any:
            result = memory.empty(full, dtype)
            result[...] = filler
            result[inside] = x
            return result

        return padded

    def gradient(self, *grads: Any) -> Gradients:
        x, margins = self.inputs[:2]
        return [slicing.slice(grads[0], margins[:, 0], shape(x, out_type=margins.dtype))]


class PadV2(Pad):
    signature = "input, paddings:static, constant_values"


class MirrorPad(Pad):
    def kernel(self) -> Kernel:
        margins, mode = self.ints(1), self.attrs["mode"].lower()
        pairs = zip(margins, self.shape(), strict=True)
        if any(max(pair) > n - (mode == "reflect") for pair, n in pairs):
            raise ValueError(f"Shape {shapes.show(self.shape())} is too small to mirror {margins}.")
        return lambda x: np.pad(x, margins, mode)

    def gradient(self, *grads: Any) -> Gradients:
        # Pad the elements' numbers in the same way, to see where each output came from.
        x, margins = self.inputs
        sources = MirrorPad.apply(reshape(create.range(size(x)), shape(x)), margins, **self.attrs)
        return [reshape(unsorted_segment_sum(grads[0], sources, size(x)), shape(x))]


def pad(
    tensor: Any,
    paddings: Any,
    mode: str = "CONSTANT",
    name: str | None = None,
    constant_values: Any = 0,
) -> Tensor:
    mode = mode.upper()
    if mode in ("REFLECT", "SYMMETRIC"):
        return MirrorPad.apply(tensor, paddings, name=name, mode=mode)
    if mode != "CONSTANT":
        raise ValueError(f"Expected mode CONSTANT, REFLECT or SYMMETRIC, found {mode!r}.")
    if hasattr(constant_values, "graph") or constant_values != 0:
        return PadV2.apply(tensor, paddings, constant_values, name=name)
    return Pad.apply(tensor, paddings, name=name)
