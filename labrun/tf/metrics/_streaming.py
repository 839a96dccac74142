"""What every metric is: a formula over totals, which local variables keep from batch to batch."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from labrun.engine.graph import Tensor
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.broadcast import broadcast_to
from labrun.engine.ops.create import zeros
from labrun.engine.ops.shape import identity, shape
from labrun.engine.ops.state import assign_add
from labrun.tf._core.graphs import GraphKeys, add_to_collections, init_scope
from labrun.tf._core.variables import Variable
from labrun.tf.losses._weighting import check_alike, lined_up, rank_of, weights_for

Metric = tuple[Tensor, Tensor]  # its value so far, and the same after counting one more batch
Collections = Iterable[str] | None


class Total(NamedTuple):
    before: Tensor
    after: Tensor


def running(name: str, amount: Tensor, sizes: Iterable[int] = ()) -> Total:
    keys = [GraphKeys.LOCAL_VARIABLES, GraphKeys.METRIC_VARIABLES]
    with init_scope():
        total = Variable(lambda: zeros(list(sizes), amount.dtype), False, keys, name=name)
    return Total(total.value(), assign_add(total, amount))


def metric(
    formula: Callable[..., Tensor],
    totals: Iterable[Total],
    values: Collections,
    updates: Collections,
) -> Metric:
    before, after = zip(*totals, strict=True)
    value, update = identity(formula(*before), "value"), identity(formula(*after), "update_op")
    add_to_collections(values or (), value)
    add_to_collections(updates or (), update)
    return value, update


def paired(labels: Any, predictions: Any) -> tuple[Tensor, Tensor]:
    found = convert_to_tensor(predictions)
    wanted = lined_up(labels, rank_of(found))
    found = lined_up(found, rank_of(wanted))
    check_alike(wanted, found)
    return wanted, found


def each_weight(values: Tensor, weights: Any) -> Tensor:
    """A weight for each of the float values."""
    given = 1.0 if weights is None else lined_up(weights, rank_of(values), may_grow=True)
    return broadcast_to(weights_for(values, given), shape(values))
