"""Cutting images into patches."""

from __future__ import annotations

from typing import Any

from labrun.engine.graph import Tensor, name_scope
from labrun.engine.ops.arithmetic import maximum
from labrun.engine.ops.checks import ensure_shape
from labrun.engine.ops.layout import concat
from labrun.engine.ops.pad import pad
from labrun.engine.ops.shape import either
from labrun.tf._maths.sizes import sizes_of


def extract_image_patches(
    images: Any,
    ksizes: Any = None,
    strides: Any = None,
    rates: Any = None,
    padding: Any = None,
    name: str | None = None,
    sizes: Any = None,
) -> Tensor:
    """Each window's pixels, laid along the channels."""
    if padding not in ("SAME", "VALID"):
        raise ValueError(f"Expected padding 'SAME' or 'VALID', found {padding!r}.")
    with name_scope(name, "ExtractImagePatches", [images]) as scope:
        x, window = ensure_shape(images, [None] * 4), either(sizes, ksizes, "sizes and ksizes")
        margins, cuts = [], []
        for n, taps, step, gap in [*zip(sizes_of(x), window, strides, rates, strict=True)][1:3]:
            reach = (taps - 1) * gap
            spare = maximum(reach - (n - 1) % step, 0) if padding == "SAME" else 0
            margins.append([spare // 2, spare - spare // 2])
            cuts.append([slice(at, at - reach or None, step) for at in range(0, reach + 1, gap)])
        x = pad(x, [[0, 0], *margins, [0, 0]])
        return concat([x[:, down, across] for down in cuts[0] for across in cuts[1]], 3, scope)
