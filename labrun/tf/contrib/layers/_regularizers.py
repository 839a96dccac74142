"""Regularizers: functions from weights to a penalty, or to None for no penalty."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterable
from typing import Any

from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops import arithmetic
from labrun.engine.ops.create import constant
from labrun.engine.ops.reduce import l2_loss, reduce_sum
from labrun.tf._core.graphs import GraphKeys, add_to_collection, get_collection

Regularizer = Callable[[Any], Tensor | None]


def _scaled(default_name: str, measure: Callable[[Any], Tensor]) -> Callable[..., Regularizer]:
    def make(scale: Any, scope: str | None = None) -> Regularizer:
        if isinstance(scale, numbers.Integral) or (isinstance(scale, numbers.Real) and scale < 0):
            raise advised(
                ValueError(f"Expected a float of 0 or more as the scale, found {scale!r}."),
                "Write it with a decimal point, as in 0.001 or 1.0.",
            )

        def penalty(weights: Any, name: str | None = None) -> Tensor | None:
            if isinstance(scale, numbers.Real) and scale == 0:
                return None
            with name_scope(name or scope, default_name, [weights]) as inner:
                factor = convert_to_tensor(scale, weights.dtype, "scale")
                return arithmetic.multiply(factor, measure(weights), inner)

        return penalty

    return make


l1_regularizer = _scaled("l1_regularizer", lambda weights: reduce_sum(arithmetic.abs(weights)))
l2_regularizer = _scaled("l2_regularizer", l2_loss)


def sum_regularizer(
    regularizer_list: Iterable[Regularizer | None], scope: str | None = None
) -> Regularizer | None:
    parts = [part for part in regularizer_list if part is not None]

    def penalty(weights: Any) -> Tensor | None:
        with name_scope(scope, "sum_regularizer", [weights]) as inner:
            terms = [term for part in parts if (term := part(weights)) is not None]
            return arithmetic.add_n(terms, inner) if terms else None

    return penalty if parts else None


def l1_l2_regularizer(
    scale_l1: float = 1.0, scale_l2: float = 1.0, scope: str | None = None
) -> Regularizer | None:
    scope = scope or "l1_l2_regularizer"
    if scale_l1 == 0 or scale_l2 == 0:
        return l2_regularizer(scale_l2, scope) if scale_l1 == 0 else l1_regularizer(scale_l1, scope)
    return sum_regularizer([l1_regularizer(scale_l1), l2_regularizer(scale_l2)], scope)


def apply_regularization(regularizer: Regularizer, weights_list: Any = None) -> Tensor:
    weights_list = weights_list or get_collection(GraphKeys.WEIGHTS)
    if not weights_list:
        raise ValueError("Give weights_list, or add the weights to tf.GraphKeys.WEIGHTS.")
    with name_scope("get_regularization_penalty", values=weights_list) as scope:
        penalties = [regularizer(weights) for weights in weights_list]
        total = arithmetic.add_n([constant(0.0) if p is None else p for p in penalties], scope)
    add_to_collection(GraphKeys.REGULARIZATION_LOSSES, total)
    return total
