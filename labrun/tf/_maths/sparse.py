"""Functions of sparse tensors."""

from __future__ import annotations

from typing import Any

from labrun.engine import dtypes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops import create
from labrun.engine.ops.cast import cast
from labrun.engine.ops.checks import ensure_shape
from labrun.engine.ops.diagonal import matrix_transpose
from labrun.engine.ops.gather import (
    boolean_mask,
    gather,
    gather_nd,
    scatter_nd,
    unsorted_segment_sum,
)
from labrun.engine.ops.layout import concat, reverse
from labrun.engine.ops.logic import not_equal, where
from labrun.engine.ops.ordering import argsort
from labrun.engine.ops.reduce import cumprod, reduce_sum
from labrun.engine.ops.shape import either, shape, size
from labrun.engine.ops.sparse import SparseTensor, SparseToDense


def sparse_to_dense(
    sparse_indices: Any,
    output_shape: Any,
    sparse_values: Any,
    default_value: Any = 0,
    validate_indices: bool = True,
    name: str | None = None,
) -> Tensor:
    inputs = sparse_indices, output_shape, sparse_values, default_value
    return SparseToDense.apply(*inputs, name=name, validate_indices=validate_indices)


def sparse_tensor_to_dense(
    sp_input: Any, default_value: Any = None, validate_indices: bool = True, name: Any = None
) -> Tensor:
    x = SparseTensor.from_value(sp_input)
    default = create.zeros([], x.dtype) if default_value is None else default_value
    return sparse_to_dense(x.indices, x.dense_shape, x.values, default, validate_indices, name)


def from_dense(tensor: Any, name: str | None = None) -> SparseTensor:
    with name_scope(name, "dense_to_sparse", [tensor]):
        x = convert_to_tensor(tensor)
        indices = where(not_equal(x, create.zeros([], x.dtype)))
        return SparseTensor(indices, gather_nd(x, indices), shape(x, out_type=dtypes.int64))


def sparse_reorder(sp_input: Any, name: str | None = None) -> SparseTensor:
    x = SparseTensor.from_value(sp_input)
    with name_scope(name, "SparseReorder", x.parts()):
        steps = cumprod(x.dense_shape, exclusive=True, reverse=True)
        order = argsort(reduce_sum(x.indices * steps, 1))
        return SparseTensor(gather(x.indices, order), gather(x.values, order), x.dense_shape)


def sparse_transpose(sp_input: Any, perm: Any = None, name: str | None = None) -> SparseTensor:
    x = SparseTensor.from_value(sp_input)
    with name_scope(name, "SparseTranspose", x.parts()):
        order = reverse(create.range(size(x.dense_shape)), [0]) if perm is None else perm
        turned = gather(x.indices, order, axis=1), x.values, gather(x.dense_shape, order)
        return sparse_reorder(SparseTensor(*turned))


def sparse_retain(sp_input: Any, to_retain: Any) -> SparseTensor:
    x = SparseTensor.from_value(sp_input)
    kept = [boolean_mask(part, to_retain) for part in (x.indices, x.values)]
    return SparseTensor(kept[0], kept[1], x.dense_shape)


def sparse_reduce_sum(
    sp_input: Any,
    axis: Any = None,
    keepdims: bool | None = None,
    reduction_axes: Any = None,
    keep_dims: bool | None = None,
) -> Tensor:
    axis = either(axis, reduction_axes, "axis and reduction_axes")
    x = SparseTensor.from_value(sp_input)
    dense = scatter_nd(x.indices, x.values, x.dense_shape)  # adds up the values of a repeated index
    return reduce_sum(dense, axis, keepdims, "SparseReduceSum", keep_dims=keep_dims)


def sparse_to_indicator(sp_input: Any, vocab_size: Any, name: str | None = None) -> Tensor:
    x = SparseTensor.from_value(sp_input)
    with name_scope(name, "SparseToIndicator", x.parts()) as scope:
        places = concat([x.indices[:, :-1], cast(x.values, dtypes.int64)[:, None]], 1)
        full = concat([x.dense_shape[:-1], [vocab_size]], 0)
        return sparse_to_dense(places, full, True, False, False, scope)


def sparse_tensor_dense_matmul(
    sp_a: Any, b: Any, adjoint_a: bool = False, adjoint_b: bool = False, name: str | None = None
) -> Tensor:
    a = SparseTensor.from_value(sp_a)
    with name_scope(name, "SparseTensorDenseMatMul", [*a.parts(), b]):
        b = convert_to_tensor(b, a.dtype, "b")
        b = matrix_transpose(b) if adjoint_b else b
        row, inner = (1, 0) if adjoint_a else (0, 1)
        b = ensure_shape(b, [a.shape.with_rank(2)[inner], None])
        terms = a.values[:, None] * gather(b, a.indices[:, inner])
        return unsorted_segment_sum(terms, a.indices[:, row], a.dense_shape[row])
