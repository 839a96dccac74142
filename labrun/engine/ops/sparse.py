"""A tensor given by its nonzero elements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.node import Composite
from labrun.engine.opdef import Gradients, Kernel, OpDef, Spec, convert_to_tensor
from labrun.engine.ops.broadcast import sum_like
from labrun.engine.ops.create import placeholder, placeholder_with_default
from labrun.engine.ops.gather import gather_nd, row_numbers
from labrun.engine.ops.reduce import reduce_sum
from labrun.engine.ops.shape import rank, reshape
from labrun.engine.static import described_shape
from labrun.engine.tensor_shape import TensorShape, as_dims
from labrun.engine.values import Array


class SparseTensorValue(NamedTuple):
    indices: Array
    values: Array
    dense_shape: Array


class SparseTensor(Composite):
    def __init__(self, indices: Any, values: Any, dense_shape: Any) -> None:
        with name_scope("SparseTensor", values=[indices, values, dense_shape]):
            self.indices = convert_to_tensor(indices, dtypes.int64, "indices")
            self.values = convert_to_tensor(values, name="values")
            self.dense_shape = convert_to_tensor(dense_shape, dtypes.int64, "dense_shape")
        count = shapes.with_rank(self.values.dims, 1, "values")
        shapes.merge(
            self.indices.dims, count + shapes.with_rank(self.dense_shape.dims, 1, "a shape")
        )
        self.dtype, self.op, self.graph = self.values.dtype, self.values.op, self.values.graph

    @classmethod
    def from_value(cls, sparse_tensor_value: Any) -> SparseTensor:
        if not isinstance(sparse_tensor_value, SparseTensor | SparseTensorValue):
            raise TypeError(f"Expected a tf.SparseTensor, found {sparse_tensor_value!r:.80}.")
        given = sparse_tensor_value
        return given if isinstance(given, SparseTensor) else cls(*given)

    def parts(self) -> list[Tensor]:
        return [self.indices, self.values, self.dense_shape]

    def value_of(self, parts: Sequence[Any]) -> SparseTensorValue:
        return SparseTensorValue(*parts)

    def get_shape(self) -> TensorShape:
        return TensorShape(described_shape(self.dense_shape))

    shape = property(get_shape)

    def eval(self, feed_dict: Any = None, session: Any = None) -> Any:
        return self.graph.session_for(session, "eval").run(self, feed_dict)

    def __str__(self) -> str:
        indices, values, dense_shape = self.parts()
        return f"SparseTensor(indices={indices}, values={values}, dense_shape={dense_shape})"


def sparse_placeholder(dtype: Any, shape: Any = None, name: str | None = None) -> SparseTensor:
    dims = as_dims(shape)
    count = None if dims is None else len(dims)
    values = placeholder(dtype, [None], name and f"{name}/values")
    indices = placeholder(dtypes.int64, [None, count], name and f"{name}/indices")
    if shapes.is_known(dims):
        sizes = placeholder_with_default(np.int64(dims), [count], name and f"{name}/shape")  # type: ignore[arg-type]
    else:
        sizes = placeholder(dtypes.int64, [count], name and f"{name}/shape")
    return SparseTensor(indices, values, sizes)


class SparseToDense(OpDef):
    signature = "sparse_indices:index, output_shape:static, sparse_values, default_value"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(self.inputs[2].dtype, described_shape(self.inputs[1]))]

    def kernel(self) -> Kernel:
        full, dtype = self.output_shape, self.output.dtype.numpy
        count, depth = (*self.shape(), 1, 1)[:2]
        shapes.merge((depth,), (len(full),))
        validate = self.attrs.get("validate_indices", True)

        def dense(indices: Any, values: Any, default: Any) -> Any:
            places = row_numbers(indices.reshape(count, depth), full)
            if validate and (np.diff(places) <= 0).any():
                raise ValueError(
                    "The indices must be distinct and in order. tf.sparse_reorder sorts them."
                )
            result = np.empty(full, dtype)
            result[...] = default
            result.reshape(-1)[places] = values
            return result

        return dense

    def gradient(self, *grads: Any) -> Gradients:
        picked = gather_nd(grads[0], reshape(self.inputs[0], [-1, rank(self.output)]))
        others = reduce_sum(grads[0]) - reduce_sum(picked)
        return [None, None, sum_like(picked, self.inputs[2]), others]
