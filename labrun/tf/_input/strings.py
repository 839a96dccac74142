"""Ops on strings, which are object arrays of bytes."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import labrun.tf as tf
from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import BOOL, REAL, Kernel, OpDef, Spec, convert_to_tensor
from labrun.engine.ops.sparse import SparseTensor
from labrun.engine.values import strings


class OnStrings(OpDef, family=True):
    shape_blind = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        for other in self.inputs[1:]:
            dims = shapes.broadcast(dims, other.dims)
        return [(dtypes.string, dims)]

    def each(self, function: Callable[..., Any]) -> Kernel:
        kernel: Kernel = np.frompyfunc(function, len(self.inputs), 1)
        return kernel


class AsString(OnStrings):
    signature = "input"
    kinds = REAL + BOOL

    def kernel(self) -> Kernel:
        if self.dtype.is_bool:
            return self.each(lambda value: b"true" if value else b"false")
        attrs = self.attrs
        precise = attrs["precision"] >= 0
        if not self.dtype.is_floating and (precise or attrs["scientific"] or attrs["shortest"]):
            raise ValueError(f"precision and notation are for floats, not {self.dtype.name}.")
        letter = "g" if attrs["shortest"] else "e" if attrs["scientific"] else "f"
        form = "%" + (f"{attrs['fill']}{attrs['width']}" if attrs["width"] >= 0 else "")
        form += f".{attrs['precision']}" * precise + (letter if self.dtype.is_floating else "d")
        return self.each(lambda value: (form % value).encode())


class StringJoin(OnStrings):
    signature = "*inputs:string"

    def kernel(self) -> Kernel:
        separator = self.attrs["separator"].encode()
        return self.each(lambda *parts: separator.join(parts))


class Substr(OnStrings):
    signature = "input:string, pos:index, len:index"

    def kernel(self) -> Kernel:
        by_character = self.attrs.get("unit") == "UTF8_CHAR"

        def part(whole: bytes, position: int, length: int) -> bytes:
            text = whole.decode() if by_character else whole
            if abs(position) > len(text):
                raise ValueError(f"Position {position} is outside {text!r:.80}.")
            found = text[position:][: None if length < 0 else length]
            return found.encode() if isinstance(found, str) else found

        return self.each(part)


class ReduceJoin(OnStrings):
    signature = "inputs:string, reduction_indices:static"
    shape_blind = False

    def _axes(self, rank: int) -> list[int]:
        return [shapes.axis_index(axis, rank) for axis in np.ravel(self.ints(1))]

    def infer(self) -> Sequence[Spec]:
        dims, keep = self.inputs[0].dims, self.attrs["keep_dims"]
        if dims is None or self.ints(1) is None:
            return [(dtypes.string, None)]
        axes = self._axes(len(dims))
        sizes = (1 if i in axes else n for i, n in enumerate(dims) if keep or i not in axes)
        return [(dtypes.string, tuple(sizes))]

    def kernel(self) -> Kernel:
        shape, separator = self.output_shape, self.attrs["separator"].encode()
        axes = self._axes(len(self.shape()))[::-1]  # the first is joined first, so is innermost
        groups = math.prod(shape), math.prod(self.shape()[axis] for axis in axes)

        def join(texts: Any) -> Any:
            table = np.moveaxis(texts, axes, range(-len(axes), 0)).reshape(groups)
            return strings([*map(separator.join, table)]).reshape(shape)

        return join


class StringSplit(OnStrings):
    """Splits at each of the delimiter's bytes."""

    signature = "input:string, delimiter:string"

    def infer(self) -> Sequence[Spec]:
        if not shapes.compatible(self.inputs[0].dims, (None,)):
            raise ValueError(f"Expected a list of strings, found shape {self.inputs[0].shape}.")
        return [(dtypes.int64, (None, 2)), (dtypes.string, (None,)), (dtypes.int64, (2,))]

    def tokens(self, text: bytes, delimiter: bytes) -> list[bytes]:
        if not delimiter or not text:
            return [bytes([byte]) for byte in text]
        found = re.split(b"[%b]" % re.escape(delimiter), text)
        return [*filter(None, found)] if self.attrs["skip_empty"] else found

    def kernel(self) -> Kernel:
        def split(texts: Any, delimiter: Any) -> list[Any]:
            return sparse_rows([self.tokens(text, delimiter.item()) for text in texts], object)

        return split


