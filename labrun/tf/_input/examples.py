"""Tensors out of serialized Example messages."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.dtypes import DType, as_dtype
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import Kernel, Spec, convert_to_tensor
from labrun.engine.ops.create import constant
from labrun.engine.ops.shape import reshape
from labrun.engine.ops.sparse import SparseTensor
from labrun.engine.static import static_value
from labrun.engine.tensor_shape import TensorShape, as_dims
from labrun.tf._input.decoding import Parsing
from labrun.tf._input.strings import sparse_rows

_LISTS = {dtypes.string: "bytes_list", dtypes.float32: "float_list", dtypes.int64: "int64_list"}


class FixedLenFeature(NamedTuple):
    shape: Any
    dtype: Any
    default_value: Any = None


class VarLenFeature(NamedTuple):
    dtype: Any


def _stored(features: Any, key: str, dtype: DType) -> Sequence[Any] | None:
    kind = features[key].WhichOneof("kind") if key in features else None
    if kind is None:
        return None
    if kind != _LISTS[dtype]:
        found = next(own for own, name in _LISTS.items() if name == kind)
        raise ValueError(f"Expected {dtype.name} in the feature '{key}', found {found.name}.")
    return getattr(features[key], kind).value[:]  # type: ignore[no-any-return]


def _dense(features: Any, key: str, dtype: DType, size: int, default: Any) -> Sequence[Any]:
    values = _stored(features, key, dtype)
    if values is None and default.size != size:
        raise advised(
            ValueError(f"The record has no feature '{key}', only {sorted(features)}."),
            "Use the keys that the file was written with, or give a default_value.",
        )
    if values is not None and len(values) != size:
        raise advised(
            ValueError(f"Expected {size} values in the feature '{key}', found {len(values)}."),
            "Give FixedLenFeature the shape that was written, or use VarLenFeature.",
        )
    return default.ravel() if values is None else values


class ParseSingleExample(Parsing):
    """Gives the indices of all sparse features, their values, their shapes, then the dense ones."""

    signature = "serialized:string, *dense_defaults:any"
    returns_list = True
    rank = 0

    def keys(self) -> tuple[list[str], list[str]]:
        """Those of the sparse features, and those of the dense ones."""
        return self.attrs["sparse_keys"], self.attrs["dense_keys"]

    def infer(self) -> Sequence[Spec]:
        what = "a batch of records" if self.rank else "one record (parse_example takes a batch)"
        rows = shapes.with_rank(self.inputs[0].dims, self.rank, what)
        sparse = self.attrs["sparse_types"]
        dense = zip(self.attrs["Tdense"], self.attrs["dense_shapes"], strict=True)
        return [
            *[(dtypes.int64, (None, self.rank + 1))] * len(sparse),
            *[(dtype, (None,)) for dtype in sparse],
            *[(dtypes.int64, (self.rank + 1,))] * len(sparse),
            *[(dtype, (*rows, *(as_dims(shape) or ()))) for dtype, shape in dense],
        ]

    def kernel(self) -> Kernel:
        from google.protobuf.message import DecodeError

        from labrun.formats.example import Example

        (sparse_keys, dense_keys), attrs, rank = self.keys(), self.attrs, self.rank
        sparse = list(zip(sparse_keys, attrs["sparse_types"], strict=True))
        all_dims: list[Any] = list(map(as_dims, attrs["dense_shapes"]))
        dense = list(zip(dense_keys, attrs["Tdense"], all_dims, strict=True))

        def parse(records: Any, *inputs: Any) -> list[Any]:
            if records.ndim != rank:
                shapes.with_rank(records.shape, rank, "records")
            try:
                examples = [Example.FromString(record).features.feature for record in records.flat]
            except DecodeError:
                raise ValueError("The record is damaged, or is not a tf.train.Example.") from None
            parts = [
                sparse_rows([_stored(one, key, dtype) or () for one in examples], dtype.numpy)
                for key, dtype in sparse
            ]
            if not rank:
                parts = [[indices[:, 1:], values, shape[1:]] for indices, values, shape in parts]
            results = [part for alike in zip(*parts, strict=True) for part in alike]
            defaults = inputs[len(inputs) - len(dense) :]
            for (key, dtype, dims), default in zip(dense, defaults, strict=True):
                rows = [_dense(one, key, dtype, math.prod(dims), default) for one in examples]
                results.append(np.array(rows, dtype.numpy).reshape(records.shape + dims))
            return results

        return parse


class ParseExample(ParseSingleExample):
    signature = "serialized:string, names:string, *keys_and_defaults:any"
    rank = 1

    def keys(self) -> tuple[list[str], list[str]]:
        sparse, dense = len(self.attrs["sparse_types"]), len(self.attrs["Tdense"])
        keys = [static_value(key).item().decode() for key in self.inputs[2 : 2 + sparse + dense]]
        return keys[:sparse], keys[sparse:]


def _default(feature: FixedLenFeature) -> Tensor:
    if feature.default_value is None:
        return constant([], feature.dtype)
    given = convert_to_tensor(feature.default_value, feature.dtype, "default")
    return reshape(given, feature.shape)


def _parse(
    serialized: Any, features: Mapping[str, Any], single: bool, names: Any
) -> dict[str, Any]:
    if not features:
        raise ValueError("Expected a dict of the features to read.")
    for key, feature in features.items():
        if not isinstance(feature, FixedLenFeature | VarLenFeature):
            raise ValueError(f"Expected a FixedLenFeature or VarLenFeature for '{key}'.")
        if as_dtype(feature.dtype) not in _LISTS:
            raise advised(
                TypeError(f"A record holds string, float32 or int64, not {feature.dtype!r}."),
                f"Read '{key}' as one of those, then convert it with tf.cast.",
            )
    ordered = sorted(features.items())
    sparse = {key: one for key, one in ordered if isinstance(one, VarLenFeature)}
    dense = {key: one for key, one in ordered if isinstance(one, FixedLenFeature)}
    attrs: dict[str, Any] = {
        "sparse_types": [as_dtype(one.dtype) for one in sparse.values()],
        "Tdense": [as_dtype(one.dtype) for one in dense.values()],
        "dense_shapes": [TensorShape(one.shape) for one in dense.values()],
    }
    if not all(shape.is_fully_defined() for shape in attrs["dense_shapes"]):
        raise ValueError("A FixedLenFeature needs its whole shape. VarLenFeature takes any length.")
    defaults = list(map(_default, dense.values()))
    if single:
        attrs |= {"sparse_keys": list(sparse), "dense_keys": list(dense)}
        outputs = ParseSingleExample.apply_all(serialized, defaults, **attrs)
    else:
        names = [] if names is None else names
        outputs = ParseExample.apply_all(serialized, names, [*sparse, *dense, *defaults], **attrs)
    count = len(sparse)
    parsed = {key: SparseTensor(*outputs[i : 3 * count : count]) for i, key in enumerate(sparse)}
    return parsed | dict(zip(dense, outputs[3 * count :], strict=True))


def parse_single_example(
    serialized: Any,
    features: Mapping[str, Any],
    name: str | None = None,
    example_names: Any = None,  # labels for TensorFlow's error messages
) -> dict[str, Any]:
    with name_scope(name, "ParseSingleExample", [serialized]):
        return _parse(serialized, features, True, example_names)


def parse_example(
    serialized: Any, features: Mapping[str, Any], name: str | None = None, example_names: Any = None
) -> dict[str, Any]:
    with name_scope(name, "ParseExample", [serialized]):
        return _parse(serialized, features, False, example_names)
