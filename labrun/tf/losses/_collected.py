"""The losses that a graph has collected."""

from __future__ import annotations

from typing import Any

from labrun.engine.graph import Tensor
from labrun.engine.ops.arithmetic import add_n
from labrun.engine.ops.create import constant
from labrun.tf._core.graphs import GraphKeys, add_to_collection, get_collection


def add_loss(loss: Any, loss_collection: str | None = GraphKeys.LOSSES) -> None:
    if loss_collection:
        add_to_collection(loss_collection, loss)


def get_losses(scope: str | None = None, loss_collection: str = GraphKeys.LOSSES) -> list[Tensor]:
    return get_collection(loss_collection, scope)


def get_regularization_losses(scope: str | None = None) -> list[Tensor]:
    return get_collection(GraphKeys.REGULARIZATION_LOSSES, scope)


def get_regularization_loss(
    scope: str | None = None, name: str = "total_regularization_loss"
) -> Tensor:
    penalties = get_regularization_losses(scope)
    return add_n(penalties, name) if penalties else constant(0.0)


def get_total_loss(
    add_regularization_losses: bool = True, name: str = "total_loss", scope: str | None = None
) -> Tensor:
    losses = get_losses(scope) + (get_regularization_losses(scope) * add_regularization_losses)
    if not losses:
        raise ValueError("The graph has no losses yet: make one with tf.losses, or add_loss it.")
    return add_n(losses, name)
