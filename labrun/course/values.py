"""Arrays as text, abbreviated when they are large."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

LARGEST_IN_FULL = 64


def format_value(value: Any, width: int = 60) -> str:
    """Rows one under another, and blocks apart, so that the shape can be seen."""
    if value is None:
        return "..."
    array = _showable(value)
    return np.array2string(
        array,
        max_line_width=width,
        threshold=LARGEST_IN_FULL,
        edgeitems={1: 3, 2: 2}.get(array.ndim, 1),
        formatter={"float_kind": _float, "object": _short, "numpystr": _short}
        if array.size == 1 or array.dtype.kind != "f"
        else None,
        precision=4,
    )


def format_inline(value: Any) -> str:
    """On one line, as it would be typed."""
    text = np.array2string(
        _showable(value),
        separator=", ",
        threshold=LARGEST_IN_FULL // 2,
        edgeitems=2,
        formatter={"float_kind": _float, "int_kind": str, "object": _short, "numpystr": _short},
    )
    return " ".join(text.split())


def format_shape(shape: Iterable[int | None] | None) -> str:
    sizes = ["..."] if shape is None else ["?" if size is None else str(size) for size in shape]
    return f"[{', '.join(sizes)}]"


def _showable(value: Any) -> np.ndarray[Any, Any]:
    """numpy keeps both ends of every axis, which for many axes is still too much."""
    array = np.asarray(value)
    return array.ravel() if array.ndim > 4 and array.size > LARGEST_IN_FULL else array


def _float(number: Any) -> str:
    return f"{number:.6g}"


def _short(item: Any) -> str:
    text = repr(item.item() if isinstance(item, np.generic) else item)
    return text if len(text) <= 40 else text[:37] + "..."
