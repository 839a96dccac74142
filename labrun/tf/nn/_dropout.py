"""Dropout, node for node as in TensorFlow, so that a seed drops the same units."""

from __future__ import annotations

from typing import Any

from labrun.engine import shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.node import Operand
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.cast import cast
from labrun.engine.ops.random import random_uniform
from labrun.engine.ops.shape import shape
from labrun.engine.tensor_shape import as_dims


def dropout(
    x: Any,
    keep_prob: Any = None,
    noise_shape: Any = None,
    seed: int | None = None,
    name: str | None = None,
    rate: Any = None,
) -> Tensor:
    if (keep_prob is None) == (rate is None):
        raise ValueError("dropout takes either keep_prob or rate, which is 1 - keep_prob.")
    if rate is None:
        rate = 1.0 - keep_prob
    with name_scope(name, "dropout", [x]):
        values = convert_to_tensor(x, name="x")
        if not values.dtype.is_floating:
            raise ValueError(f"dropout needs floats, found {values.dtype.name} '{values.name}'.")
        if not isinstance(rate, Operand):
            if not 0 <= rate < 1:
                raise advised(
                    ValueError(f"The dropout rate must be in [0, 1), found {rate:g}."),
                    "keep_prob is the share of units to keep: above 0, and at most 1.",
                )
            if rate == 0:
                return values
        rate = convert_to_tensor(rate, values.dtype, "rate")
        shapes.with_rank(rate.dims, 0, "a dropout rate")
        noise = random_uniform(_noise_shape(values, noise_shape), seed=seed, dtype=values.dtype)
        scale, kept = 1 / (1 - rate), noise >= rate
        result: Tensor = values * scale * cast(kept, values.dtype)
        result.set_shape(values.dims)
        return result


def _noise_shape(x: Tensor, given: Any) -> Any:
    """In a list of sizes, None stands for the input's own."""
    if given is None:
        return shape(x)
    if isinstance(given, Operand) or any(isinstance(size, Operand) for size in given):
        return given
    return [
        (x.dims and x.dims[axis]) or shape(x)[axis] if size is None else size
        for axis, size in enumerate(as_dims(given) or ())
    ]
