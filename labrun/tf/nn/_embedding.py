"""Looking up embeddings, and the losses that train them on a sample of the classes."""

from __future__ import annotations

from typing import Any

import numpy as np

from labrun.engine import dtypes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.candidates import log_uniform_candidate_sampler
from labrun.engine.ops.cast import cast
from labrun.engine.ops.create import ones_like, zeros_like
from labrun.engine.ops.functions import log
from labrun.engine.ops.gather import gather
from labrun.engine.ops.layout import concat
from labrun.engine.ops.logic import equal
from labrun.engine.ops.matmul import matmul
from labrun.engine.ops.reduce import reduce_any, reduce_sum
from labrun.engine.ops.shape import expand_dims, identity, reshape, stop_gradient
from labrun.tf._core.clipping import clip_by_norm
from labrun.tf.nn._softmax import (
    sigmoid_cross_entropy_with_logits,
    softmax_cross_entropy_with_logits_v2,
)


def _table(params: Any) -> Tensor:
    """A list holds the shards of a table, for a cluster."""
    if isinstance(params, list | tuple):
        if len(params) != 1:
            raise ValueError(
                f"Expected one table, found a list of {len(params)}: labrun does not look up "
                "in shards. Join them with tf.concat or tf.stack."
            )
        params = params[0]
    return convert_to_tensor(params, name="params_0")


def embedding_lookup(
    params: Any,
    ids: Any,
    partition_strategy: str = "mod",  # these two are without effect on one table
    name: str | None = None,
    validate_indices: bool = True,
    max_norm: Any = None,
) -> Tensor:
    with name_scope(name, "embedding_lookup", [params, ids]) as scope:
        table, ids = _table(params), convert_to_tensor(ids, name="ids")
        rows = gather(table, ids, name=scope)
        if max_norm is not None:
            if table.dims is None:
                raise ValueError("max_norm needs a table of known rank.")
            rows = clip_by_norm(rows, max_norm, list(range(1 - len(table.dims), 0)))
        return identity(rows)


def _sampled_logits(
    weights: Any,
    biases: Any,
    labels: Any,
    inputs: Any,
    sampler: tuple[int, int, int, int | None],
    sampled_values: Any,
    remove_accidental_hits: bool,
) -> tuple[Tensor, Tensor]:
    """Each row's logits and targets: those of its true classes, then those of the sample."""
    num_true, num_sampled, num_classes, seed = sampler
    table, labels = _table(weights), cast(labels, dtypes.int64)
    flat = reshape(labels, [-1])
    if sampled_values is None:
        sampled_values = log_uniform_candidate_sampler(
            labels, num_true, num_sampled, True, num_classes, seed
        )
    drawn, true_counts, drawn_counts = map(stop_gradient, sampled_values)
    drawn, biases, inputs = cast(drawn, dtypes.int64), _table(biases), convert_to_tensor(inputs)

    def offsets(classes: Tensor, counts: Tensor) -> Tensor:
        # A class that is drawn often is expected often, so its logit is lowered to match.
        return gather(biases, classes) - log(cast(counts, inputs.dtype))

    by_row = reshape(flat, [-1, num_true])
    true = reduce_sum(gather(table, by_row) * expand_dims(inputs, 1), 2)
    true += offsets(by_row, true_counts)
    false = matmul(inputs, gather(table, drawn), transpose_b=True) + offsets(drawn, drawn_counts)
    if remove_accidental_hits:
        hits = reduce_any(equal(expand_dims(by_row, 2), drawn), 1)
        false += cast(hits, inputs.dtype) * float(np.finfo(np.float32).min)
    return concat([true, false], 1), concat([ones_like(true) / num_true, zeros_like(false)], 1)


def nce_loss(
    weights: Any,
    biases: Any,
    labels: Any,
    inputs: Any,
    num_sampled: int,
    num_classes: int,
    num_true: int = 1,
    sampled_values: Any = None,
    remove_accidental_hits: bool = False,
    partition_strategy: str = "mod",  # without effect on one table
    name: str = "nce_loss",
) -> Tensor:
    with name_scope(name, values=[inputs, labels]):
        sampler = num_true, num_sampled, num_classes, None
        logits, targets = _sampled_logits(
            weights, biases, labels, inputs, sampler, sampled_values, remove_accidental_hits
        )
        losses = sigmoid_cross_entropy_with_logits(labels=stop_gradient(targets), logits=logits)
        total: Tensor = reduce_sum(losses, 1)
        return total


def sampled_softmax_loss(
    weights: Any,
    biases: Any,
    labels: Any,
    inputs: Any,
    num_sampled: int,
    num_classes: int,
    num_true: int = 1,
    sampled_values: Any = None,
    remove_accidental_hits: bool = True,
    partition_strategy: str = "mod",  # without effect on one table
    name: str = "sampled_softmax_loss",
    seed: int | None = None,
) -> Tensor:
    with name_scope(name, values=[inputs, labels]):
        sampler = num_true, num_sampled, num_classes, seed
        logits, targets = _sampled_logits(
            weights, biases, labels, inputs, sampler, sampled_values, remove_accidental_hits
        )
        return softmax_cross_entropy_with_logits_v2(stop_gradient(targets), logits)
