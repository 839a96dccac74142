"""Metrics that are a running mean of something."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from labrun.engine.graph import Tensor, name_scope
from labrun.engine.ops.arithmetic import div_no_nan, squared_difference
from labrun.engine.ops.cast import cast, to_float
from labrun.engine.ops.functions import sqrt
from labrun.engine.ops.logic import equal
from labrun.engine.ops.reduce import reduce_sum
from labrun.tf.metrics._streaming import (
    Collections,
    Metric,
    Total,
    each_weight,
    metric,
    paired,
    running,
)


def _sums(values: Any, weights: Any) -> list[Total]:
    floats = to_float(values)
    each = each_weight(floats, weights)
    return [running("total", reduce_sum(floats * each)), running("count", reduce_sum(each))]


def mean(
    values: Any,
    weights: Any = None,
    metrics_collections: Collections = None,
    updates_collections: Collections = None,
    name: str | None = None,
) -> Metric:
    with name_scope(name, "mean", [values]):
        return metric(div_no_nan, _sums(values, weights), metrics_collections, updates_collections)


def _mean_of(
    default_name: str,
    compare: Callable[[Tensor, Tensor], Tensor],
    formula: Callable[[Tensor, Tensor], Tensor] = div_no_nan,
) -> Callable[..., Metric]:
    def function(
        labels: Any,
        predictions: Any,
        weights: Any = None,
        metrics_collections: Collections = None,
        updates_collections: Collections = None,
        name: str | None = None,
    ) -> Metric:
        with name_scope(name, default_name, [labels, predictions]):
            totals = _sums(compare(*paired(labels, predictions)), weights)
            return metric(formula, totals, metrics_collections, updates_collections)

    return function


accuracy = _mean_of("accuracy", lambda wanted, found: equal(cast(found, wanted.dtype), wanted))
mean_absolute_error = _mean_of("mean_absolute_error", lambda wanted, found: abs(found - wanted))
mean_squared_error = _mean_of("mean_squared_error", squared_difference)
root_mean_squared_error = _mean_of(
    "root_mean_squared_error", squared_difference, lambda total, n: sqrt(div_no_nan(total, n))
)
