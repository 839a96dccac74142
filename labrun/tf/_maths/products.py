"""Products over chosen axes. Each becomes one matrix product, for BLAS's speed."""

from __future__ import annotations

import math
from collections.abc import Collection, Hashable, Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops import create
from labrun.engine.ops.diagonal import matrix_diag_part
from labrun.engine.ops.gather import gather
from labrun.engine.ops.layout import concat, stack, transpose, unstack
from labrun.engine.ops.matmul import matmul
from labrun.engine.ops.ordering import setdiff1d
from labrun.engine.ops.reduce import reduce_prod, reduce_sum
from labrun.engine.ops.shape import expand_dims, rank, reshape, shape, squeeze
from labrun.engine.static import static_value
from labrun.tf._core.numbering import counted_as
from labrun.tf._maths.sizes import known_rank, sizes_of

Labels = Sequence[Hashable]  # a name for each axis


def _ordered(x: Tensor, labels: Labels, order: Labels) -> Tensor:
    return x if [*labels] == [*order] else transpose(x, [labels.index(label) for label in order])


def _contract(
    a: Tensor, of_a: Labels, b: Tensor, of_b: Labels, summed: Collection[Hashable], name: Any = None
) -> tuple[Tensor, Labels]:
    """Multiply, and sum over the labels in `summed`, which both sides have."""
    size = dict(zip([*of_b, *of_a], [*sizes_of(b), *sizes_of(a)], strict=True))
    shared = [label for label in of_a if label in of_b]
    for label in shared:
        m, n = (a.dims or ())[of_a.index(label)], (b.dims or ())[of_b.index(label)]
        if not shapes.compatible((m,), (n,)):
            raise ValueError(f"Shapes {a.shape} and {b.shape} pair a size of {m} with one of {n}.")
    batch, inner = [x for x in shared if x not in summed], [x for x in shared if x in summed]
    rows, columns = [x for x in of_a if x not in shared], [x for x in of_b if x not in shared]

    def as_matrices(x: Tensor, labels: Labels, *groups: list[Hashable]) -> Tensor:
        x = _ordered(x, labels, [*batch, *groups[0], *groups[1]])
        if len(groups[0]) == len(groups[1]) == 1:
            return x
        merged = [math.prod(size[label] for label in group) for group in groups]
        return reshape(x, [size[label] for label in batch] + merged)

    product = matmul(as_matrices(a, of_a, rows, inner), as_matrices(b, of_b, inner, columns))
    labels = batch + rows + columns
    if name is None and len(rows) == len(columns) == 1:
        return product, labels
    return reshape(product, [size[label] for label in labels], name), labels


def _by_summed_axes(x: Tensor, axes: Any) -> tuple[Tensor, Tensor]:
    """A tensor of unknown rank as a matrix whose rows run over `axes`, and its other sizes."""
    summed = convert_to_tensor([int(axis) for axis in axes], dtypes.int32) % rank(x)
    others = setdiff1d(create.range(rank(x)), summed).out
    sizes = [gather(shape(x), group) for group in (others, summed)]
    return reshape(transpose(x, concat([others, summed], 0)), [*map(reduce_prod, sizes)]), sizes[0]


def tensordot(a: Any, b: Any, axes: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "Tensordot", [a, b]) as scope:
        a, b = convert_to_tensor(a, name="a"), convert_to_tensor(b, name="b")
        axes = static_value(axes) if isinstance(axes, Tensor) else axes
        if np.isscalar(axes) or getattr(axes, "ndim", None) == 0:
            count = int(axes)
            if count < 0 or any(x.dims is not None and len(x.dims) < count for x in (a, b)):
                raise ValueError(f"Shapes {a.shape} and {b.shape} cannot share {count} axes.")
            axes = range(-count, 0), range(count)
        if axes is None or len(axes) != 2 or np.size(axes[0]) != np.size(axes[1]):
            raise ValueError(f"Expected a number or two equally long lists of axes, found {axes}.")
        if a.dims is None or b.dims is None:
            (left, rows), (right, columns) = map(_by_summed_axes, (a, b), map(np.ravel, axes))
            return reshape(matmul(left, right, False, True), concat([rows, columns], 0), scope)
        rank_a, rank_b = len(a.dims), len(b.dims)
        paired = {
            shapes.axis_index(j, rank_b): shapes.axis_index(i, rank_a)
            for i, j in zip(*map(np.ravel, axes), strict=True)
        }
        of_b = [paired.get(axis, rank_a + axis) for axis in range(rank_b)]
        unknown = sum(not shapes.is_known(x.dims) for x in (a, b))
        with counted_as((11, 25, 36)[unknown], even_if_more=True):
            return _contract(a, range(rank_a), b, of_b, paired.values(), scope)[0]


