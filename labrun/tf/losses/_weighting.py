"""Lining up labels, predictions and weights, for losses and metrics alike."""

from __future__ import annotations

from typing import Any

from labrun.engine import shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.cast import cast, to_int32
from labrun.engine.ops.layout import concat
from labrun.engine.ops.logic import equal
from labrun.engine.ops.shape import expand_dims, rank, reshape, shape, squeeze


def check_alike(labels: Tensor, predictions: Tensor) -> None:
    if not shapes.compatible(labels.dims, predictions.dims):
        raise advised(
            ValueError(
                f"Expected labels and predictions of one shape, found {shapes.show(labels.dims)} "
                f"and {shapes.show(predictions.dims)}."
            ),
            "Reshape one of them. tf.one_hot turns class numbers into rows, and tf.argmax back.",
        )


def rank_of(x: Tensor) -> int | Tensor:
    return rank(x) if x.dims is None else len(x.dims)


def lined_up(value: Any, wanted: int | Tensor, may_grow: bool = False) -> Tensor:
    """Drop a last axis of size 1, or with `may_grow` add one, if that gives the wanted rank.

    Without this a column beside a vector would broadcast to a square.
    """
    x = convert_to_tensor(value)
    if x.dims == ():
        return x
    own, may_shrink = rank_of(x), x.dims is None or x.dims[-1] in (1, None)
    if isinstance(own, int) and isinstance(wanted, int):
        if may_shrink and own == wanted + 1:
            return squeeze(x, [-1])
        return expand_dims(x, -1) if may_grow and own == wanted - 1 else x
    if not (may_shrink or may_grow):
        return x
    # A placeholder without a shape shows its rank only when it is fed.
    more, fewer = equal(own, wanted - 1) & may_grow, equal(own, wanted + 1) & may_shrink
    return reshape(x, concat([shape(x), [1]], 0)[: own + to_int32(more) - to_int32(fewer)])


def weights_for(values: Tensor, weights: Any) -> Tensor:
    """Weights are one number, or have the values' rank with sizes that match or are 1."""
    result = cast(weights, values.dtype)
    if result.dims and values.dims is not None:
        sizes = tuple(None if size == 1 else size for size in result.dims)
        if not shapes.compatible(sizes, values.dims):
            raise ValueError(
                f"Weights of shape {shapes.show(result.dims)} do not fit values of shape "
                f"{shapes.show(values.dims)}: give one number, or a tensor of the same rank."
            )
    return result
