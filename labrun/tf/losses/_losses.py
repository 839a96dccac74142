"""Each loss is a formula for one element, which compute_weighted_loss weighs and reduces."""

from __future__ import annotations

from typing import Any

from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.activations import relu
from labrun.engine.ops.arithmetic import div_no_nan, minimum, squared_difference
from labrun.engine.ops.broadcast import broadcast_to
from labrun.engine.ops.cast import cast, to_float
from labrun.engine.ops.functions import log
from labrun.engine.ops.logic import not_equal
from labrun.engine.ops.reduce import reduce_sum
from labrun.engine.ops.shape import either, shape, size, stop_gradient
from labrun.tf._core.graphs import GraphKeys
from labrun.tf._core.numbering import counted_as
from labrun.tf.losses._collected import add_loss
from labrun.tf.losses._weighting import check_alike, lined_up, rank_of, weights_for
from labrun.tf.nn import _softmax


class Reduction:
    NONE = "none"
    SUM = "weighted_sum"
    MEAN = "weighted_mean"
    SUM_OVER_BATCH_SIZE = "weighted_sum_over_batch_size"
    SUM_BY_NONZERO_WEIGHTS = SUM_OVER_NONZERO_WEIGHTS = "weighted_sum_by_nonzero_weights"


_COLLECTION, _USUAL = GraphKeys.LOSSES, Reduction.SUM_BY_NONZERO_WEIGHTS


def _reduced(losses: Tensor, weights: Tensor, reduction: str) -> Tensor:
    weighted = losses * weights
    if reduction == Reduction.NONE:
        return weighted
    total: Tensor = reduce_sum(weighted)
    if reduction == Reduction.SUM:
        return total
    if reduction == Reduction.SUM_OVER_BATCH_SIZE:
        count = to_float(size(losses))
    elif reduction in (Reduction.MEAN, _USUAL):
        counted = to_float(not_equal(weights, 0)) if reduction == _USUAL else weights
        count = reduce_sum(broadcast_to(counted, shape(losses)))
    else:
        raise ValueError(f"Expected one of tf.losses.Reduction, found {reduction!r}.")
    return div_no_nan(total, count, "value")


def compute_weighted_loss(
    losses: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = _COLLECTION,
    reduction: str = _USUAL,
) -> Tensor:
    with name_scope(scope, "weighted_loss", [losses, weights]), counted_as(31):
        losses = convert_to_tensor(losses)
        floats = to_float(losses)
        loss = cast(_reduced(floats, weights_for(floats, weights), reduction), losses.dtype)
    add_loss(loss, loss_collection)
    return loss


def _floats(labels: Any, predictions: Any) -> tuple[Tensor, Tensor]:
    wanted, found = to_float(labels, "Cast"), to_float(predictions, "Cast")
    check_alike(wanted, found)
    return wanted, found


def mean_squared_error(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = _COLLECTION,
    reduction: str = _USUAL,
) -> Tensor:
    with name_scope(scope, "mean_squared_error", [predictions, labels]) as inner:
        wanted, found = _floats(labels, predictions)
        losses = squared_difference(found, wanted)
        return compute_weighted_loss(losses, weights, inner, loss_collection, reduction)


def absolute_difference(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = _COLLECTION,
    reduction: str = _USUAL,
) -> Tensor:
    with name_scope(scope, "absolute_difference", [predictions, labels]) as inner:
        wanted, found = _floats(labels, predictions)
        return compute_weighted_loss(
            abs(found - wanted), weights, inner, loss_collection, reduction
        )


def huber_loss(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    delta: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = _COLLECTION,
    reduction: str = _USUAL,
) -> Tensor:
    with name_scope(scope, "huber_loss", [predictions, labels]) as inner:
        wanted, found = _floats(labels, predictions)
        with counted_as(11):
            error = abs(found - wanted)
            near = minimum(error, delta)
            losses = near * (error - 0.5 * near)
        return compute_weighted_loss(losses, weights, inner, loss_collection, reduction)


