"""Second derivatives."""

from __future__ import annotations

import math
from typing import Any

from labrun.engine import nest, shapes
from labrun.engine.autodiff import gradients
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.ops.layout import stack, unstack
from labrun.engine.ops.shape import reshape


def hessians(ys: Any, xs: Any, name: str = "hessians") -> list[Tensor]:
    """For each x, the second derivatives of the sum of `ys`, in the shape of x twice over."""
    xs, result = nest.flatten(xs), []
    with name_scope(name, values=xs):
        for x, slope in zip(xs, gradients(ys, xs), strict=True):
            dims = x.as_tensor().dims
            if not shapes.is_known(dims):
                raise ValueError(f"A Hessian needs a fully known shape, found {x.shape}.")
            elements = unstack(reshape(slope, [math.prod(dims)]))
            result.append(reshape(stack([gradients(y, x)[0] for y in elements]), dims * 2))
    return result
