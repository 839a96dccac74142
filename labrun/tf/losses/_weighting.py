"""Lining up labels, predictions and weights, for losses and metrics alike."""

from __future__ import annotations

from typing import Any

from labrun.engine import shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.cast import cast
from labrun.engine.ops.shape import expand_dims, squeeze


def check_alike(labels: Tensor, predictions: Tensor) -> None:
    if not shapes.compatible(labels.dims, predictions.dims):
        raise advised(
            ValueError(
                f"Expected labels and predictions of one shape, found {shapes.show(labels.dims)} "
                f"and {shapes.show(predictions.dims)}."
            ),
            "Reshape one of them. tf.one_hot turns class numbers into rows, and tf.argmax back.",
        )


def squeezed_to(x: Any, rank: int | None) -> Tensor:
    """Drop a last axis of size 1, if that gives the wanted rank."""
    tensor = convert_to_tensor(x)
    if rank is not None and tensor.dims and len(tensor.dims) == rank + 1:
        return squeeze(tensor, [-1]) if tensor.dims[-1] in (1, None) else tensor
    return tensor


def rank_of(x: Tensor) -> int | None:
    return None if x.dims is None else len(x.dims)


def weights_for(values: Tensor, weights: Any, adjust_rank: bool = False) -> Tensor:
    """Weights are one number, or have the values' rank with sizes that match or are 1."""
    result = cast(weights, values.dtype)
    if adjust_rank and result.dims and values.dims is not None:
        short = len(result.dims) + 1 == len(values.dims)
        result = expand_dims(result, -1) if short else squeezed_to(result, len(values.dims))
    if result.dims and values.dims is not None:
        sizes = tuple(None if size == 1 else size for size in result.dims)
        if not shapes.compatible(sizes, values.dims):
            raise ValueError(
                f"Weights of shape {shapes.show(result.dims)} do not fit values of shape "
                f"{shapes.show(values.dims)}: give one number, or a tensor of the same rank."
            )
    return result