def log_loss(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    epsilon: float = 1e-7,
    scope: str | None = None,
    loss_collection: str | None = _COLLECTION,
    reduction: str = _USUAL,
) -> Tensor:
    with name_scope(scope, "log_loss", [predictions, labels]) as inner:
        wanted, found = _floats(labels, predictions)
        losses = -wanted * log(found + epsilon) - (1 - wanted) * log(1 - found + epsilon)
        return compute_weighted_loss(losses, weights, inner, loss_collection, reduction)


def hinge_loss(
    labels: Any,
    logits: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = _COLLECTION,
    reduction: str = _USUAL,
) -> Tensor:
    with name_scope(scope, "hinge_loss", [logits, labels]) as inner:
        wanted, found = _floats(labels, logits)
        with counted_as(9):
            losses = relu(1 - (2 * wanted - 1) * found)
        return compute_weighted_loss(losses, weights, inner, loss_collection, reduction)


def cosine_distance(
    labels: Any,
    predictions: Any,
    axis: int | None = None,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = _COLLECTION,
    reduction: str = _USUAL,
    dim: int | None = None,
) -> Tensor:
    axis = either(axis, dim, "axis or dim")
    if axis is None:
        raise ValueError("cosine_distance needs the axis along which the unit vectors lie.")
    with name_scope(scope, "cosine_distance_loss", [predictions, labels]) as inner:
        wanted, found = _floats(labels, predictions)
        losses = 1 - reduce_sum(found * wanted, axis, keepdims=True)
        return compute_weighted_loss(losses, weights, inner, loss_collection, reduction)


def _targets(labels: Any, logits: Tensor, smoothing: float, classes: Any = None) -> Tensor:
    targets = cast(labels, logits.dtype)
    check_alike(targets, logits)
    if not smoothing:
        return targets
    return targets * (1 - smoothing) + smoothing / cast(classes or shape(targets)[-1], logits.dtype)


def sigmoid_cross_entropy(
    multi_class_labels: Any,
    logits: Any,
    weights: Any = 1.0,
    label_smoothing: float = 0,
    scope: str | None = None,
    loss_collection: str | None = _COLLECTION,
    reduction: str = _USUAL,
) -> Tensor:
    with name_scope(scope, "sigmoid_cross_entropy_loss", [logits, multi_class_labels]) as inner:
        logits = convert_to_tensor(logits)
        targets = _targets(multi_class_labels, logits, label_smoothing, classes=2)
        losses = _softmax.sigmoid_cross_entropy_with_logits(None, targets, logits, "xentropy")
        return compute_weighted_loss(losses, weights, inner, loss_collection, reduction)


def softmax_cross_entropy(
    onehot_labels: Any,
    logits: Any,
    weights: Any = 1.0,
    label_smoothing: float = 0,
    scope: str | None = None,
    loss_collection: str | None = _COLLECTION,
    reduction: str = _USUAL,
) -> Tensor:
    with name_scope(scope, "softmax_cross_entropy_loss", [logits, onehot_labels]) as inner:
        logits = convert_to_tensor(logits)
        targets = stop_gradient(_targets(onehot_labels, logits, label_smoothing))
        losses = _softmax.softmax_cross_entropy_with_logits_v2(targets, logits, name="xentropy")
        return compute_weighted_loss(losses, weights, inner, loss_collection, reduction)


def sparse_softmax_cross_entropy(
    labels: Any,
    logits: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = _COLLECTION,
    reduction: str = _USUAL,
) -> Tensor:
    with (
        name_scope(scope, "sparse_softmax_cross_entropy_loss", [logits, labels]) as inner,
        counted_as(32, even_if_more=True),
    ):
        logits = convert_to_tensor(logits)
        labels = lined_up(labels, rank_of(logits) - 1)
        losses = _softmax.sparse_softmax_cross_entropy_with_logits(None, labels, logits, "xentropy")
        weights = lined_up(weights, rank_of(losses))
        return compute_weighted_loss(losses, weights, inner, loss_collection, reduction)