class StringSplitV2(StringSplit):
    """Splits as Python does."""

    def tokens(self, text: bytes, delimiter: bytes) -> list[bytes]:
        limit = self.attrs["maxsplit"]
        if limit == 0:
            return [text]
        found = text.split(delimiter or None, limit)
        # After the last word allowed, TensorFlow adds the rest even if it is empty.
        return [*found, b""] if not delimiter and len(found) == limit else found


def sparse_rows(rows: Sequence[Sequence[Any]], dtype: Any) -> list[Any]:
    """The indices, values and shape of a sparse matrix whose rows start with these values."""
    indices = [(i, j) for i, row in enumerate(rows) for j in range(len(row))]
    return [
        np.array(indices, np.int64).reshape(-1, 2),
        np.array([value for row in rows for value in row], dtype),
        np.array([len(rows), max(map(len, rows), default=0)], np.int64),
    ]


def as_string(
    input: Any,
    precision: int = -1,
    scientific: bool = False,
    shortest: bool = False,
    width: int = -1,
    fill: str = "",
    name: str | None = None,
) -> Tensor:
    if fill not in ("", " ", "0", "+", "-") or (scientific and shortest):
        raise ValueError("Expected one notation at most, and a fill of '0', ' ', '+' or '-'.")
    notation = {"precision": precision, "scientific": scientific, "shortest": shortest}
    return AsString.apply(input, name=name, width=width, fill=fill, **notation)


def string_join(inputs: Sequence[Any], separator: str = "", name: str | None = None) -> Tensor:
    return StringJoin.apply(inputs, name=name, separator=separator)


def substr(input: Any, pos: Any, len: Any, name: str | None = None, unit: str = "BYTE") -> Tensor:
    if unit not in ("BYTE", "UTF8_CHAR"):
        raise ValueError(f"Expected the unit 'BYTE' or 'UTF8_CHAR', found {unit!r}.")
    return Substr.apply(input, pos, len, name=name, unit=unit)


def reduce_join(
    inputs: Any,
    axis: Any = None,
    keep_dims: bool | None = None,
    separator: str = "",
    name: str | None = None,
    reduction_indices: Any = None,
    keepdims: bool | None = None,
) -> Tensor:
    with name_scope(name, "ReduceJoin", [inputs]):
        texts = convert_to_tensor(inputs)
        axis = reduction_indices if axis is None else axis
        if axis is None and texts.dims is None:
            axis = tf.range(tf.rank(texts) - 1, -1, -1)
        elif axis is None:
            axis = tf.constant(np.arange(len(texts.dims or ()), dtype=np.int32)[::-1])
        keep = bool(keep_dims or keepdims)
        return ReduceJoin.apply(texts, axis, keep_dims=keep, separator=separator)


def _sparse_split(
    kind: type[StringSplit], texts: Any, delimiter: Any, result: str, name: str | None, **attrs: Any
) -> Any:
    if result != "SparseTensor":
        raise ValueError(f"labrun splits into a SparseTensor only, not a {result}.")
    with name_scope(name, "StringSplit", [texts]):
        return SparseTensor(*kind.apply_all(texts, delimiter, **attrs))


def string_split(
    source: Any,
    sep: Any = None,
    skip_empty: bool = True,
    delimiter: Any = None,
    result_type: str = "SparseTensor",
    name: str | None = None,
) -> Any:
    delimiter = next(given for given in (sep, delimiter, " ") if given is not None)
    return _sparse_split(StringSplit, source, delimiter, result_type, name, skip_empty=skip_empty)


def split(
    input: Any = None,
    sep: Any = None,
    maxsplit: int = -1,
    result_type: str = "SparseTensor",
    source: Any = None,
    name: str | None = None,
) -> Any:
    texts, delimiter = input if source is None else source, "" if sep is None else sep
    return _sparse_split(StringSplitV2, texts, delimiter, result_type, name, maxsplit=maxsplit)
