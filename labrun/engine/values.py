"""Turns Python and numpy values into the arrays that constants and feeds hold."""

from __future__ import annotations

import math
from typing import Any, TypeAlias

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.dtypes import DType
from labrun.engine.errors import advised
from labrun.engine.tensor_shape import Dimension, TensorShape

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]

# The kinds of Python value that may become each kind of element.
_ACCEPTS = {"f": "fiub", "c": "cfiub", "i": "iub", "u": "iub", "b": "b", "O": "O"}


def _as_bytes(text: Any) -> bytes:
    if isinstance(text, str):
        return text.encode()
    if isinstance(text, bytes):
        return bytes(text)
    raise TypeError(f"Expected text, found {text!r}.")


def strings(value: Any) -> Array:
    """A string tensor's value: an object array of bytes, which keeps trailing zero bytes."""
    items = np.array(value, dtype=object)
    flat = items.reshape(-1)
    flat[:] = [_as_bytes(item) for item in flat]
    return items


def _plain(value: Any) -> Any:
    """Replace Dimensions by numbers, and refuse what no tensor can hold."""
    if isinstance(value, list | tuple | TensorShape):
        return [_plain(item) for item in value]
    if isinstance(value, Dimension):
        value = value.value
    if value is None:
        raise advised(
            TypeError("A tensor cannot hold None or an unknown size."),
            "In a shape, write -1 for the size to work out, or take it from tf.shape(x).",
        )
    if isinstance(value, int | float | complex | str | bytes | np.ndarray | np.generic):
        return value
    raise TypeError(f"Cannot make a tensor from a {type(value).__name__}: {value!r:.80}")


def _from_python(value: Any, dtype: DType | None) -> Array:
    try:
        array = np.array(value)
        if array.dtype.kind == "O":
            array = np.array(value := _plain(value))
    except ValueError:
        raise ValueError("The rows of a tensor must all have the same length.") from None
    if array.dtype.kind in "SUO":
        array = strings(value)
    if dtype is not None:
        if array.size and array.dtype.kind not in _ACCEPTS[dtype.kind]:
            raise advised(
                TypeError(f"Expected {dtype.name} values, found {value!r:.80}."),
                "TensorFlow never changes a dtype by itself: use tf.cast on the tensor.",
            )
        return array.astype(dtype.numpy, copy=False)
    if array.dtype == np.float64:
        return array.astype(np.float32)
    if array.dtype == np.int64 and np.array_equal(narrow := array.astype(np.int32), array):
        return narrow
    return array


def _from_numpy(value: Any, dtype: DType | None) -> Array:
    array = np.asarray(value)
    if dtype is None:
        dtype = dtypes.as_dtype(array.dtype)
    return strings(array) if dtype is dtypes.string else array.astype(dtype.numpy, order="C")


def to_array(value: Any, dtype: DType | None = None) -> Array:
    """A private copy. Python numbers default to 32 bits; numpy values keep their type."""
    if value is None:
        raise advised(
            ValueError("Expected a tensor or a value, found None."),
            "Look for a function without a `return`, or a gradient that does not exist.",
        )
    return (_from_numpy if hasattr(value, "__array__") else _from_python)(value, dtype)


def fit(array: Array, dims: tuple[int, ...]) -> Array:
    """Give a constant its shape. Too few values are padded with the last one."""
    flat, count = array.reshape(-1), math.prod(dims)
    if flat.size > count:
        raise ValueError(f"Shape {shapes.show(dims)} holds {count} values, found {flat.size}.")
    if flat.size == count:
        return flat.reshape(dims)
    if flat.size == 0:
        flat = np.array([b"" if flat.dtype == object else 0], flat.dtype)
    if flat.size == 1:
        return np.broadcast_to(flat, dims)
    return np.pad(flat, (0, count - flat.size), mode="edge").reshape(dims)
