"""Dealing rows out into parts, and weaving parts back together."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import Gradients, Kernel, OpDef, Spec
from labrun.engine.ops import create
from labrun.engine.ops.gather import check_indices, gather
from labrun.engine.ops.layout import or_zeros
from labrun.engine.ops.shape import reshape, shape, size
from labrun.engine.shapes import Dims
from labrun.engine.static import static_value


def _row_shape(data: Tensor, indices: Tensor) -> Dims:
    """What is left of the data's shape after the axes that the indices cover."""
    if data.dims is None or indices.dims is None:
        return None
    shapes.merge(data.dims[: len(indices.dims)], indices.dims)
    return data.dims[len(indices.dims) :]


class DynamicPartition(OpDef):
    signature = "data, partitions:index"
    fresh = returns_list = True

    def infer(self) -> Sequence[Spec]:
        row = _row_shape(*self.inputs)
        return [(self.dtype, None if row is None else (None, *row))] * self.attrs["num_partitions"]

    def kernel(self) -> Kernel:
        count = len(self.outputs)

        def parts(data: Any, numbers: Any) -> list[Any]:
            check_indices(numbers, count)
            return [np.asarray(data)[numbers == n] for n in range(count)]

        return parts

    def gradient(self, *grads: Any) -> Gradients:
        data, numbers = self.inputs
        places = reshape(create.range(size(numbers)), shape(numbers))
        origins = dynamic_partition(places, numbers, len(grads))
        return [reshape(dynamic_stitch(origins, or_zeros(grads, self.outputs)), shape(data))]


class DynamicStitch(OpDef):
    signature = "*indices:int32, *data"
    fresh = True

    def halves(self, items: Sequence[Any]) -> tuple[Sequence[Any], Sequence[Any]]:
        return items[: len(items) // 2], items[len(items) // 2 :]

    def infer(self) -> Sequence[Spec]:
        indices, data = self.halves(self.inputs)
        row = functools.reduce(shapes.merge, map(_row_shape, data, indices))
        known = [static_value(tensor) for tensor in indices]
        count = None if any(places is None for places in known) else _rows_needed(known)
        return [(data[0].dtype, None if row is None else (count, *row))]

    def kernel(self) -> Kernel:
        row, dtype = self.output_shape[1:], self.output.dtype.numpy

        def woven(*values: Any) -> Any:
            indices, data = self.halves(values)
            result = np.full((_rows_needed(indices), *row), b"" if dtype.hasobject else 0, dtype)
            for places, rows in zip(indices, data, strict=True):
                check_indices(places, len(result))
                result[places] = rows
            return result

        return woven

    def gradient(self, *grads: Any) -> Gradients:
        indices, _ = self.halves(self.inputs)
        return [*[None] * len(indices), *(gather(grads[0], places) for places in indices)]


def _rows_needed(indices: Sequence[Any]) -> int:
    return max(int(places.max(initial=-1)) for places in indices) + 1


def dynamic_partition(
    data: Any, partitions: Any, num_partitions: int, name: str | None = None
) -> list[Tensor]:
    return DynamicPartition.apply_all(data, partitions, name=name, num_partitions=num_partitions)


def dynamic_stitch(indices: Sequence[Any], data: Sequence[Any], name: str | None = None) -> Tensor:
    if len(indices) != len(data):
        raise ValueError(f"Expected {len(indices)} parts, one an index list, found {len(data)}.")
    return DynamicStitch.apply(indices, data, name=name)
