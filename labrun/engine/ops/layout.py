"""Ops that rearrange values: joining, splitting, transposing, tiling, padding, reversing."""

from __future__ import annotations

import functools
import itertools
import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import memory, nest, shapes
from labrun.engine.graph import Tensor, graph_of, name_scope
from labrun.engine.opdef import Gradients, Kernel, OpDef, Spec, convert_to_tensor
from labrun.engine.ops import create
from labrun.engine.ops.reduce import reduce_sum
from labrun.engine.ops.shape import identity, rank, reshape, shape
from labrun.engine.static import is_index_vector, partial_value


def or_zeros(grads: Sequence[Any], outputs: Sequence[Tensor]) -> list[Tensor]:
    """The outputs' gradients, with zeros for the outputs that have none."""
    pairs = zip(grads, outputs, strict=True)
    return [create.zeros_like(output) if grad is None else grad for grad, output in pairs]


def _known_elements(output: Tensor, parts: Sequence[Tensor]) -> list[int | None] | None:
    if not is_index_vector(output):
        return None
    known = [partial_value(part) for part in parts]
    return None if None in known else [n for elements in known for n in elements or ()]


class Pack(OpDef):
    signature = "*values"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        dims = functools.reduce(shapes.merge, (x.dims for x in self.inputs))
        if dims is not None:
            axis = shapes.axis_index(self.attrs.get("axis", 0), len(dims) + 1)
            dims = (*dims[:axis], len(self.inputs), *dims[axis:])
        return [(self.dtype, dims)]

    def kernel(self) -> Kernel:
        axis, dtype = self.attrs.get("axis", 0), self.dtype.numpy
        if axis == 0 and not dtype.hasobject:
            return lambda *parts: np.array(parts, dtype)
        return lambda *parts: np.stack(parts, axis)

    def gradient(self, *grads: Any) -> Gradients:
        return unstack(grads[0], len(self.inputs), self.attrs.get("axis", 0))

    def partial_value(self) -> Sequence[int | None] | None:
        return _known_elements(self.output, self.inputs)


class Unpack(OpDef):
    signature = "value"
    returns_list = True

    def infer(self) -> Sequence[Spec]:
        dims, count = self.inputs[0].dims, self.attrs["num"]
        if dims is not None:
            axis = shapes.axis_index(self.attrs.get("axis", 0), len(dims))
            if dims[axis] not in (count, None):
                raise ValueError(f"Expected {count} items on axis {axis} of {shapes.show(dims)}.")
            dims = shapes.replaced(dims, axis)
        return [(self.dtype, dims)] * count

    def kernel(self) -> Kernel:
        axis = self.attrs.get("axis", 0)
        return list if axis == 0 else lambda x: list(np.moveaxis(x, axis, 0))

    def gradient(self, *grads: Any) -> Gradients:
        return [stack(or_zeros(grads, self.outputs), self.attrs.get("axis", 0))]


def stack(values: Any, axis: int = 0, name: str | None = "stack") -> Tensor:
    if axis == 0 and not any(hasattr(item, "graph") for item in nest.flatten(values)):
        return convert_to_tensor(values, name=name)
    if axis == 0 and not isinstance(values, list | tuple):
        return convert_to_tensor(values)
    return Pack.apply(values, name=name, axis=axis)


def unstack(
    value: Any, num: int | None = None, axis: int = 0, name: str | None = "unstack"
) -> list[Tensor]:
    if num is None:
        value = convert_to_tensor(value)
        num = None if value.dims is None else value.dims[shapes.axis_index(axis, len(value.dims))]
    if num is None:
        raise ValueError(f"Cannot tell how many items shape {value.shape} has on axis {axis}.")
    return Unpack.apply_all(value, name=name, num=int(num), axis=axis)


