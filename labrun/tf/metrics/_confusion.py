"""Metrics that count right and wrong answers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from labrun.engine import dtypes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.ops.arithmetic import div_no_nan
from labrun.engine.ops.cast import cast, to_double, to_float, to_int64
from labrun.engine.ops.create import constant
from labrun.engine.ops.gather import scatter_nd
from labrun.engine.ops.layout import stack
from labrun.engine.ops.logic import equal
from labrun.engine.ops.matmul import matmul
from labrun.engine.ops.reduce import reduce_sum
from labrun.engine.ops.shape import identity, reshape
from labrun.tf._core.graphs import add_to_collections, control_dependencies
from labrun.tf._maths.assertions import assert_within
from labrun.tf.metrics._streaming import Collections, Metric, each_weight, metric, paired, running

# For each outcome, the label and the prediction.
_OUTCOMES = {
    "true_positives": (True, True),
    "false_negatives": (True, False),
    "true_negatives": (False, False),
    "false_positives": (False, True),
}


def _is(values: Tensor, truth: bool) -> Tensor:
    return to_float(equal(cast(values, dtypes.bool_), truth))


def _of_outcomes(default_name: str, *outcomes: str) -> Callable[..., Metric]:
    """The count of one outcome, or the first's share of two."""

    def function(
        labels: Any,
        predictions: Any,
        weights: Any = None,
        metrics_collections: Collections = None,
        updates_collections: Collections = None,
        name: str | None = None,
    ) -> Metric:
        with name_scope(name, default_name, [labels, predictions]):
            wanted, found = paired(labels, predictions)
            totals = []
            for outcome in outcomes:
                label, prediction = _OUTCOMES[outcome]
                hits = _is(wanted, label) * _is(found, prediction)
                count = reduce_sum(hits * each_weight(hits, weights))
                totals.append(running(f"{outcome}/count" if outcomes[1:] else "count", count))
            formula = (lambda a, b: div_no_nan(a, a + b)) if outcomes[1:] else identity
            return metric(formula, totals, metrics_collections, updates_collections)

    return function


true_positives, false_negatives, true_negatives, false_positives = (
    _of_outcomes(outcome, outcome) for outcome in _OUTCOMES
)
precision = _of_outcomes("precision", "true_positives", "false_positives")
recall = _of_outcomes("recall", "true_positives", "false_negatives")


def auc(
    labels: Any,
    predictions: Any,
    weights: Any = None,
    num_thresholds: int = 200,
    metrics_collections: Collections = None,
    updates_collections: Collections = None,
    curve: str = "ROC",
    name: str | None = None,
) -> Metric:
    """The area by the trapezoidal rule, over evenly spaced thresholds."""
    if curve not in ("ROC", "PR"):
        raise ValueError(f"Expected curve 'ROC' or 'PR', found {curve!r}.")

    def area(tp: Tensor, fn: Tensor, tn: Tensor, fp: Tensor, tiny: float = 1e-6) -> Tensor:
        recalled = (tp + tiny) / (tp + fn + tiny)
        if curve == "ROC":
            x, y = fp / (fp + tn + tiny), recalled
        else:
            x, y = recalled, (tp + tiny) / (tp + fp + tiny)
        total: Tensor = reduce_sum((x[:-1] - x[1:]) * (y[:-1] + y[1:]) / 2)
        return total

    with name_scope(name, "auc", [labels, predictions]):
        wanted, scores = paired(labels, to_float(predictions))
        inner = [[i / (num_thresholds - 1)] for i in range(1, num_thresholds - 1)]
        message = "predictions must be in [0, 1]: give probabilities, not logits."
        with control_dependencies(assert_within(scores, 0, 1, message)):
            row = reshape(scores, [1, -1])
        above = row > constant([[-1e-7], *inner, [1 + 1e-7]])
        each, totals = each_weight(scores, weights), []
        for outcome, (label, prediction) in _OUTCOMES.items():
            counts = matmul(_is(above, prediction), reshape(_is(wanted, label) * each, [-1, 1]))
            totals.append(running(outcome, reshape(counts, [-1]), [num_thresholds]))
        return metric(area, totals, metrics_collections, updates_collections)


def mean_iou(
    labels: Any,
    predictions: Any,
    num_classes: int,
    weights: Any = None,
    metrics_collections: Collections = None,
    updates_collections: Collections = None,
    name: str | None = None,
) -> Metric:
    """Its update gives the confusion matrix, as in TensorFlow."""
    with name_scope(name, "mean_iou", [labels, predictions]):
        wanted, found = to_int64(labels), to_int64(predictions)
        cells = stack([reshape(wanted, [-1]), reshape(found, [-1])], 1)
        each, sizes = reshape(each_weight(to_double(wanted), weights), [-1]), [num_classes] * 2
        matrix, update = running("total_confusion_matrix", scatter_nd(cells, each, sizes), sizes)
        both = reshape(matrix, [-1])[:: num_classes + 1]
        either = reduce_sum(matrix, 0) + reduce_sum(matrix, 1) - both
        present = reduce_sum(to_double(either > 0))
        value = to_float(div_no_nan(reduce_sum(div_no_nan(both, either)), present), "mean_iou")
    add_to_collections(metrics_collections or (), value)
    add_to_collections(updates_collections or (), update)
    return value, update
