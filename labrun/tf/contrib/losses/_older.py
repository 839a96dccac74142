"""The losses of tf.losses as they were first spelled, with the predictions before the labels."""

from __future__ import annotations

from typing import Any

from labrun.engine.graph import Tensor
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.shape import expand_dims
from labrun.tf.losses import _losses as losses


def _leading(weights: Any, values: Any) -> Tensor:
    """These weights line up with the first axes: a vector has one for each example."""
    result, dims = convert_to_tensor(weights), convert_to_tensor(values).dims
    while result.dims and len(result.dims) < len(dims or ()):
        result = expand_dims(result, -1)
    return result


def mean_squared_error(
    predictions: Any, labels: Any, weights: Any = 1.0, scope: str | None = None
) -> Tensor:
    return losses.mean_squared_error(labels, predictions, _leading(weights, labels), scope)


def absolute_difference(
    predictions: Any, labels: Any, weights: Any = 1.0, scope: str | None = None
) -> Tensor:
    return losses.absolute_difference(labels, predictions, _leading(weights, labels), scope)


def log_loss(
    predictions: Any,
    labels: Any,
    weights: Any = 1.0,
    epsilon: float = 1e-7,
    scope: str | None = None,
) -> Tensor:
    return losses.log_loss(labels, predictions, _leading(weights, labels), epsilon, scope)


def sigmoid_cross_entropy(
    logits: Any,
    multi_class_labels: Any,
    weights: Any = 1.0,
    label_smoothing: float = 0,
    scope: str | None = None,
) -> Tensor:
    weights = _leading(weights, logits)
    return losses.sigmoid_cross_entropy(multi_class_labels, logits, weights, label_smoothing, scope)


def softmax_cross_entropy(
    logits: Any,
    onehot_labels: Any,
    weights: Any = 1.0,
    label_smoothing: float = 0,
    scope: str | None = None,
) -> Tensor:
    return losses.softmax_cross_entropy(onehot_labels, logits, weights, label_smoothing, scope)


def sparse_softmax_cross_entropy(
    logits: Any, labels: Any, weights: Any = 1.0, scope: str | None = None
) -> Tensor:
    return losses.sparse_softmax_cross_entropy(labels, logits, weights, scope)
