"""Picking elements by index, and adding them back up by index."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from labrun.engine import dtypes, memory, shapes
from labrun.engine.graph import Graph, Operation, Tensor, name_scope
from labrun.engine.node import Composite, Operand
from labrun.engine.opdef import NUMBER, Gradients, Kernel, OpDef, Spec, convert_to_tensor
from labrun.engine.ops import create
from labrun.engine.ops.arithmetic import maximum
from labrun.engine.ops.broadcast import broadcast_to
from labrun.engine.ops.cast import cast
from labrun.engine.ops.layout import concat, stack, transpose
from labrun.engine.ops.logic import only_where, where
from labrun.engine.ops.reduce import reduce_prod
from labrun.engine.ops.shape import rank, reshape, shape, squeeze
from labrun.engine.static import described_shape
from labrun.engine.values import Array


class IndexedSlicesValue(NamedTuple):
    values: Array
    indices: Array
    dense_shape: Array | None


class IndexedSlices(Operand, Composite):
    """Some rows of a tensor whose other rows are zero: the gradient of a lookup."""

    def __init__(self, values: Any, indices: Any, dense_shape: Any = None) -> None:
        self.values: Tensor = convert_to_tensor(values)
        self.indices: Tensor = convert_to_tensor(indices)
        self.dense_shape = None if dense_shape is None else convert_to_tensor(dense_shape)
        self.name, self.dtype, self.device = self.values.name, self.values.dtype, self.values.device
        self.op: Operation = self.values.op
        self.graph: Graph = self.values.graph

    def as_tensor(self) -> Tensor:
        if self.dense_shape is None:
            raise ValueError("These IndexedSlices have no dense_shape, so they make no tensor.")
        return unsorted_segment_sum(self.values, self.indices, self.dense_shape[0])

    def parts(self) -> list[Tensor]:
        return [x for x in (self.values, self.indices, self.dense_shape) if x is not None]

    def value_of(self, parts: Sequence[Any]) -> IndexedSlicesValue:
        return IndexedSlicesValue(parts[0], parts[1], parts[2] if len(parts) > 2 else None)

    def __str__(self) -> str:
        return f"IndexedSlices(indices={self.indices}, values={self.values})"


def check_indices(indices: Any, count: int, lowest: int = 0) -> None:
    """numpy would count a negative index from the end."""
    if indices.size and not lowest <= indices.min() <= indices.max() < count:
        stray = np.ravel(indices)[np.ravel((indices < lowest) | (indices >= count))][0]
        raise ValueError(f"Index {stray} is not in [0, {count}).")


def add_rows(table: Array, indices: Any, rows: Any) -> None:
    """table[indices] += rows, counting a repeated index each time."""
    width = math.prod(table.shape[1:])
    # ufunc.at is quick in one dimension only.
    cells = indices.reshape(-1, 1).astype(np.intp) * width + np.arange(width)
    np.add.at(table.reshape(-1), cells.reshape(-1), rows.reshape(-1))


class GatherV2(OpDef):
    signature = "params, indices:index, axis:static"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        dims, picks, axis = self.inputs[0].dims, self.inputs[1].dims, self.ints(2)
        if dims is None or picks is None or axis is None:
            return [(self.dtype, None)]
        return [(self.dtype, shapes.replaced(dims, shapes.axis_index(axis, len(dims)), *picks))]

    def kernel(self) -> Kernel:
        axis = self.ints(2)
        count, dims = self.shape()[axis], self.output_shape
        if 0 in self.shape()[:axis]:  # no index is looked at
            return lambda params, indices: np.empty(dims, params.dtype)

        def take(params: Any, indices: Any) -> Any:
            check_indices(indices, count)
            return params.take(indices, axis, mode="clip")

        return take

    def gradient(self, *grads: Any) -> Gradients:
        params, indices, axis = self.inputs
        sizes, flat = shape(params), reshape(indices, [-1])
        count = shape(flat)  # -1 would not do for an empty tensor
        if self.ints(2) == 0:
            return [IndexedSlices(reshape(grads[0], concat([count, sizes[1:]], 0)), flat, sizes)]
        axis = cast(axis, dtypes.int32) % rank(params)
        before, after = reduce_prod(sizes[:axis]), reduce_prod(sizes[axis + 1 :])
        blocks = reshape(grads[0], [before, count[0], after])
        total = unsorted_segment_sum(transpose(blocks, [1, 0, 2]), flat, sizes[axis])
        return [reshape(transpose(total, [1, 0, 2]), sizes)]


def gather(
    params: Any,
    indices: Any,
    validate_indices: bool | None = None,  # without effect in TensorFlow too
    name: str | None = None,
    axis: Any = None,
    batch_dims: int = 0,
) -> Tensor:
    if not batch_dims:
        return GatherV2.apply(params, indices, 0 if axis is None else axis, name=name)
    with name_scope(name, "GatherV2", [params, indices]) as scope:
        indices = convert_to_tensor(indices, name="indices")
        count, sizes = len(indices.dims or ()), shape(indices)
        if not 0 < batch_dims <= count or axis not in (None, batch_dims):
            raise ValueError(
                f"Expected batch_dims within the indices' known rank, and that same axis, found "
                f"{batch_dims} and {axis} for shape {indices.shape}."
            )
        batch = [
            reshape(create.range(sizes[n]), [-1] + [1] * (count - n - 1)) for n in range(batch_dims)
        ]
        places = [broadcast_to(cast(numbers, indices.dtype), sizes) for numbers in batch]
        return gather_nd(params, stack([*places, indices], -1), scope)


class UnsortedSegmentSum(OpDef):
    signature = "data, segment_ids:index, num_segments:static"
    kinds = NUMBER
    fresh = True

    def infer(self) -> Sequence[Spec]:
        dims, ids = self.inputs[0].dims, self.inputs[1].dims
        if dims is None or ids is None:
            return [(self.dtype, None)]
        shapes.merge(dims[: len(ids)], ids)
        return [(self.dtype, (self.ints(2), *dims[len(ids) :]))]

    def kernel(self) -> Kernel:
        full, dtype = self.output_shape, self.dtype.numpy

        def totals(data: Any, ids: Any) -> Any:
            if ids.size and ids.min() < 0:  # negative ids are left out
                data, ids = data[ids >= 0], ids[ids >= 0]
            check_indices(ids, full[0])
            table = memory.zeros(full, dtype)
            add_rows(table, ids, data)
            return table

        return totals

    def gradient(self, *grads: Any) -> Gradients:
        return [by_segment(grads[0], self.inputs[1])]


def by_segment(table: Tensor, ids: Tensor) -> Tensor:
    """The table's row for each id, and zeros for a negative one."""
    per_row = concat([shape(ids), create.ones([rank(table) - 1], dtypes.int32)], 0)
    return only_where(reshape(ids >= 0, per_row), gather(table, maximum(ids, 0)))


