"""The metrics of tf.metrics as they were first spelled, with the predictions before the labels."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from labrun.engine.graph import Tensor, name_scope
from labrun.engine.ops.cast import to_float
from labrun.engine.ops.logic import equal
from labrun.engine.ops.reduce import reduce_sum
from labrun.tf.metrics import _confusion, _means
from labrun.tf.metrics._streaming import Metric, each_weight


def _swapped(metric: Callable[..., Metric]) -> Callable[..., Metric]:
    return lambda predictions, labels, *args, **named: metric(labels, predictions, *args, **named)


streaming_accuracy, streaming_auc = _swapped(_means.accuracy), _swapped(_confusion.auc)
streaming_precision, streaming_recall = _swapped(_confusion.precision), _swapped(_confusion.recall)
streaming_mean_absolute_error = _swapped(_means.mean_absolute_error)
streaming_mean_squared_error = _swapped(_means.mean_squared_error)
streaming_root_mean_squared_error = _swapped(_means.root_mean_squared_error)


def accuracy(predictions: Any, labels: Any, weights: Any = None, name: str | None = None) -> Tensor:
    """Of one batch: it keeps no totals."""
    with name_scope(name, "accuracy", [predictions, labels]):
        right = to_float(equal(predictions, labels))
        each = each_weight(right, weights)
        share: Tensor = reduce_sum(right * each) / reduce_sum(each)
        return share


def aggregate_metric_map(
    names_to_tuples: Mapping[str, Metric],
) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    pairs = names_to_tuples.items()
    return {name: pair[0] for name, pair in pairs}, {name: pair[1] for name, pair in pairs}
