"""Ops that read or change a shape, and leave the values as they are."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import methodcaller
from typing import Any

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import Gradients, Kernel, OpDef, Spec, convert_to_tensor
from labrun.engine.shapes import Dims
from labrun.engine.static import is_index_vector, partial_value


def either(new: Any, old: Any, names: str) -> Any:
    """An argument that TensorFlow accepts under two names."""
    if new is not None and old is not None:
        raise ValueError(f"Give only one of {names}: they mean the same.")
    return old if new is None else new


class Identity(OpDef):
    signature = "input"
    shape_blind = passes_slices = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, self.inputs[0].dims)]

    def kernel(self) -> Kernel:
        return lambda x: x

    def gradient(self, *grads: Any) -> Gradients:
        return grads

    def simplify(self) -> Sequence[Tensor] | None:
        return self.inputs


class StopGradient(Identity):
    differentiable = False


def identity(input: Any, name: str | None = None) -> Tensor:
    return Identity.apply(input, name=name)


def stop_gradient(input: Any, name: str | None = None) -> Tensor:
    return StopGradient.apply(input, name=name)


class Measure(OpDef, family=True):
    """A fact about a tensor's shape."""

    signature = "input"
    shape_blind = fresh = True
    differentiable = False

    @staticmethod
    def measure(dims: tuple[Any, ...]) -> Any:
        raise NotImplementedError

    def infer(self) -> Sequence[Spec]:
        return [(self.attrs.get("out_type", dtypes.int32), ())]

    def kernel(self) -> Kernel:
        measure, dtype = self.measure, self.output.dtype.numpy
        return lambda x: np.array(measure(x.shape), dtype)

    def partial_value(self) -> Sequence[int | None] | None:
        dims = self.inputs[0].dims
        return None if dims is None else [self.measure(dims)]

    @classmethod
    def of(cls, input: Any, name: str | None, out_type: Any = dtypes.int32) -> Tensor:
        """A constant where the static shape tells, as in TensorFlow."""
        out_type = dtypes.as_dtype(out_type)
        with name_scope(name, cls.type, [input]) as scope:
            input = convert_to_tensor(input)
            if shapes.is_known(input.dims) or (cls is Rank and input.dims is not None):
                return convert_to_tensor(cls.measure(input.dims), out_type, scope)
            return cls.apply(input, name=scope, out_type=out_type)


class Shape(Measure):
    measure = staticmethod(tuple)  # type: ignore[assignment]

    def infer(self) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        return [(self.attrs.get("out_type", dtypes.int32), (None if dims is None else len(dims),))]

    def partial_value(self) -> Sequence[int | None] | None:
        return self.inputs[0].dims


class Size(Measure):
    measure = staticmethod(shapes.size)


class Rank(Measure):
    measure = staticmethod(len)  # type: ignore[assignment]


def shape(input: Any, name: str | None = None, out_type: Any = dtypes.int32) -> Tensor:
    return Shape.of(input, name, out_type)


def size(input: Any, name: str | None = None, out_type: Any = dtypes.int32) -> Tensor:
    return Size.of(input, name, out_type)


def rank(input: Any, name: str | None = None) -> Tensor:
    return Rank.of(input, name)


class Reshaping(OpDef, family=True):
    """The same values in the same order, in the shape that `resized` gives."""

    def resized(self, dims: Dims) -> Dims:
        raise NotImplementedError

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, self.resized(self.inputs[0].dims))]

    def kernel(self) -> Kernel:
        return methodcaller("reshape", self.output_shape)

    def gradient(self, *grads: Any) -> Gradients:
        return [reshape(grads[0], shape(self.inputs[0]))]

    def partial_value(self) -> Sequence[int | None] | None:
        return partial_value(self.inputs[0]) if is_index_vector(self.output) else None

    def simplify(self) -> Sequence[Tensor] | None:
        x, dims = self.inputs[0], self.output.dims
        if not shapes.is_known(dims) or not shapes.is_known(x.dims):
            return None
        if dims == x.dims:
            return [x]
        # reshape(reshape(x)) -> reshape(x)
        return [reshape(x.op.inputs[0], dims)] if isinstance(x.op.definition, Reshaping) else None


class Reshape(Reshaping):
    signature = "tensor, shape:static"

    def resized(self, dims: Dims) -> Dims:
        if len(self.inputs[1].dims or ()) > 1:
            raise ValueError("The new shape must be a list of sizes.")
        wanted = partial_value(self.inputs[1])
        if wanted is None:
            return None
        if wanted.count(-1) > 1 or any(n is not None and n < -1 for n in wanted):
            raise ValueError(
                f"Sizes must be 0 or more, with one -1 at most: {shapes.show(wanted)}."
            )
        count = 0 if 0 in (dims or ()) else shapes.size(dims)
        if count is not None and wanted == [None]:
            return (count,)
        # Beside a size of 0, what -1 stands for is settled only by the run.
        is_running = self.is_planned or self.inputs[0].constant is not None
        unsettled = 0 in wanted and not (shapes.is_known(dims) and is_running)
        if count is None or None in wanted or (unsettled and -1 in wanted):
            return tuple(None if n == -1 else n for n in wanted)
        needed = math.prod(n for n in wanted if n is not None and n != -1)
        if -1 in wanted and (count % needed == 0 if needed else count == 0):
            given = math.prod(n for n in wanted if n and n != -1)
            free = count // needed if needed else math.prod(n for n in dims or () if n) // given
            return tuple(free if n == -1 else n for n in wanted)
        if -1 in wanted or needed != count:
            raise advised(
                ValueError(
                    f"Cannot reshape {count} values of shape {shapes.show(dims)} into {wanted}, "
                    f"which needs {'a multiple of ' * (-1 in wanted)}{needed}."
                ),
                "The sizes must multiply to the number of values; one of them may be -1.",
            )
        return tuple(wanted)


class ExpandDims(Reshaping):
    signature = "input, dim:static"

    def resized(self, dims: Dims) -> Dims:
        axes = partial_value(self.inputs[1])
        if axes is not None and len(axes) != 1:
            raise ValueError(f"Expected one axis, found {len(axes)}.")
        if dims is None or axes is None or axes[0] is None:
            return None
        axis = shapes.axis_index(axes[0], len(dims) + 1)
        return (*dims[:axis], 1, *dims[axis:])


class Squeeze(Reshaping):
    signature = "input"

    def resized(self, dims: Dims) -> Dims:
        if dims is None:
            return None
        axes = {shapes.axis_index(axis, len(dims)) for axis in self.attrs.get("squeeze_dims", ())}
        if not axes:
            return None if None in dims else tuple(n for n in dims if n != 1)
        if any(dims[axis] not in (1, None) for axis in axes):
            raise ValueError(
                f"Only an axis of size 1 can go, found axes {sorted(axes)} of {shapes.show(dims)}."
            )
        return tuple(n for axis, n in enumerate(dims) if axis not in axes)


def reshape(tensor: Any, shape: Any, name: str | None = None) -> Tensor:
    return Reshape.apply(tensor, shape, name=name)


def expand_dims(input: Any, axis: Any = None, name: str | None = None, dim: Any = None) -> Tensor:
    return ExpandDims.apply(input, either(axis, dim, "axis and dim"), name=name)


def squeeze(
    input: Any, axis: Any = None, name: str | None = None, squeeze_dims: Any = None
) -> Tensor:
    axis = either(axis, squeeze_dims, "axis and squeeze_dims")
    axes = () if axis is None else tuple(np.ravel(axis).tolist())
    return Squeeze.apply(input, name=name, squeeze_dims=axes)
