"""Identity matrices, norms, traces and least squares."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from labrun.engine import dtypes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops import arithmetic, create
from labrun.engine.ops.cast import cast
from labrun.engine.ops.complex import conj
from labrun.engine.ops.diagonal import (
    matrix_diag,
    matrix_diag_part,
    matrix_set_diag,
    matrix_transpose,
)
from labrun.engine.ops.factoring import cholesky, svd
from labrun.engine.ops.functions import log, sqrt
from labrun.engine.ops.layout import concat, transpose
from labrun.engine.ops.logic import only_where
from labrun.engine.ops.matmul import matmul
from labrun.engine.ops.reduce import reduce_max, reduce_sum
from labrun.engine.ops.shape import either, expand_dims, shape, squeeze
from labrun.engine.ops.solving import matrix_triangular_solve
from labrun.tf._maths.sizes import known_rank, sizes_of


def eye(
    num_rows: Any,
    num_columns: Any = None,
    batch_shape: Any = None,
    dtype: Any = dtypes.float32,
    name: str | None = None,
) -> Tensor:
    with name_scope(name, "eye", [num_rows, num_columns, batch_shape]):

        def batch_of(*sizes: Any) -> Any:
            if isinstance(batch_shape, Tensor):
                return concat([batch_shape, sizes], 0)
            return [*(() if batch_shape is None else batch_shape), *sizes]

        if num_columns is None or num_columns is num_rows:
            return matrix_diag(create.ones(batch_of(num_rows), dtype))
        diagonal = create.ones(batch_of(arithmetic.minimum(num_rows, num_columns)), dtype)
        return matrix_set_diag(create.zeros(batch_of(num_rows, num_columns), dtype), diagonal)


def trace(x: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "Trace", [x]) as scope:
        return reduce_sum(matrix_diag_part(convert_to_tensor(x, name="x")), [-1], name=scope)


def adjoint(matrix: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "adjoint", [matrix]):
        return conj(matrix_transpose(matrix))


def _matrix_norm(x: Tensor, order: Any, axes: tuple[int, ...]) -> Tensor:
    if order != 2:
        summed, largest = axes if order == 1 else axes[::-1]
        return reduce_max(reduce_sum(abs(x), summed, True), largest, True)
    count = known_rank(x)
    axes = tuple(axis % count for axis in axes)
    values = svd(transpose(x, [*(n for n in range(count) if n not in axes), *axes]), False, False)
    return expand_dims(expand_dims(values[..., 0], min(axes)), max(axes))


def norm(
    tensor: Any,
    ord: Any = "euclidean",
    axis: Any = None,
    keepdims: bool | None = None,
    name: str | None = None,
    keep_dims: bool | None = None,
) -> Tensor:
    axes = None if axis is None else tuple(np.ravel(axis).tolist())
    of_matrix = axes is not None and len(axes) == 2
    if axes is not None and (len(axes) > 2 or len(set(axes)) < len(axes)):
        raise ValueError(f"Expected one axis, or two different ones, found {axis}.")
    if of_matrix and ord not in ("euclidean", "fro", 1, 2, math.inf):
        raise ValueError(f"A matrix norm is 'euclidean', 'fro', 1, 2 or np.inf, found {ord!r}.")
    if not of_matrix and ord != "euclidean" and (isinstance(ord, str) or ord <= 0):
        raise ValueError(f"A vector norm is 'euclidean' or a positive number, found {ord!r}.")
    with name_scope(name, "norm", [tensor]):
        x = convert_to_tensor(tensor)
        if ord in ("euclidean", "fro") or (ord == 2 and not of_matrix):
            result = sqrt(reduce_sum(x * conj(x), axes, True))
        elif of_matrix:
            result = _matrix_norm(x, ord, axes or ())
        elif ord == 1:
            result = reduce_sum(abs(x), axes, True)
        elif ord == math.inf:
            result = reduce_max(abs(x), axes, True)
        else:
            result = reduce_sum(abs(x) ** ord, axes, True) ** (1 / ord)
        keep = either(keepdims, keep_dims, "keepdims and keep_dims")
        return result if keep else squeeze(result, axes)


def normalize(
    tensor: Any, ord: Any = "euclidean", axis: Any = None, name: str | None = None
) -> tuple[Tensor, Tensor]:
    with name_scope(name, "normalize", [tensor]):
        tensor = convert_to_tensor(tensor)
        length = norm(tensor, ord, axis, True)
        return tensor / length, length


def logdet(matrix: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "logdet", [matrix]):
        return 2.0 * reduce_sum(log(matrix_diag_part(cholesky(matrix))), [-1])


def cholesky_solve(chol: Any, rhs: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "cholesky_solve", [chol, rhs]):
        return matrix_triangular_solve(chol, matrix_triangular_solve(chol, rhs), adjoint=True)


def _rounding(a: Tensor, values: Tensor) -> Tensor:
    """Singular values up to this size cannot be told from zero."""
    longer = cast(reduce_max(shape(a)[-2:]), a.dtype)
    return reduce_max(values, -1, True) * longer * float(np.finfo(a.dtype.numpy).eps)


def matrix_rank(a: Any, tol: Any = None, *, name: str | None = None) -> Tensor:
    with name_scope(name, "matrix_rank", [a]):
        a = convert_to_tensor(a, dtype_hint=dtypes.float32, name="a")
        values = svd(a, compute_uv=False)
        counted = values > (_rounding(a, values) if tol is None else tol)
        return reduce_sum(cast(counted, dtypes.int32), -1)


def pinv(a: Any, rcond: Any = None, *, name: str | None = None) -> Tensor:
    with name_scope(name, "pinv", [a]):
        a = convert_to_tensor(a, name="a")
        s, u, v = svd(a)
        cutoff = 10 * _rounding(a, s) if rcond is None else (rcond * reduce_max(s, -1))[..., None]
        return matmul(v * only_where(s > cutoff, 1 / s)[..., None, :], u, transpose_b=True)


def matrix_solve_ls(
    matrix: Any, rhs: Any, l2_regularizer: Any = 0.0, fast: bool = True, name: str | None = None
) -> Tensor:
    """Without `fast` the matrix may lack full rank, and the regularizer is not used."""
    with name_scope(name, "matrix_solve_ls", [matrix, rhs]):
        matrix = convert_to_tensor(matrix, name="matrix")
        rhs = convert_to_tensor(rhs, matrix.dtype, "rhs")
        if not fast:
            return matmul(pinv(matrix), rhs)
        rows, columns = sizes_of(matrix)[-2:]
        wide = isinstance(rows, int) and isinstance(columns, int) and rows < columns
        flipped = matrix_transpose(matrix)
        gram = matrix @ flipped if wide else flipped @ matrix
        ridge = eye(rows if wide else columns, dtype=matrix.dtype)
        factor = cholesky(gram + ridge * cast(l2_regularizer, matrix.dtype))
        if wide:
            return flipped @ cholesky_solve(factor, rhs)
        return cholesky_solve(factor, flipped @ rhs)
