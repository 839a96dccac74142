"""numpy as it was in version 1.18."""

from __future__ import annotations

import ctypes
import math
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from labrun.runner.patches import replaced

_array, _reshape, _fromstring, _loadtxt = np.array, np.reshape, np.fromstring, np.loadtxt

# These count on today's np.array to refuse rows of different lengths.
_LIBRARIES = {"labrun", "matplotlib", "numpy", "pandas", "scipy", "sklearn"}

# Where CPython keeps a type's flags: after the object's header, its size and 18 more fields.
_FLAGS_OFFSET = object.__basicsize__ + 19 * ctypes.sizeof(ctypes.c_void_p)
_IMMUTABLE_TYPE = 1 << 8


def _reshape_by_any_name(a: Any, *args: Any, **options: Any) -> Any:
    if "newshape" in options:
        options["shape"] = options.pop("newshape")
    return _reshape(a, *args, **options)


def _from_bytes_or_text(string: Any, dtype: Any = float, count: int = -1, sep: str = "") -> Any:
    if sep:
        return _fromstring(string, dtype, count, sep=sep)
    return np.frombuffer(string, dtype, count).copy()


def _array_of_any_rows(object: Any, *args: Any, **options: Any) -> Any:
    """Rows of different lengths, such as sentences, make an array of objects."""
    try:
        return _array(object, *args, **options)
    except ValueError as error:
        if sys._getframe(1).f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES:
            raise
        if options.get("copy") is False:  # it used to mean "only if needed"
            options["copy"] = None
            return _array(object, *args, **options)
        if args or options or "inhomogeneous" not in str(error):
            raise
        return _array(object, dtype="O")


def _load_text(*args: Any, **options: Any) -> Any:
    """Converters are given bytes: the iris lessons look up b"Iris-setosa"."""
    if options.get("converters"):
        options.setdefault("encoding", "bytes")
    return _loadtxt(*args, **options)


def _of_any_iterable(stack: Callable[..., Any]) -> Callable[..., Any]:
    return lambda tup, **options: stack(list(tup) if isinstance(tup, Iterator) else tup, **options)


def _of_any_rank(convert: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """An array of one element is a number, as in `"%f" % sess.run(bias)`."""
    return lambda array: convert(np.asarray(array).reshape(()) if array.size == 1 else array)


_NAMES: dict[str, Any] = {
    "reshape": _reshape_by_any_name,
    "fromstring": _from_bytes_or_text,
    "array": _array_of_any_rows,
    "loadtxt": _load_text,
    "hstack": _of_any_iterable(np.hstack),
    "vstack": _of_any_iterable(np.vstack),
    "int": int,
    "int0": np.intp,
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
    "warnings": warnings,
    "RankWarning": np.exceptions.RankWarning,
    "VisibleDeprecationWarning": np.exceptions.VisibleDeprecationWarning,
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
_METHODS: dict[str, Any] = {
    "__float__": _of_any_rank(np.ndarray.__float__),
    "__int__": _of_any_rank(np.ndarray.__int__),
    "tostring": np.ndarray.tobytes,
    "ptp": lambda array, *args, **options: np.ptp(array, *args, **options),
}


@contextmanager
def _methods_replaced(builtin: type, **methods: Any) -> Iterator[None]:
    """`replaced` for a type written in C, which refuses new attributes until a flag is cleared."""
    flags = ctypes.c_ulong.from_address(id(builtin) + _FLAGS_OFFSET)
    if flags.value != builtin.__flags__:  # another layout: write nothing into it
        yield
        return
    immutable = flags.value & _IMMUTABLE_TYPE
    flags.value &= ~immutable
    try:
        with replaced(builtin, **methods):
            yield
    finally:
        flags.value |= immutable


@contextmanager
def restored() -> Iterator[None]:
    """Print `[3, 0.1]` rather than `[np.int32(3), np.float32(0.1)]`, and restore removed names."""
    with (
        np.printoptions(legacy="1.25"),
        replaced(np, **_NAMES),
        _methods_replaced(np.ndarray, **_METHODS),
    ):
        yield
