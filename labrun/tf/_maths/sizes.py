"""A tensor's sizes, as numbers where the graph knows them and as tensors where it does not."""

from __future__ import annotations

from typing import Any

from labrun.engine import shapes
from labrun.engine.graph import Tensor
from labrun.engine.ops.shape import shape


def known_rank(tensor: Tensor) -> int:
    if tensor.dims is None:
        raise ValueError(
            f"The rank of '{tensor.name}' must be known. Give it one with set_shape or tf.reshape."
        )
    return len(tensor.dims)


def sizes_of(tensor: Tensor) -> list[Any]:
    dims = shapes.with_rank(tensor.dims, known_rank(tensor), "a tensor")
    measured: Any = shape(tensor) if None in dims else None
    return [measured[axis] if n is None else n for axis, n in enumerate(dims)]
