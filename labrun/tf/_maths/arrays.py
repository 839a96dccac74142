"""Masks, grids, rolls, repeats and blocks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops import create
from labrun.engine.ops.arithmetic import maximum
from labrun.engine.ops.broadcast import broadcast_to
from labrun.engine.ops.cast import Cast, cast
from labrun.engine.ops.gather import gather
from labrun.engine.ops.layout import stack, transpose
from labrun.engine.ops.logic import where
from labrun.engine.ops.reduce import reduce_max
from labrun.engine.ops.shape import expand_dims, identity, reshape, shape, size
from labrun.engine.static import static_value
from labrun.engine.tensor_shape import TensorShape, as_dims
from labrun.tf._control.branches import together
from labrun.tf._maths.sizes import known_rank, sizes_of


def sequence_mask(
    lengths: Any, maxlen: Any = None, dtype: Any = dtypes.bool_, name: str | None = None
) -> Tensor:
    with name_scope(name, "SequenceMask", [lengths, maxlen]):
        lengths = convert_to_tensor(lengths)
        width = maximum(reduce_max(lengths), 0) if maxlen is None else convert_to_tensor(maxlen)
        steps = create.range(width)
        # Cast even to the same dtype: TensorFlow does, and node counts decide later seeds.
        return cast(steps < Cast.apply(expand_dims(lengths, -1), DstT=steps.dtype), dtype)


def meshgrid(*args: Any, indexing: str = "xy", name: str = "meshgrid") -> list[Tensor]:
    if indexing not in ("xy", "ij"):
        raise ValueError(f"Expected indexing 'xy' or 'ij', found {indexing!r}.")
    with name_scope(name, values=args):
        vectors, axes = [convert_to_tensor(x) for x in args], list(range(len(args)))
        if indexing == "xy":
            axes[:2] = axes[:2][::-1]
        full = stack([size(vectors[axis]) for axis in axes])
        return [
            broadcast_to(reshape(x, [-1 if n == axis else 1 for n in range(len(axes))]), full)
            for x, axis in zip(vectors, axes, strict=True)
        ]


def roll(input: Any, shift: Any, axis: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "Roll", [input, shift, axis]) as scope:
        x, shifts = convert_to_tensor(input, name="input"), cast(shift, dtypes.int32)
        axes = static_value(convert_to_tensor(axis))
        if axes is None or not shapes.compatible(axes.shape, shifts.dims):
            raise ValueError("Expected constant axes, and one shift for each.")
        dims = x.dims
        for position, own in enumerate(np.ravel(axes).tolist()):
            length = shape(x)[own]
            x = gather(
                x, (create.range(length) - reshape(shifts, [-1])[position]) % length, axis=own
            )
        x.dims = dims
        return identity(x, scope)


def repeat(input: Any, repeats: Any, axis: int | None = None, name: str | None = None) -> Tensor:
    with name_scope(name, "Repeat", [input, repeats]):
        x = reshape(input, [-1]) if axis is None else convert_to_tensor(input)
        counts = broadcast_to(repeats, [shape(x)[axis or 0]])
        return gather(x, where(sequence_mask(counts))[:, 0], axis=axis)


def batch_gather(params: Any, indices: Any, name: str | None = None) -> Tensor:
    """Each row of `indices` picks from its own row of `params`."""
    with name_scope(name, "BatchGather", [params, indices]):
        indices = convert_to_tensor(indices, name="indices")
        return gather(params, indices, batch_dims=known_rank(indices) - 1)


def shape_n(input: Sequence[Any], out_type: Any = dtypes.int32, name: Any = None) -> list[Tensor]:
    return [shape(x, name or "ShapeN", out_type) for x in input]


def identity_n(input: Sequence[Any], name: str | None = None) -> list[Tensor]:
    return together(input, name or "IdentityN")


def parallel_stack(values: Sequence[Any], name: str = "parallel_stack") -> Tensor:
    return stack(values, name=name)


def broadcast_static_shape(shape_x: Any, shape_y: Any) -> Any:
    return TensorShape(shapes.broadcast(as_dims(shape_x), as_dims(shape_y)))


def broadcast_dynamic_shape(shape_x: Any, shape_y: Any) -> Tensor:
    with name_scope("BroadcastArgs", values=[shape_x, shape_y]):
        return shape(broadcast_to(False, shape_x) | broadcast_to(False, shape_y))


def space_to_depth(input: Any, block_size: int, name: str | None = None) -> Tensor:
    with name_scope(name, "SpaceToDepth", [input]) as scope:
        x, side = convert_to_tensor(input, name="input"), block_size
        batch, height, width, depth = sizes_of(x)
        rows, columns = height // side, width // side
        blocks = transpose(
            reshape(x, [batch, rows, side, columns, side, depth]), [0, 1, 3, 2, 4, 5]
        )
        return reshape(blocks, [batch, rows, columns, side * side * depth], scope)


def depth_to_space(input: Any, block_size: int, name: str | None = None) -> Tensor:
    with name_scope(name, "DepthToSpace", [input]) as scope:
        x, side = convert_to_tensor(input, name="input"), block_size
        batch, rows, columns, depth = sizes_of(x)
        depth //= side * side
        blocks = transpose(
            reshape(x, [batch, rows, columns, side, side, depth]), [0, 1, 3, 2, 4, 5]
        )
        return reshape(blocks, [batch, rows * side, columns * side, depth], scope)