def unsorted_segment_sum(
    data: Any, segment_ids: Any, num_segments: Any, name: str | None = None
) -> Tensor:
    return UnsortedSegmentSum.apply(data, segment_ids, num_segments, name=name)


def row_numbers(indices: Any, dims: tuple[int, ...]) -> Any:
    """Number each index vector, as a row of the tensor with its leading axes merged."""
    numbers = np.zeros(indices.shape[:-1], np.intp)
    for axis in range(indices.shape[-1]):
        check_indices(indices[..., axis], dims[axis])
        numbers = numbers * dims[axis] + indices[..., axis]
    return numbers


class GatherNd(OpDef):
    signature = "params, indices:index"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        dims, picks = self.inputs[0].dims, self.inputs[1].dims
        if dims is None or picks is None or (picks and picks[-1] is None):
            return [(self.dtype, None)]
        if not picks or (picks[-1] or 0) > len(dims):
            raise ValueError(f"Indices of shape {shapes.show(picks)} miss {shapes.show(dims)}.")
        return [(self.dtype, picks[:-1] + dims[picks[-1] :])]

    def kernel(self) -> Kernel:
        dims, depth = self.shape(), self.shape(1)[-1]
        if 0 in dims and 0 not in self.shape(1)[:-1]:
            raise ValueError(f"There is nothing to pick in shape {shapes.show(dims)}.")
        table = (math.prod(dims[:depth]), *dims[depth:])
        return lambda params, indices: params.reshape(table).take(row_numbers(indices, dims), 0)

    def gradient(self, *grads: Any) -> Gradients:
        return [scatter_nd(self.inputs[1], grads[0], shape(self.inputs[0]))]