class ConcatV2(OpDef):
    signature = "*values, axis:static"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        parts, axis = [x.dims for x in self.inputs[:-1]], self.ints(-1)
        known = [dims for dims in parts if dims is not None]
        if not known or axis is None:
            return [(self.dtype, (None,) * len(known[0]) if known else None)]
        axis = shapes.axis_index(axis, len(known[0]))
        try:
            others: list[Any] = [shapes.replaced(dims, axis, None) for dims in known]
            rest = functools.reduce(shapes.merge, others)
            sizes = [dims[axis] if dims is not None else None for dims in parts]
        except (ValueError, IndexError):
            found = ", ".join(map(shapes.show, parts))
            raise ValueError(f"Shapes may differ on axis {axis} only, found {found}.") from None
        total = None if None in sizes else sum(n or 0 for n in sizes)
        return [(self.dtype, shapes.replaced(rest, axis, total))]

    def kernel(self) -> Kernel:
        axis, dims, dtype = self.ints(-1), self.output_shape, self.dtype.numpy
        if math.prod(dims) < 1024:
            return lambda *parts: np.concatenate(parts, axis)
        widest = max(range(len(self.inputs) - 1), key=lambda i: self.shape(i)[axis])

        def join(*parts: Any) -> Any:
            whole = memory.ordered(dims, dtype, memory.order_of(parts[widest]))
            return np.concatenate(parts, axis, whole)

        return join

    def gradient(self, *grads: Any) -> Gradients:
        *parts, axis = self.inputs
        fixed = self.ints(-1)
        sizes = [
            x.dims[fixed] if x.dims and fixed is not None and x.dims[fixed] else shape(x)[axis]
            for x in parts
        ]
        return split(grads[0], sizes, axis)

    def partial_value(self) -> Sequence[int | None] | None:
        return _known_elements(self.output, self.inputs[:-1])


def concat(values: Any, axis: Any, name: str | None = "concat") -> Tensor:
    if isinstance(values, int) and isinstance(axis, list | tuple):
        raise TypeError("tf.concat takes the tensors first and then the axis: concat(values, 1).")
    parts = values if isinstance(values, list | tuple) else [values]
    return identity(parts[0], name) if len(parts) == 1 else ConcatV2.apply(parts, axis, name=name)


class Splitting(OpDef, family=True):
    returns_list = True
    value: int  # the positions of these two inputs
    axis: int

    def sizes(self, total: int | None) -> Sequence[int | None]:
        raise NotImplementedError

    def infer(self) -> Sequence[Spec]:
        x, axis, count = self.inputs[self.value], self.ints(self.axis), self.attrs["num_split"]
        if x.dims is None or axis is None:
            return [(x.dtype, x.dims and (None,) * len(x.dims))] * count
        axis = shapes.axis_index(axis, len(x.dims))
        return [(x.dtype, shapes.replaced(x.dims, axis, n)) for n in self.sizes(x.dims[axis])]

    def kernel(self) -> Kernel:
        dims = self.shape(self.value)
        axis = self.ints(self.axis) % len(dims)
        ends = list(itertools.accumulate((n or 0 for n in self.sizes(dims[axis])), initial=0))
        keys = [(slice(None),) * axis + (slice(*pair),) for pair in itertools.pairwise(ends)]
        return operator.itemgetter(*keys) if len(keys) > 1 else lambda x: [x]

    def gradient(self, *grads: Any) -> Gradients:
        joined = concat(or_zeros(grads, self.outputs), self.inputs[self.axis])
        return [None] * self.value + [joined]


