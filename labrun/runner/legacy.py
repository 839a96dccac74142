"""The numpy and Python that TensorFlow 1 scripts were written for."""

from __future__ import annotations

import collections
import collections.abc
import gc
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from labrun.runner.patches import replaced

_reshape, _fromstring = np.reshape, np.fromstring


def _reshape_by_any_name(a: Any, *args: Any, **options: Any) -> Any:
    if "newshape" in options:
        options["shape"] = options.pop("newshape")
    return _reshape(a, *args, **options)


def _from_bytes_or_text(string: Any, dtype: Any = float, count: int = -1, sep: str = "") -> Any:
    if sep:
        return _fromstring(string, dtype, count, sep=sep)
    return np.frombuffer(string, dtype, count).copy()


_NUMPY_NAMES: dict[str, Any] = {
    "reshape": _reshape_by_any_name,
    "fromstring": _from_bytes_or_text,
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
    # TFRecord lessons call array.tostring(). A built-in type's own dict is the only way to add it.
    gc.get_referents(vars(np.ndarray))[0].setdefault("tostring", np.ndarray.tobytes)
    with (
        np.printoptions(legacy="1.25"),
        replaced(np, **_NUMPY_NAMES),
        replaced(time, clock=time.perf_counter),
        replaced(collections, **_COLLECTIONS_NAMES),
    ):
        yield