class ScatterNd(OpDef):
    signature = "indices:index, updates, shape:static"
    kinds = NUMBER
    fresh = True

    def infer(self) -> Sequence[Spec]:
        picks, dims = self.inputs[0].dims, described_shape(self.inputs[2])
        if dims is not None and picks and picks[-1] is not None:
            shapes.merge(self.inputs[1].dims, picks[:-1] + dims[picks[-1] :])
        return [(self.inputs[1].dtype, dims)]

    def kernel(self) -> Kernel:
        dims, depth = self.output_shape, self.shape()[-1]

        def scattered(indices: Any, updates: Any) -> Any:
            result = np.zeros(dims, updates.dtype)
            table = result.reshape(math.prod(dims[:depth]), math.prod(dims[depth:]))
            add_rows(table, row_numbers(indices, dims), updates)
            return result

        return scattered

    def gradient(self, *grads: Any) -> Gradients:
        return [None, gather_nd(grads[0], self.inputs[0])]


def gather_nd(params: Any, indices: Any, name: str | None = None) -> Tensor:
    return GatherNd.apply(params, indices, name=name)


def scatter_nd(indices: Any, updates: Any, shape: Any, name: str | None = None) -> Tensor:
    return ScatterNd.apply(indices, updates, shape, name=name)


def boolean_mask(
    tensor: Any, mask: Any, name: str | None = "boolean_mask", axis: int | None = None
) -> Tensor:
    with name_scope(name, values=[tensor, mask]):
        tensor, mask = (
            convert_to_tensor(tensor, name="tensor"),
            convert_to_tensor(mask, name="mask"),
        )
        if not mask.dims:
            raise ValueError(f"The mask needs a known rank of 1 or more, found {mask.shape}.")
        first = axis or 0
        last = first + len(mask.dims)
        shapes.merge(tensor.dims and tensor.dims[first:last], mask.dims)
        sizes = shape(tensor)
        merged = reshape(
            tensor, concat([sizes[:first], [reduce_prod(sizes[first:last])], sizes[last:]], 0)
        )
        if tensor.dims is not None:
            merged.set_shape([*tensor.dims[:first], None, *tensor.dims[last:]])
        return gather(merged, squeeze(where(reshape(mask, [-1])), [1]), axis=first)


class OneHot(OpDef):
    signature = "indices:index, depth:static, on_value, off_value"
    fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        if dims is not None:
            axis = shapes.axis_index(self.attrs.get("axis", -1), len(dims) + 1)
            dims = (*dims[:axis], self.ints(1), *dims[axis:])
        return [(self.inputs[2].dtype, dims)]

    def kernel(self) -> Kernel:
        dims, depth = self.shape(), self.ints(1)
        axis, dtype = self.attrs.get("axis", -1), self.output.dtype.numpy
        rows = np.arange(math.prod(dims))

        def encode(indices: Any, on: Any, off: Any) -> Any:
            table, flat = memory.empty((len(rows), depth), dtype), indices.reshape(-1)
            table[...] = off
            inside = (flat >= 0) & (flat < depth)
            table[rows[inside], flat[inside]] = on
            table = table.reshape(*dims, depth)
            return table if axis == -1 else np.moveaxis(table, -1, axis)

        return encode


def one_hot(
    indices: Any,
    depth: Any,
    on_value: Any = None,
    off_value: Any = None,
    axis: int | None = None,
    dtype: Any = None,
    name: str | None = None,
) -> Tensor:
    with name_scope(name, "one_hot", [indices, depth, on_value, off_value]) as scope:
        given = [value for value in (on_value, off_value) if value is not None]
        found = {convert_to_tensor(value).dtype.base_dtype for value in given}
        found |= {dtypes.as_dtype(dtype)} if dtype is not None else set()
        if len(found) > 1:
            raise TypeError("on_value, off_value and dtype must agree on one dtype.")
        dtype = found.pop() if found else dtypes.float32
        on = convert_to_tensor(1, dtype, "on_value") if on_value is None else on_value
        off = convert_to_tensor(0, dtype, "off_value") if off_value is None else off_value
        return OneHot.apply(indices, depth, on, off, name=scope, axis=-1 if axis is None else axis)
