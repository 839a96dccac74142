"""Diagonals and bands of matrices."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import shapes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import Gradients, Kernel, OpDef, Spec, convert_to_tensor
from labrun.engine.ops import create
from labrun.engine.ops.layout import concat, transpose
from labrun.engine.ops.shape import rank
from labrun.engine.shapes import Dims


def matrices(dims: Dims) -> tuple[tuple[int | None, ...], int | None, int | None]:
    """The batch shape, rows and columns of a tensor of known rank."""
    if dims is None or len(dims) < 2:
        raise ValueError(f"Expected a matrix or a batch of them, found shape {shapes.show(dims)}.")
    return dims[:-2], dims[-2], dims[-1]


def shorter(rows: int | None, columns: int | None) -> int | None:
    return None if rows is None or columns is None else min(rows, columns)


def matrix_transpose(
    a: Any, name: str | None = "matrix_transpose", conjugate: bool = False
) -> Tensor:
    with name_scope(name, "matrix_transpose", [a]):
        a = convert_to_tensor(a, name="a")
        if a.dims is None:
            last = rank(a) - 1
            return transpose(
                a, concat([create.range(last - 1), [last, last - 1]], 0), conjugate=conjugate
            )
        count = len(matrices(a.dims)[0])
        return transpose(a, [*range(count), count + 1, count], conjugate=conjugate)


class MatrixDiag(OpDef):
    signature = "diagonal"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        if dims == ():
            raise ValueError("A diagonal is a vector, found a scalar.")
        return [(self.dtype, dims and dims + dims[-1:])]

    def kernel(self) -> Kernel:
        full, places = self.output_shape, np.arange(self.shape()[-1])

        def on_diagonal(values: Any) -> Any:
            result = np.zeros(full, values.dtype)
            result[..., places, places] = values
            return result

        return on_diagonal

    def gradient(self, *grads: Any) -> Gradients:
        return [matrix_diag_part(grads[0])]


class MatrixDiagPart(OpDef):
    signature = "input"
    shape_blind = fresh = True

    def infer(self) -> Sequence[Spec]:
        if self.inputs[0].dims is None:
            return [(self.dtype, None)]
        batch, rows, columns = matrices(self.inputs[0].dims)
        return [(self.dtype, (*batch, shorter(rows, columns)))]

    def kernel(self) -> Kernel:
        return lambda x: x.diagonal(0, -2, -1).copy()

    def gradient(self, *grads: Any) -> Gradients:
        return [matrix_set_diag(create.zeros_like(self.inputs[0]), grads[0])]


class MatrixSetDiag(OpDef):
    signature = "input, diagonal"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        if dims is not None:
            batch, rows, columns = matrices(dims)
            shapes.merge((*batch, shorter(rows, columns)), self.inputs[1].dims)
        return [(self.dtype, dims)]

    def kernel(self) -> Kernel:
        places = np.arange(self.shape(1)[-1])

        def replaced(matrix: Any, values: Any) -> Any:
            result = matrix.copy()
            result[..., places, places] = values
            return result

        return replaced

    def gradient(self, *grads: Any) -> Gradients:
        nothing = create.zeros_like(self.inputs[1])
        return [matrix_set_diag(grads[0], nothing), matrix_diag_part(grads[0])]


def matrix_diag(diagonal: Any, name: str | None = "diag") -> Tensor:
    return MatrixDiag.apply(diagonal, name=name)


def matrix_diag_part(input: Any, name: str | None = "diag_part") -> Tensor:
    return MatrixDiagPart.apply(input, name=name)


def matrix_set_diag(input: Any, diagonal: Any, name: str | None = "set_diag") -> Tensor:
    return MatrixSetDiag.apply(input, diagonal, name=name)


class Diag(OpDef):
    """Unlike MatrixDiag, it doubles every axis: result[i, j, i, j] = diagonal[i, j]."""

    signature = "diagonal"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        if dims == ():
            raise ValueError("A diagonal has rank 1 or more, found a scalar.")
        return [(self.dtype, dims and dims * 2)]

    def kernel(self) -> Kernel:
        full = self.output_shape
        return lambda x: np.diagflat(x).reshape(full)

    def gradient(self, *grads: Any) -> Gradients:
        return [diag_part(grads[0])]


class DiagPart(OpDef):
    signature = "input"

    def infer(self) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        if dims is None:
            return [(self.dtype, None)]
        half = len(dims) // 2
        if not half or not shapes.compatible(dims[:half], dims[half:]):
            raise ValueError(f"Expected a shape of two equal halves, found {shapes.show(dims)}.")
        return [(self.dtype, shapes.merge(dims[:half], dims[half:]))]

    def kernel(self) -> Kernel:
        half, count = self.output_shape, math.prod(self.output_shape)
        return lambda x: x.reshape(count, count).diagonal().reshape(half)

    def gradient(self, *grads: Any) -> Gradients:
        return [diag(grads[0])]


def diag(diagonal: Any, name: str | None = None) -> Tensor:
    return Diag.apply(diagonal, name=name)


def diag_part(input: Any, name: str | None = None) -> Tensor:
    return DiagPart.apply(input, name=name)


class MatrixBandPart(OpDef):
    signature = "input, num_lower:static, num_upper:static"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        if self.inputs[0].dims is not None:
            matrices(self.inputs[0].dims)
        return [(self.dtype, self.inputs[0].dims)]

    def kernel(self) -> Kernel:
        (rows, columns), lower, upper = self.shape()[-2:], self.ints(1), self.ints(2)
        if lower > rows or upper > columns:
            raise ValueError(f"A band of {lower} and {upper} is wider than [{rows}, {columns}].")
        above = np.arange(columns) - np.arange(rows)[:, None]
        inside = ((lower < 0) | (-above <= lower)) & ((upper < 0) | (above <= upper))
        zero = np.zeros((), self.dtype.numpy)
        return lambda x: np.where(inside, x, zero)

    def gradient(self, *grads: Any) -> Gradients:
        return [matrix_band_part(grads[0], *self.inputs[1:])]


def matrix_band_part(input: Any, num_lower: Any, num_upper: Any, name: Any = None) -> Tensor:
    return MatrixBandPart.apply(input, num_lower, num_upper, name=name)
