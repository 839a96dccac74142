"""Softmax along any axis, and the cross-entropies."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from labrun.engine import shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import OpDef, convert_to_tensor
from labrun.engine.ops import softmax as ops
from labrun.engine.ops.activations import softplus
from labrun.engine.ops.arithmetic import add
from labrun.engine.ops.cast import cast
from labrun.engine.ops.layout import transpose
from labrun.engine.ops.logistic import LogisticLoss
from labrun.engine.ops.shape import either, reshape, shape, stop_gradient
from labrun.tf._core.numbering import counted_as


def _last_axis_order(x: Tensor, axis: int | None) -> list[int] | None:
    """The transposition that makes `axis` the last, or None if it is already."""
    if axis is None or axis == -1:
        return None
    if x.dims is None:
        raise TypeError(f"axis={axis} needs a tensor of known rank, and '{x.name}' has none.")
    order = list(range(len(x.dims)))
    order.append(order.pop(shapes.axis_index(axis, len(order))))
    return None if order == sorted(order) else order


def _along_any_axis(kind: type[OpDef]) -> Callable[..., Tensor]:
    def function(logits: Any, axis: Any = None, name: str | None = None, dim: Any = None) -> Tensor:
        logits = convert_to_tensor(logits)
        order = _last_axis_order(logits, either(axis, dim, "axis or dim"))
        if order is None:
            return kind.apply(logits, name=name)
        with counted_as(31):
            back = [order.index(position) for position in sorted(order)]
            return transpose(kind.apply(transpose(logits, order)), back, name or "transpose")

    return function


softmax, log_softmax = _along_any_axis(ops.Softmax), _along_any_axis(ops.LogSoftmax)


def _require_keywords(function: str, positional: Any, labels: Any, logits: Any) -> None:
    if positional is not None or labels is None or logits is None:
        raise advised(
            ValueError(f"{function} takes its labels and logits by name only."),
            f"Write tf.nn.{function}(labels=the_right_answers, logits=the_last_layer).",
        )


def _row_losses(kind: type[OpDef], logits: Tensor, labels: Tensor, dense: bool) -> Tensor:
    """Apply a loss on matrices to logits of any rank."""
    if len(logits.dims or ()) == 2 and len(labels.dims or ()) == 1 + dense:
        losses = kind.apply(logits, labels)
    else:
        sizes = shape(logits)
        rows = reshape(logits, [-1, sizes[-1]])
        targets = reshape(labels, [-1, shape(labels)[-1]] if dense else [-1])
        losses = reshape(kind.apply(rows, targets), sizes[:-1])
    losses.set_shape(logits.dims and logits.dims[:-1])
    losses.set_shape(None if dense else labels.dims)
    return losses


def softmax_cross_entropy_with_logits_v2(
    labels: Any, logits: Any, axis: Any = None, name: str | None = None, dim: Any = None
) -> Tensor:
    with name_scope(name, "softmax_cross_entropy_with_logits", [logits, labels]), counted_as(31):
        logits = convert_to_tensor(logits, name="logits")
        labels = cast(convert_to_tensor(labels, name="labels"), logits.dtype)
        order = _last_axis_order(logits, either(axis, dim, "axis or dim"))
        if order is not None:
            logits, labels = transpose(logits, order), transpose(labels, order)
        return _row_losses(ops.SoftmaxCrossEntropyWithLogits, logits, labels, dense=True)


def softmax_cross_entropy_with_logits(
    _sentinel: Any = None,
    labels: Any = None,
    logits: Any = None,
    dim: Any = -1,
    name: str | None = None,
    axis: Any = None,
) -> Tensor:
    _require_keywords("softmax_cross_entropy_with_logits", _sentinel, labels, logits)
    with name_scope(name, "softmax_cross_entropy_with_logits_sg", [logits, labels]) as scope:
        labels = stop_gradient(labels, "labels_stop_gradient")
    return softmax_cross_entropy_with_logits_v2(
        labels, logits, dim if axis is None else axis, scope
    )


def sparse_softmax_cross_entropy_with_logits(
    _sentinel: Any = None, labels: Any = None, logits: Any = None, name: str | None = None
) -> Tensor:
    _require_keywords("sparse_softmax_cross_entropy_with_logits", _sentinel, labels, logits)
    with name_scope(name, "SparseSoftmaxCrossEntropyWithLogits", [labels, logits]):
        labels, logits = convert_to_tensor(labels), convert_to_tensor(logits)
        if logits.dims == () or not shapes.compatible(
            labels.dims, logits.dims and logits.dims[:-1]
        ):
            raise advised(
                ValueError(
                    f"Expected one class number for each row of logits {shapes.show(logits.dims)}, "
                    f"found labels of shape {shapes.show(labels.dims)}."
                ),
                "For one-hot labels, use tf.nn.softmax_cross_entropy_with_logits.",
            )
        with counted_as(2):
            return _row_losses(ops.SparseSoftmaxCrossEntropyWithLogits, logits, labels, dense=False)


def _same_shape(labels: Any, logits: Any) -> tuple[Tensor, Tensor]:
    z, x = convert_to_tensor(labels, name="labels"), convert_to_tensor(logits, name="logits")
    if not shapes.compatible(z.dims, x.dims):
        raise ValueError(
            f"logits and labels must have the same shape, found {shapes.show(x.dims)} and "
            f"{shapes.show(z.dims)}."
        )
    return z, x


def sigmoid_cross_entropy_with_logits(
    _sentinel: Any = None, labels: Any = None, logits: Any = None, name: str | None = None
) -> Tensor:
    _require_keywords("sigmoid_cross_entropy_with_logits", _sentinel, labels, logits)
    with name_scope(name, "logistic_loss", [logits, labels]) as scope:
        z, x = _same_shape(labels, logits)
        with counted_as(10):
            return LogisticLoss.apply(x, z, name=scope)


def weighted_cross_entropy_with_logits(
    labels: Any = None,
    logits: Any = None,
    pos_weight: Any = None,
    name: str | None = None,
    targets: Any = None,
) -> Tensor:
    labels = either(labels, targets, "labels or targets")
    with name_scope(name, "logistic_loss", [logits, labels]) as scope:
        z, x = _same_shape(labels, logits)
        with counted_as(16):
            return add((1 - z) * x, (1 + (pos_weight - 1) * z) * softplus(-x), scope)
