"""Looking up embeddings, and the losses that train them on a sample of the classes."""

from __future__ import annotations

from typing import Any

import numpy as np

from labrun.engine import dtypes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops import create
from labrun.engine.ops.candidates import log_uniform_candidate_sampler
from labrun.engine.ops.cast import cast
from labrun.engine.ops.functions import log
from labrun.engine.ops.gather import gather
from labrun.engine.ops.layout import concat
from labrun.engine.ops.logic import equal
from labrun.engine.ops.matmul import matmul
from labrun.engine.ops.reduce import cumsum, reduce_any, reduce_sum
from labrun.engine.ops.shape import expand_dims, identity, rank, reshape, shape, stop_gradient
from labrun.tf._core.clipping import clip_by_norm
from labrun.tf.nn._softmax import (
    sigmoid_cross_entropy_with_logits,
    softmax_cross_entropy_with_logits_v2,
)


def _rows(params: Any, ids: Tensor, strategy: str, name: str | None = None) -> Tensor:
    """A list holds the shards of one table. Ids are dealt to them in turn ("mod") or in runs."""
    shards = params if isinstance(params, list | tuple) else [params]
    if len(shards) == 1:
        return gather(shards[0], ids, name=name)
    if strategy == "mod":
        starts = cumsum([shape(shard, out_type=ids.dtype)[0] for shard in shards], exclusive=True)
        ids = gather(starts, ids % len(shards)) + ids // len(shards)
    elif strategy != "div":
        raise ValueError(f"Expected partition_strategy 'mod' or 'div', found {strategy!r}.")
    return gather(concat(shards, 0), ids, name=name)


def embedding_lookup(
    params: Any,
    ids: Any,
    partition_strategy: str = "mod",
    name: str | None = None,
    validate_indices: bool = True,  # without effect in TensorFlow too
    max_norm: Any = None,
) -> Tensor:
    with name_scope(name, "embedding_lookup", [params, ids]) as scope:
        ids = convert_to_tensor(ids, name="ids")
        rows = _rows(params, ids, partition_strategy, scope)
        if max_norm is not None:
            rows = clip_by_norm(rows, max_norm, create.range(rank(ids), rank(rows)))
        return identity(rows)


def _sampled_logits(
    weights: Any,
    biases: Any,
    labels: Any,
    inputs: Any,
    sampler: tuple[int, int, int, int | None],
    sampled_values: Any,
    remove_accidental_hits: bool,
    strategy: str,
) -> tuple[Tensor, Tensor]:
    """Each row's logits and targets: those of its true classes, then those of the sample."""
    num_true, num_sampled, num_classes, seed = sampler
    labels = cast(labels, dtypes.int64)
    by_row = reshape(labels, [-1, num_true])
    if sampled_values is None:
        sampled_values = log_uniform_candidate_sampler(
            labels, num_true, num_sampled, True, num_classes, seed
        )
    drawn, true_counts, drawn_counts = map(stop_gradient, sampled_values)
    drawn, inputs = cast(drawn, dtypes.int64), convert_to_tensor(inputs)

    def offsets(classes: Tensor, counts: Tensor) -> Tensor:
        # A class that is drawn often is expected often, so its logit is lowered to match.
        return _rows(biases, classes, strategy) - log(cast(counts, inputs.dtype))

    true = reduce_sum(_rows(weights, by_row, strategy) * expand_dims(inputs, 1), 2)
    true += offsets(by_row, true_counts)
    false = matmul(inputs, _rows(weights, drawn, strategy), transpose_b=True)
    false += offsets(drawn, drawn_counts)
    if remove_accidental_hits:
        hits = reduce_any(equal(expand_dims(by_row, 2), drawn), 1)
        false += cast(hits, inputs.dtype) * float(np.finfo(np.float32).min)
    targets = [create.ones_like(true) / num_true, create.zeros_like(false)]
    return concat([true, false], 1), concat(targets, 1)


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
    partition_strategy: str = "mod",
    name: str = "nce_loss",
) -> Tensor:
    with name_scope(name, values=[inputs, labels]):
        sampler = num_true, num_sampled, num_classes, None
        options = sampled_values, remove_accidental_hits, partition_strategy
        logits, targets = _sampled_logits(weights, biases, labels, inputs, sampler, *options)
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
    partition_strategy: str = "mod",
    name: str = "sampled_softmax_loss",
    seed: int | None = None,
) -> Tensor:
    with name_scope(name, values=[inputs, labels]):
        sampler = num_true, num_sampled, num_classes, seed
        options = sampled_values, remove_accidental_hits, partition_strategy
        logits, targets = _sampled_logits(weights, biases, labels, inputs, sampler, *options)
        return softmax_cross_entropy_with_logits_v2(stop_gradient(targets), logits)