def _parse(equation: str, ranks: Sequence[int]) -> tuple[list[Labels], Labels]:
    """Each input's labels, and the result's. The axes under `...` are numbered from the right."""
    left, arrow, right = equation.replace(" ", "").partition("->")
    terms = left.split(",")
    if len(terms) != len(ranks):
        raise ValueError(f"'{equation}' names {len(terms)} inputs, found {len(ranks)}.")

    def labels(term: str, rank: int) -> Labels:
        before, dots, after = term.partition("...")
        spare = rank - len(before + after)
        if spare < 0 or (spare and not dots) or not (before + after + "a").isalpha():
            raise ValueError(f"In '{equation}', '{term}' does not name the {rank} axes it has.")
        return [*before, *range(-spare, 0), *after]

    inputs = [*map(labels, terms, ranks)]
    if not arrow:
        right = "..." + "".join(sorted(x for x in left if x.isalpha() and left.count(x) == 1))
    unnamed = {label for term in inputs for label in term if isinstance(label, int)}
    result = labels(right, len(right.replace("...", "")) + len(unnamed) * ("..." in right))
    if len(set(result)) < len(result) or not set(result) <= {x for term in inputs for x in term}:
        raise ValueError(f"In '{equation}', each axis of the result must be an input's, once.")
    return inputs, result


def _narrowed(x: Tensor, labels: Labels, needed: Collection[Hashable]) -> tuple[Tensor, Labels]:
    """Take the diagonal of a repeated label, and sum over the labels that nothing else needs."""
    while repeated := [label for label in labels if labels.count(label) > 1]:
        pair = [axis for axis, label in enumerate(labels) if label == repeated[0]][:2]
        others = [axis for axis in range(len(labels)) if axis not in pair]
        x = matrix_diag_part(transpose(x, others + pair))
        labels = [*(labels[axis] for axis in others), repeated[0]]
    spare = [axis for axis, label in enumerate(labels) if label not in needed]
    return reduce_sum(x, spare) if spare else x, [label for label in labels if label in needed]


def einsum(equation: str, *inputs: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "einsum", inputs):
        tensors = [convert_to_tensor(x) for x in inputs]
        terms, wanted = _parse(equation, [known_rank(x) for x in tensors])

        def needed_from(position: int) -> set[Hashable]:
            return {*wanted, *(label for term in terms[position:] for label in term)}

        result, labels = _narrowed(tensors[0], terms[0], needed_from(1))
        for position in range(1, len(terms)):
            later = needed_from(position + 1)
            other = _narrowed(tensors[position], terms[position], {*later, *labels})
            result, labels = _contract(result, labels, *other, set(labels) - later)
        return _ordered(result, labels, wanted)


def matvec(
    a: Any, b: Any, transpose_a: bool = False, adjoint_a: bool = False, *, name: str | None = None
) -> Tensor:
    with name_scope(name, "MatVec", [a, b]):
        return squeeze(matmul(a, expand_dims(b, -1), transpose_a, adjoint_a=adjoint_a), -1)


def cross(a: Any, b: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "Cross", [a, b]) as scope:
        a = convert_to_tensor(a, name="a")
        b = convert_to_tensor(b, a.dtype, "b")
        shapes.merge(a.dims, b.dims)
        (x, y, z), (u, v, w) = unstack(a, 3, -1), unstack(b, 3, -1)
        return stack([y * w - z * v, z * u - x * w, x * v - y * u], -1, scope)
