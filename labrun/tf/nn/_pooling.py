"""The pools of tf.nn."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import OpDef, convert_to_tensor
from labrun.engine.ops.pool import AvgPool, MaxPool
from labrun.engine.ops.shape import either, expand_dims, squeeze
from labrun.tf._core.numbering import skip_nodes
from labrun.tf.nn._windows import in_format, padding_name, per_axis, spatial_rank


def _pooling(kind: type[OpDef], rank: int, default_name: str) -> Callable[..., Tensor]:
    def function(
        value: Any = None,
        ksize: Any = None,
        strides: Any = None,
        padding: Any = None,
        data_format: str | None = None,
        name: str | None = None,
        input: Any = None,
    ) -> Tensor:
        value = either(input, value, "input or value")
        if ksize is None:
            raise TypeError("A pool needs ksize, the size of its window.")
        attrs: dict[str, Any] = {
            "ksize": per_axis(ksize, rank, "ksize", data_format),
            "strides": per_axis(strides, rank, "strides", data_format),
            "padding": padding_name(padding),
        }
        with name_scope(name, default_name, [value]) as scope:

            def pooled(x: Tensor) -> Tensor:
                if rank == 2:
                    return kind.apply(x, name=scope, **attrs)
                return squeeze(kind.apply(expand_dims(x, 1), name=scope, **attrs), [1])

            return in_format(data_format, value, pooled)

    return function


max_pool, avg_pool = _pooling(MaxPool, 2, "MaxPool"), _pooling(AvgPool, 2, "AvgPool")
max_pool1d, avg_pool1d = _pooling(MaxPool, 1, "MaxPool1d"), _pooling(AvgPool, 1, "AvgPool1D")
max_pool2d = _pooling(MaxPool, 2, "MaxPool2d")


def pool(
    input: Any,
    window_shape: Any,
    pooling_type: str,
    padding: str,
    *,
    strides: Any = None,
    name: str | None = None,
    data_format: str | None = None,
) -> Tensor:
    by_type = {"MAX": (max_pool1d, max_pool), "AVG": (avg_pool1d, avg_pool)}
    if pooling_type not in by_type:
        raise ValueError(f"Expected pooling_type 'MAX' or 'AVG', found {pooling_type!r}.")
    with name_scope(name, f"{pooling_type.lower()}_pool", [input]) as scope:
        x = convert_to_tensor(input, name="input")
        function = by_type[pooling_type][spatial_rank(x, "an input") - 1]
        skip_nodes(1)
        return function(x, window_shape, strides, padding, data_format, scope)
