"""Cross-entropy over sequences, with a weight for each step."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from labrun.engine import shapes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.arithmetic import add_n, div_no_nan
from labrun.engine.ops.cast import cast
from labrun.engine.ops.logic import not_equal
from labrun.engine.ops.reduce import reduce_sum
from labrun.engine.ops.shape import reshape, shape
from labrun.tf._recurrent.base import size_of
from labrun.tf.nn._softmax import sparse_softmax_cross_entropy_with_logits

Loss = Callable[..., Tensor] | None  # called with labels= and logits=


def sequence_loss(
    logits: Any,
    targets: Any,
    weights: Any,
    average_across_timesteps: bool = True,
    average_across_batch: bool = True,
    sum_over_timesteps: bool = False,
    sum_over_batch: bool = False,
    softmax_loss_function: Loss = None,
    name: str | None = None,
) -> Tensor:
    """An average divides by the sum of the weights; a sum, by how many of them are not zero."""
    averaged = [average_across_batch, average_across_timesteps]
    summed = [sum_over_batch, sum_over_timesteps]
    if any(averaged) and any(summed):
        raise ValueError("With sum_over_*, both of average_across_* must be False.")
    with name_scope(name, "sequence_loss", [logits, targets, weights]):
        logits, targets, weights = map(convert_to_tensor, (logits, targets, weights))
        shapes.with_rank(logits.dims, 3, "logits [batch, steps, classes]")
        shapes.with_rank(targets.dims, 2, "targets [batch, steps]")
        shapes.with_rank(weights.dims, 2, "weights [batch, steps]")
        loss = softmax_loss_function or sparse_softmax_cross_entropy_with_logits
        rows = reshape(logits, [-1, size_of(logits, 2)])
        each = loss(labels=reshape(targets, [-1]), logits=rows) * reshape(weights, [-1])
        axes = [axis for axis in (0, 1) if averaged[axis] or summed[axis]]
        if len(axes) < 2:
            each = reshape(each, shape(logits)[:2])
        if not axes:
            return each
        over = axes if len(axes) < 2 else None
        counted = weights if any(averaged) else cast(not_equal(weights, 0), each.dtype)
        return div_no_nan(reduce_sum(each, over), reduce_sum(counted, over))


def sequence_loss_by_example(
    logits: Sequence[Any],
    targets: Sequence[Any],
    weights: Sequence[Any],
    average_across_timesteps: bool = True,
    softmax_loss_function: Loss = None,
    name: str | None = None,
) -> Tensor:
    """One loss for each sequence, from lists with one tensor for each step."""
    if not len(logits) == len(targets) == len(weights):
        raise ValueError(
            "Expected as many logits, targets and weights, found "
            f"{len(logits)}, {len(targets)} and {len(weights)}."
        )
    loss = softmax_loss_function or _flat_cross_entropy
    with name_scope(name, "sequence_loss_by_example", [*logits, *targets, *weights]):
        steps = zip(logits, targets, weights, strict=True)
        total = add_n([loss(labels=y, logits=x) * weight for x, y, weight in steps])
        return total / (add_n(weights) + 1e-12) if average_across_timesteps else total


def _flat_cross_entropy(labels: Any, logits: Any) -> Tensor:
    return sparse_softmax_cross_entropy_with_logits(labels=reshape(labels, [-1]), logits=logits)


def sequence_loss_of_steps(
    logits: Sequence[Any],
    targets: Sequence[Any],
    weights: Sequence[Any],
    average_across_timesteps: bool = True,
    average_across_batch: bool = True,
    softmax_loss_function: Loss = None,
    name: str | None = None,
) -> Tensor:
    """legacy_seq2seq's sequence_loss."""
    with name_scope(name, "sequence_loss", [*logits, *targets, *weights]):
        each = sequence_loss_by_example(
            logits, targets, weights, average_across_timesteps, softmax_loss_function
        )
        total: Tensor = reduce_sum(each)
        return total / cast(shape(targets[0])[0], total.dtype) if average_across_batch else total