class Split(Splitting):
    signature = "split_dim:static, value"
    axis, value = 0, 1

    def sizes(self, total: int | None) -> Sequence[int | None]:
        count = self.attrs["num_split"]
        if count < 1 or (total or 0) % count:
            raise ValueError(f"An axis of size {total} does not split into {count} equal parts.")
        return [None if total is None else total // count] * count


class SplitV(Splitting):
    signature = "value, size_splits:static, split_dim:static"
    value, axis = 0, 2

    def sizes(self, total: int | None) -> Sequence[int | None]:
        sizes = partial_value(self.inputs[1]) or [None] * self.attrs["num_split"]
        if total is None or None in sizes:
            return [None if n == -1 else n for n in sizes]
        rest = total - sum(n for n in sizes if n is not None and n != -1)
        if sizes.count(-1) > 1 or rest < 0 or (rest and -1 not in sizes):
            raise ValueError(f"Parts of sizes {sizes} do not make up an axis of size {total}.")
        return [rest if n == -1 else n for n in sizes]


def split(
    value: Any, num_or_size_splits: Any, axis: Any = 0, num: int | None = None, name: str = "split"
) -> list[Tensor]:
    with graph_of([value]).as_default():
        sizes = convert_to_tensor(num_or_size_splits)
    if not hasattr(num_or_size_splits, "graph") and sizes.dims == ():
        return Split.apply_all(axis, value, name=name, num_split=operator.index(num_or_size_splits))
    num = num or (sizes.dims[0] if sizes.dims else None)
    if num is None:
        raise ValueError(f"Expected a number of parts or a list of sizes, found {sizes}.")
    return SplitV.apply_all(value, sizes, axis, name=name, num_split=num)


class Transpose(OpDef):
    signature = "x, perm:static"

    def infer(self) -> Sequence[Spec]:
        dims, order = self.inputs[0].dims, self.ints(1)
        count = shapes.size(self.inputs[1].dims) if dims is None else len(dims)
        if count is None or (dims is None and count < 2):  # as in TensorFlow
            return [(self.dtype, None)]
        if order is None:
            return [(self.dtype, (None,) * count)]
        dims = shapes.with_rank(dims, len(order), f"for the order {order} a tensor")
        if sorted(order) != list(range(len(dims))):
            raise ValueError(f"Expected each axis once, found {order}.")
        return [(self.dtype, tuple(dims[axis] for axis in order))]

    def kernel(self) -> Kernel:
        return operator.methodcaller("transpose", self.ints(1))

    def gradient(self, *grads: Any) -> Gradients:
        return [transpose(grads[0], invert_permutation(self.inputs[1]))]


class InvertPermutation(OpDef):
    signature = "x:index"
    shape_blind = fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, shapes.with_rank(self.inputs[0].dims, 1, "a permutation"))]

    def kernel(self) -> Kernel:
        def inverse(order: Any) -> Any:
            positions = np.argsort(order).astype(order.dtype)
            if not np.array_equal(order[positions], np.arange(len(order))):
                raise ValueError(f"Expected each of 0 to {len(order) - 1} once, found {order}.")
            return positions

        return inverse


def invert_permutation(x: Any, name: str | None = None) -> Tensor:
    return InvertPermutation.apply(x, name=name)


def transpose(
    a: Any, perm: Any = None, name: str | None = "transpose", conjugate: bool = False
) -> Tensor:
    with name_scope(name, "transpose", [a]) as scope:
        if conjugate:
            from labrun.engine.ops.complex import conj  # few programs need the module

            a = conj(a)
        if perm is None:
            a = convert_to_tensor(a, name="a")
            if a.dims is None:
                perm = create.range(rank(a) - 1, -1, -1)
            else:
                perm = list(reversed(range(len(a.dims))))
        return Transpose.apply(a, perm, name=scope)


class Tile(OpDef):
    signature = "input, multiples:static"

    def infer(self) -> Sequence[Spec]:
        dims, times = self.inputs[0].dims, partial_value(self.inputs[1])
        if times is None:
            return [(self.dtype, dims and (None,) * len(dims))]
        if any(n is not None and n < 0 for n in times):
            raise ValueError(f"Multiples must be 0 or more, found {times}.")
        pairs = zip(shapes.with_rank(dims, len(times), "a tensor"), times, strict=True)
        return [(self.dtype, tuple(0 if 0 in pair else shapes.size(pair) for pair in pairs))]

    def kernel(self) -> Kernel:
        times = self.ints(1)
        return lambda x: np.tile(x, times)

    def gradient(self, *grads: Any) -> Gradients:
        x, times = self.inputs
        # Give the copies axes of their own, and sum over those.
        woven = reshape(stack([times, shape(x, out_type=times.dtype)], 1), [-1])
        total = reduce_sum(reshape(grads[0], woven), create.range(0, 2 * rank(x), 2))
        return [reshape(total, shape(x))]


def tile(input: Any, multiples: Any, name: str | None = None) -> Tensor:
    return Tile.apply(input, multiples, name=name)


class ReverseV2(OpDef):
    signature = "tensor, axis:static"

    def infer(self) -> Sequence[Spec]:
        dims, axes = self.inputs[0].dims, self.ints(1)
        shapes.with_rank(self.inputs[1].dims, 1, "a list of axes")
        counted = [shapes.axis_index(axis, len(dims)) for axis in axes or ()] if dims else []
        if len(set(counted)) < len(counted):
            raise ValueError(f"Expected each axis once, found {axes}.")
        return [(self.dtype, dims)]

    def kernel(self) -> Kernel:
        axes = tuple(self.ints(1))
        return lambda x: np.flip(x, axes)

    def gradient(self, *grads: Any) -> Gradients:
        return [reverse(grads[0], self.inputs[1])]


def reverse(tensor: Any, axis: Any, name: str | None = None) -> Tensor:
    return ReverseV2.apply(tensor, axis, name=name)
