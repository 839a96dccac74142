"""Matrix factorisations: Cholesky, QR, eigenvectors and singular values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from labrun.engine.graph import Tensor
from labrun.engine.opdef import FLOAT, Gradients, Kernel, OpDef, Spec
from labrun.engine.ops.arithmetic import div_no_nan
from labrun.engine.ops.create import ones_like
from labrun.engine.ops.diagonal import (
    matrices,
    matrix_band_part,
    matrix_diag,
    matrix_diag_part,
    matrix_transpose,
    shorter,
)
from labrun.engine.ops.layout import or_zeros
from labrun.engine.ops.matmul import matmul
from labrun.engine.ops.solving import OnSquare, matrix_inverse, square


def _lower_with_half_diagonal(x: Tensor) -> Tensor:
    return matrix_band_part(x, -1, 0) - matrix_diag(matrix_diag_part(x) / 2)


def _inverse_gaps(values: Tensor) -> Tensor:
    """1 / (values[j] - values[i]) in row i and column j, with 0 on the diagonal."""
    gaps = values[..., None, :] - values[..., None]
    return div_no_nan(ones_like(gaps), gaps)


class Cholesky(OnSquare):
    def kernel(self) -> Kernel:
        return np.linalg.cholesky

    def gradient(self, *grads: Any) -> Gradients:
        inverse = matrix_inverse(self.output)
        middle = _lower_with_half_diagonal(matmul(self.output, grads[0], transpose_a=True))
        grad = matmul(inverse, middle, transpose_a=True) @ inverse
        return [(grad + matrix_transpose(grad)) / 2]


def cholesky(input: Any, name: str | None = None) -> Tensor:
    return Cholesky.apply(input, name=name)


class SelfAdjointEigV2(OnSquare):
    """Reads the lower triangle only. The eigenvalues rise."""

    def infer(self) -> Sequence[Spec]:
        dims = square(self.inputs[0].dims)
        return [(self.dtype, dims and dims[:-1]), (self.dtype, dims)]

    def kernel(self) -> Kernel:
        return np.linalg.eigh

    def gradient(self, *grads: Any) -> Gradients:
        (values, vectors), (of_values, of_vectors) = self.outputs, or_zeros(grads, self.outputs)
        turned = _inverse_gaps(values) * matmul(vectors, of_vectors, transpose_a=True)
        grad = matmul(vectors @ (matrix_diag(of_values) + turned), vectors, transpose_b=True)
        return [_lower_with_half_diagonal(grad + matrix_transpose(grad))]


def self_adjoint_eig(tensor: Any, name: str | None = None) -> tuple[Tensor, ...]:
    return tuple(SelfAdjointEigV2.apply_all(tensor, name=name))


def self_adjoint_eigvals(tensor: Any, name: str | None = None) -> Tensor:
    return SelfAdjointEigV2.apply(tensor, name=name)


class Rectangular(OpDef, family=True):
    signature = "input"
    kinds = FLOAT
    fresh = True

    def refuse_full_matrices(self) -> None:
        if self.attrs.get("full_matrices"):
            raise NotImplementedError(f"{self.type} has no gradient with full_matrices=True.")


class Qr(Rectangular):
    def infer(self) -> Sequence[Spec]:
        if self.inputs[0].dims is None:
            return [(self.dtype, None)] * 2
        batch, rows, columns = matrices(self.inputs[0].dims)
        inner = rows if self.attrs.get("full_matrices") else shorter(rows, columns)
        return [(self.dtype, (*batch, rows, inner)), (self.dtype, (*batch, inner, columns))]

    def kernel(self) -> Kernel:
        mode: Any = "complete" if self.attrs.get("full_matrices") else "reduced"
        return lambda x: np.linalg.qr(x, mode)

    def gradient(self, *grads: Any) -> Gradients:
        self.refuse_full_matrices()
        (q, r), (of_q, of_r) = self.outputs, or_zeros(grads, self.outputs)
        mixed = matmul(r, of_r, transpose_b=True) - matmul(of_q, q, transpose_a=True)
        lower = _lower_with_half_diagonal(mixed)
        return [(of_q + q @ (lower + matrix_transpose(lower))) @ matrix_inverse(r, True)]


class QrFactors(NamedTuple):
    q: Tensor
    r: Tensor


def qr(input: Any, full_matrices: bool = False, name: str | None = None) -> QrFactors:
    return QrFactors(*Qr.apply_all(input, name=name, full_matrices=full_matrices))


class Svd(Rectangular):
    """The outputs are s, u and v, where the input is u diag(s) v'."""

    def infer(self) -> Sequence[Spec]:
        if self.inputs[0].dims is None:
            return [(self.dtype, None)] * 3
        batch, rows, columns = matrices(self.inputs[0].dims)
        count, full = shorter(rows, columns), self.attrs.get("full_matrices")
        sides = [(*batch, n, n if full else count) for n in (rows, columns)]
        if not self.attrs.get("compute_uv", True):
            sides = [(0,), (0,)]
        return [(self.dtype, dims) for dims in [(*batch, count), *sides]]

    def kernel(self) -> Kernel:
        full = bool(self.attrs.get("full_matrices"))
        if not self.attrs.get("compute_uv", True):
            return lambda x: (np.linalg.svdvals(x), np.empty(0, x.dtype), np.empty(0, x.dtype))

        def factors(x: Any) -> Any:
            u, s, rows = np.linalg.svd(x, full)
            return s, u, rows.mT

        return factors

    def gradient(self, *grads: Any) -> Gradients:
        if grads[1] is None and grads[2] is None:
            _, u, v = Svd.apply_all(self.inputs[0])
            return [matmul(u * grads[0][..., None, :], v, transpose_b=True)]
        self.refuse_full_matrices()
        (s, u, v), (of_s, of_u, of_v) = self.outputs, or_zeros(grads, self.outputs)
        row, gaps = s[..., None, :], _inverse_gaps(s * s)
        in_u, in_v = matmul(u, of_u, transpose_a=True), matmul(v, of_v, transpose_a=True)
        core = matrix_diag(of_s) + gaps * (
            (in_u - matrix_transpose(in_u)) * row + s[..., None] * (in_v - matrix_transpose(in_v))
        )
        # What lies outside the spans of u and v.
        beyond_u, beyond_v = (of_u - u @ in_u) / row, (of_v - v @ in_v) / row
        left = matmul(u @ core + beyond_u, v, transpose_b=True)
        return [left + matmul(u, beyond_v, transpose_b=True)]


def svd(
    tensor: Any, full_matrices: bool = False, compute_uv: bool = True, name: str | None = None
) -> Any:
    factors = Svd.apply_all(tensor, name=name, full_matrices=full_matrices, compute_uv=compute_uv)
    return tuple(factors) if compute_uv else factors[0]
