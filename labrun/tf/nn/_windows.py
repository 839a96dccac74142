"""The spellings that convolutions and pools share: sizes, padding and the place of the channels."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from labrun.engine import shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.layout import transpose

_FORMATS = {None: False, "NHWC": False, "NWC": False, "channels_last": False}
_FORMATS |= {"NCHW": True, "NCW": True, "channels_first": True}


def channels_first(data_format: str | None) -> bool:
    if data_format not in _FORMATS:
        raise ValueError(f"Expected a data_format such as 'NHWC' or 'NCHW', found {data_format!r}.")
    return _FORMATS[data_format]


def channels_last(x: Any, data_format: str | None) -> Any:
    if not channels_first(data_format):
        return x
    x = convert_to_tensor(x)
    return transpose(x, [0, *range(2, _rank(x, data_format)), 1])


def in_format(data_format: str | None, x: Any, function: Callable[[Any], Tensor]) -> Tensor:
    """Apply a function of channels-last data to data in any format."""
    y = function(channels_last(x, data_format))
    if not channels_first(data_format):
        return y
    last = _rank(y, data_format) - 1
    return transpose(y, [0, last, *range(1, last)])


def _rank(x: Tensor, data_format: str | None) -> int:
    return len(x.dims) if x.dims is not None else 3 if data_format == "NCW" else 4


def spatial_rank(x: Tensor, what: str) -> int:
    if x.dims is None or len(x.dims) not in (3, 4):
        raise ValueError(
            f"Expected {what} of rank 3 (sequences) or 4 (images), found {shapes.show(x.dims)}."
        )
    return len(x.dims) - 2


def per_axis(sizes: Any, rank: int, what: str, data_format: str | None = None) -> tuple[int, ...]:
    """One number, one for each of `rank` spatial axes, or one for every axis, as NHWC sizes.

    A sequence is taken as an image of height 1.
    """
    sizes = 1 if sizes is None else sizes
    given = [int(n) for n in sizes] if hasattr(sizes, "__len__") else [int(sizes)]
    if len(given) in (1, rank):
        given = [1, *given * (rank // len(given)), 1]
    elif len(given) != rank + 2:
        raise ValueError(f"Expected 1, {rank} or {rank + 2} numbers for {what}, found {given}.")
    elif channels_first(data_format):
        given.append(given.pop(1))
    return (given[0], *[1] * (2 - rank), *given[1:])


def padding_name(padding: Any) -> str:
    if padding not in ("SAME", "VALID"):
        raise advised(
            ValueError(f"Expected padding 'SAME' or 'VALID', found {padding!r}."),
            "The functions of tf.nn want it in capitals.",
        )
    return str(padding)
