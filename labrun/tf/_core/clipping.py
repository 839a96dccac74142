"""Limiting values and gradients."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from labrun.engine import shapes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.arithmetic import maximum, minimum
from labrun.engine.ops.create import ones_like
from labrun.engine.ops.functions import sqrt
from labrun.engine.ops.gather import IndexedSlices
from labrun.engine.ops.layout import stack
from labrun.engine.ops.logic import where
from labrun.engine.ops.reduce import l2_loss, reduce_sum
from labrun.engine.ops.shape import identity


def _values(t: Any) -> Tensor:
    return t.values if isinstance(t, IndexedSlices) else convert_to_tensor(t, name="t")


def _mapped(t: Any, function: Callable[[Tensor], Tensor]) -> Any:
    """Apply a function to a tensor, or to the rows that IndexedSlices hold."""
    values = _values(t)
    result = function(values)
    result.dims = shapes.merge(values.dims, result.dims)
    return (
        IndexedSlices(result, t.indices, t.dense_shape) if isinstance(t, IndexedSlices) else result
    )


def clip_by_value(t: Any, clip_value_min: Any, clip_value_max: Any, name: str | None = None) -> Any:
    with name_scope(name, "clip_by_value", [t, clip_value_min, clip_value_max]) as scope:
        return _mapped(t, lambda x: maximum(minimum(x, clip_value_max), clip_value_min, scope))


def clip_by_norm(t: Any, clip_norm: Any, axes: Any = None, name: str | None = None) -> Any:
    with name_scope(name, "clip_by_norm", [t, clip_norm]) as scope:

        def clipped(x: Tensor) -> Tensor:
            squares = reduce_sum(x * x, axes, keepdims=True)
            # The root of zero has no gradient, so it is never taken.
            norm = where(
                squares > 0, sqrt(where(squares > 0, squares, ones_like(squares))), squares
            )
            return identity(x * clip_norm / maximum(norm, clip_norm), scope)

        return _mapped(t, clipped)


def global_norm(t_list: Iterable[Any], name: str | None = None) -> Tensor:
    present = [t for t in t_list if t is not None]
    with name_scope(name, "global_norm", present):
        return sqrt(reduce_sum(stack([l2_loss(_values(t)) for t in present])) * 2, "global_norm")


def clip_by_global_norm(
    t_list: Iterable[Any], clip_norm: Any, use_norm: Tensor | None = None, name: str | None = None
) -> tuple[list[Any], Tensor]:
    t_list = list(t_list)
    norm = global_norm(t_list, name) if use_norm is None else convert_to_tensor(use_norm)
    with name_scope(name, "clip_by_global_norm", [norm]):
        # norm - norm is NaN for an infinite norm, which spoils every result as in TensorFlow.
        scale = clip_norm / maximum(norm, clip_norm) + (norm - norm)
        return [None if t is None else _mapped(t, lambda x: x * scale) for t in t_list], norm
