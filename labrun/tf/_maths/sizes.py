"""A tensor's sizes, as numbers where the graph knows them and as tensors where it does not."""

from __future__ import annotations

from typing import Any

from labrun.engine.graph import Tensor
from labrun.engine.ops.shape import shape


def sizes_of(tensor: Tensor) -> list[Any]:
    if tensor.dims is None:
        raise ValueError(
            f"The rank of '{tensor.name}' must be known. Give it one with set_shape or tf.reshape."
        )
    measured: Any = shape(tensor) if None in tensor.dims else None
    return [measured[axis] if n is None else n for axis, n in enumerate(tensor.dims)]
