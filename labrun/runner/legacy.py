"""The numpy and Python that TensorFlow 1 scripts were written for."""

from __future__ import annotations

import collections
import collections.abc
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from labrun.runner.patches import replaced

_NUMPY_NAMES: dict[str, Any] = {
    "int": int,
    "float": float,
    "complex": complex,
    "object": object,
    "str": str,
    "unicode": str,
    "float_": np.float64,
    "complex_": np.complex128,
    "string_": np.bytes_,
    "unicode_": np.str_,
    "NaN": math.nan,
    "NAN": math.nan,
    "Inf": math.inf,
    "Infinity": math.inf,
    "infty": math.inf,
    "PINF": math.inf,
    "NINF": -math.inf,
    "math": math,
    "alltrue": np.all,
    "sometrue": np.any,
    "product": np.prod,
    "cumproduct": np.cumprod,
    "round_": np.round,
    "mat": np.asmatrix,
    "row_stack": np.vstack,
    "trapz": np.trapezoid,
    "in1d": lambda values, *args, **options: np.isin(values, *args, **options).ravel(),
    "asscalar": lambda array: array.item(),
    "asfarray": lambda values, dtype=np.float64: np.asarray(values, dtype),
}
_COLLECTIONS_NAMES = {
    name: getattr(collections.abc, name)
    for name in ("Callable", "Iterable", "Iterator", "Mapping", "MutableMapping", "Sequence")
}


@contextmanager
def old_habits() -> Iterator[None]:
    """Print `[3, 0.1]` rather than `[np.int32(3), np.float32(0.1)]`, and restore removed names."""
    with (
        np.printoptions(legacy="1.25"),
        replaced(np, **_NUMPY_NAMES),
        replaced(time, clock=time.perf_counter),
        replaced(collections, **_COLLECTIONS_NAMES),
    ):
        yield
