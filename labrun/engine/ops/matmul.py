"""Matrix products."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import memory, parallel, shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import SIGNED, Gradients, Kernel, OpDef, Spec, convert_to_tensor
from labrun.engine.ops.arithmetic import AddV2
from labrun.engine.ops.broadcast import sum_like
from labrun.engine.ops.layout import SplitV, split
from labrun.engine.values import Array

# In multiplications: below the first a product is small, from the second BLAS shares it out well.
_SMALL, _LARGE = 1 << 20, 1 << 26
_DEEP = 1024  # terms in each sum
_FEW = 48  # columns, such as a softmax lays out by column for its own sake


def products(a: Array, b: Array, out: Array) -> None:
    """np.matmul, with a stack of small products shared among the cores."""
    if a.shape[-1] == 1:  # numpy does not give an outer product to BLAS, so add a term of zero
        a, b = np.concatenate([a, np.zeros_like(a)], -1), np.concatenate([b, np.zeros_like(b)], -2)
    each = a.shape[-2] * a.shape[-1] * b.shape[-1]
    parts = parallel.pieces(len(out), each, 4 * _SMALL) if out.ndim == 3 else []
    if len(parts) <= 1 or each >= _LARGE:
        np.matmul(a, b, out)
        return

    def multiply(part: slice) -> None:
        left, right = (x[part] if x.ndim == 3 and len(x) > 1 else x for x in (a, b))
        np.matmul(left, right, out[part])

    parallel.for_each_product(multiply, parts)


class BatchMatMulV2(OpDef):
    signature = "x, y"
    kinds = SIGNED
    fresh = True
    flags = ("adj_x", "adj_y")  # the attributes that transpose each side

    @property
    def flips(self) -> list[bool]:
        return [bool(self.attrs.get(flag)) for flag in self.flags]

    def infer(self) -> Sequence[Spec]:
        a, b = (tensor.dims for tensor in self.inputs)
        if a is None or b is None:
            return [(self.dtype, None)]
        return [(self.dtype, self.product_shape(a, b))]

    def product_shape(self, a: tuple[int | None, ...], b: tuple[int | None, ...]) -> shapes.Dims:
        found = f"{shapes.show(a)} by {shapes.show(b)}"
        if min(len(a), len(b)) < 2:
            raise advised(
                ValueError(f"Cannot multiply {found}: both must be matrices, of rank 2."),
                "Reshape a vector into a row or a column, or use * to multiply element by element.",
            )
        flip_a, flip_b = self.flips
        rows, inner = a[-2:][:: -1 if flip_a else 1]
        other, columns = b[-2:][:: -1 if flip_b else 1]
        if not shapes.compatible((inner,), (other,)):
            raise advised(
                ValueError(f"Cannot multiply {found}: the inner sizes are {inner} and {other}."),
                "The first matrix needs as many columns as the second has rows.",
            )
        return (*(shapes.broadcast(a[:-2], b[:-2]) or ()), rows, columns)

    def kernel(self) -> Kernel:
        (flip_a, flip_b), dims, dtype = self.flips, self.output_shape, self.dtype.numpy
        inner = self.shape()[-2 if flip_a else -1]
        large = math.prod(dims) * (512 if inner == 1 else inner) > _SMALL
        if not large and not flip_a and not flip_b:
            return np.matmul
        # For a batch of few rows times wide weights, BLAS is quicker at the transposed product.
        # That leaves the result laid out by column, which numpy is slow to mix with other arrays.
        # So it stays that way only if `a` is too, and a copy turns it where that is cheap.
        batched = len(dims) == 2 and not flip_a and dims[0] > 1
        deep = batched and dims[0] < dims[1] and inner >= _DEEP

        def product(a: Any, b: Any) -> Any:
            a, b = a.mT if flip_a else a, b.mT if flip_b else b
            if not large:
                return np.matmul(a, b)
            by_column = batched and inner > _FEW and a.strides[0] < a.strides[1]
            turned = by_column or deep
            result = memory.ordered(dims, dtype, (1, 0)) if turned else memory.empty(dims, dtype)
            products(a, b, result)
            return result if by_column else np.ascontiguousarray(result)

        return product

    def gradient(self, *grads: Any) -> Gradients:
        (a, b), (flip_a, flip_b), grad = self.inputs, self.flips, grads[0]

        def product(x: Tensor, y: Tensor, *flips: bool) -> Tensor:
            return self.apply(x, y, name=None, **dict(zip(self.flags, flips, strict=True)))

        grad_a = product(b, grad, flip_b, True) if flip_a else product(grad, b, False, not flip_b)
        grad_b = product(grad, a, True, flip_a) if flip_b else product(a, grad, not flip_a, False)
        if isinstance(self, MatMul):
            return [grad_a, grad_b]
        return [sum_like(grad_a, a), sum_like(grad_b, b)]


class MatMul(BatchMatMulV2):
    signature = "a, b"
    flags = ("transpose_a", "transpose_b")

    def infer(self) -> Sequence[Spec]:
        a, b = ((None, None) if x.dims is None else x.dims for x in self.inputs)
        dims = self.product_shape(a, b)
        return [(self.dtype, shapes.with_rank(dims, 2, "a product"))]

    def simplify_consumer(self, consumer: OpDef) -> Sequence[Tensor] | None:
        # split(g w') -> g split(w)': the gradient of a cell's input is often not wanted
        if not (isinstance(consumer, SplitV) and consumer.ints(2) in (1, -1)):
            return None
        sizes = consumer.ints(1)
        if self.flips != [False, True] or sizes is None or len(set(sizes)) == 1:
            return None
        return [
            matmul(self.inputs[0], rows, transpose_b=True) for rows in split(self.inputs[1], sizes)
        ]

    def summed_over_steps(self, joined: Any) -> Tensor | None:
        # sum(a_t' b_t) -> concat(a)' concat(b): one large product is quicker than many small.
        if self.flips != [True, False]:
            return None
        a, b = map(joined, self.inputs)
        return matmul(a, b, True)


def matmul(
    a: Any,
    b: Any,
    transpose_a: bool = False,
    transpose_b: bool = False,
    adjoint_a: bool = False,
    adjoint_b: bool = False,
    a_is_sparse: bool = False,  # these two are hints about speed
    b_is_sparse: bool = False,
    name: str | None = None,
) -> Tensor:
    with name_scope(name, "MatMul", [a, b]) as scope:
        a, b = convert_to_tensor(a, name="a"), convert_to_tensor(b, name="b")
        if (adjoint_a or adjoint_b) and a.dtype.is_complex:
            raise TypeError("The adjoint of a complex matrix is not supported.")
        batched = any(x.dims is None or len(x.dims) > 2 for x in (a, b))
        kind = BatchMatMulV2 if batched else MatMul
        flips = (bool(transpose_a or adjoint_a), bool(transpose_b or adjoint_b))
        return kind.apply(a, b, name=scope, **dict(zip(kind.flags, flips, strict=True)))


class BiasAdd(AddV2):
    signature = "value, bias"

    def infer(self) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        bias = shapes.with_rank(self.inputs[1].dims, 1, "a bias")
        if dims is not None and (len(dims) < 2 or not shapes.compatible(dims[-1:], bias)):
            raise ValueError(
                f"A bias of shape {shapes.show(bias)} does not fit the last axis of a matrix or "
                f"batch of shape {shapes.show(dims)}."
            )
        return [(self.dtype, dims and shapes.merge(dims, dims[:-1] + bias))]

    def simplify(self) -> Sequence[Tensor] | None:
        # AddV2's own rules may shrink the bias to a scalar, which BiasAdd would refuse.
        return [AddV2.apply(*self.inputs)]


def bias_add(
    value: Any, bias: Any, data_format: str | None = None, name: str | None = None
) -> Tensor:
    if data_format is not None and not data_format.endswith("C"):
        raise ValueError(f"Only channels-last data ('NHWC') is supported, found {data_format!r}.")
    return BiasAdd.apply(value, bias, name=name)
