"""Square matrices: inverses, determinants and linear systems."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor
from labrun.engine.opdef import FLOAT, Gradients, Kernel, OpDef, Spec
from labrun.engine.ops.diagonal import matrices, matrix_band_part, matrix_transpose
from labrun.engine.ops.matmul import matmul
from labrun.engine.shapes import Dims


def square(dims: Dims) -> Dims:
    """All that is known of a shape whose last two sizes must be equal."""
    if dims is None:
        return None
    batch, rows, columns = matrices(dims)
    if not shapes.compatible((rows,), (columns,)):
        raise ValueError(f"Expected a square matrix, found shape {shapes.show(dims)}.")
    side = columns if rows is None else rows
    return (*batch, side, side)


def _unless_singular(function: Kernel, *arrays: Any) -> Any:
    try:
        return function(*arrays)
    except np.linalg.LinAlgError:
        raise advised(
            ValueError("The matrix is not invertible."),
            "Look for a row or column that repeats or combines others, or add a small multiple "
            "of tf.eye(n).",
        ) from None


class OnSquare(OpDef, family=True):
    signature = "input"
    kinds = FLOAT
    fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, square(self.inputs[0].dims))]


class MatrixInverse(OnSquare):
    def kernel(self) -> Kernel:
        flip = self.attrs.get("adjoint")
        return lambda x: _unless_singular(np.linalg.inv, x.mT if flip else x)

    def gradient(self, *grads: Any) -> Gradients:
        inverse = self.output
        grad = -matmul(inverse, matmul(grads[0], inverse, transpose_b=True), transpose_a=True)
        return [matrix_transpose(grad) if self.attrs.get("adjoint") else grad]


class MatrixDeterminant(OnSquare):
    def infer(self) -> Sequence[Spec]:
        dims = square(self.inputs[0].dims)
        return [(self.dtype, dims and dims[:-2])]

    def kernel(self) -> Kernel:
        return np.linalg.det

    def gradient(self, *grads: Any) -> Gradients:
        return [(grads[0] * self.output)[..., None, None] * matrix_inverse(self.inputs[0], True)]


class LogMatrixDeterminant(MatrixDeterminant):
    """The sign, and the logarithm of the absolute value."""

    def infer(self) -> Sequence[Spec]:
        return [*super().infer()] * 2

    def kernel(self) -> Kernel:
        return np.linalg.slogdet

    def gradient(self, *grads: Any) -> Gradients:
        if grads[1] is None:
            return []
        return [grads[1][..., None, None] * matrix_inverse(self.inputs[0], True)]


def matrix_inverse(input: Any, adjoint: bool = False, name: str | None = None) -> Tensor:
    return MatrixInverse.apply(input, name=name, adjoint=adjoint)


def matrix_determinant(input: Any, name: str | None = None) -> Tensor:
    return MatrixDeterminant.apply(input, name=name)


def slogdet(input: Any, name: str | None = None) -> tuple[Tensor, ...]:
    return tuple(LogMatrixDeterminant.apply_all(input, name=name))


class MatrixSolve(OnSquare):
    signature = "matrix, rhs"

    def infer(self) -> Sequence[Spec]:
        matrix, rhs = square(self.inputs[0].dims), self.inputs[1].dims
        if matrix is None or rhs is None:
            return [(self.dtype, None)]
        wanted = (*matrix[:-1], matrices(rhs)[2])
        if not shapes.compatible(wanted, rhs):
            raise ValueError(
                f"A matrix of shape {shapes.show(matrix)} needs a right-hand side of shape "
                f"{shapes.show(wanted)}, found {shapes.show(rhs)}."
            )
        return [(self.dtype, shapes.merge(wanted, rhs))]

    def kernel(self) -> Kernel:
        flip = self.attrs.get("adjoint")
        return lambda a, b: _unless_singular(np.linalg.solve, a.mT if flip else a, b)

    def gradient(self, *grads: Any) -> Gradients:
        flip = bool(self.attrs.get("adjoint"))
        rhs = self.apply(self.inputs[0], grads[0], **{**self.attrs, "adjoint": not flip})
        pair = (self.output, rhs) if flip else (rhs, self.output)
        return [-matmul(*pair, transpose_b=True), rhs]


class MatrixTriangularSolve(MatrixSolve):
    def kernel(self) -> Kernel:
        solve, triangle = super().kernel(), np.tril if self.attrs.get("lower", True) else np.triu
        return lambda a, b: solve(triangle(a), b)

    def gradient(self, *grads: Any) -> Gradients:
        matrix, rhs = super().gradient(*grads)
        band = (-1, 0) if self.attrs.get("lower", True) else (0, -1)
        return [matrix_band_part(matrix, *band), rhs]


def matrix_solve(matrix: Any, rhs: Any, adjoint: bool = False, name: str | None = None) -> Tensor:
    return MatrixSolve.apply(matrix, rhs, name=name, adjoint=adjoint)


def matrix_triangular_solve(
    matrix: Any, rhs: Any, lower: bool = True, adjoint: bool = False, name: str | None = None
) -> Tensor:
    return MatrixTriangularSolve.apply(matrix, rhs, name=name, lower=lower, adjoint=adjoint)
