"""Taking a part of a tensor, and putting a part back among zeros or padding."""

from __future__ import annotations

import builtins
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, memory, shapes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.node import Operand
from labrun.engine.opdef import Gradients, Kernel, OpDef, Spec, convert_to_tensor
from labrun.engine.ops.shape import shape
from labrun.engine.shapes import Dims
from labrun.engine.static import described_shape, is_index_vector, partial_value

_MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")
_UNKNOWN_INDEX, _UNKNOWN_SLICE = "index", "slice"


def _key(attrs: dict[str, Any], *bounds: Sequence[int | None]) -> tuple[Any, ...]:
    """The numpy index for TensorFlow's begins, ends, strides and bit masks."""
    key: list[Any] = []
    for position, (begin, end, stride) in enumerate(zip(*bounds, strict=True)):
        no_begin, no_end, ellipsis, new_axis, shrink = (
            attrs.get(mask, 0) >> position & 1 for mask in _MASKS
        )
        if ellipsis or new_axis:
            key.append(... if ellipsis else None)
        elif shrink:
            key.append(_UNKNOWN_INDEX if begin is None else begin)
        elif stride is None or (begin is None and not no_begin) or (end is None and not no_end):
            key.append(_UNKNOWN_SLICE)
        else:
            key.append(builtins.slice(None if no_begin else begin, None if no_end else end, stride))
    return tuple(key)


def _sliced(dims: tuple[int | None, ...], key: tuple[Any, ...]) -> Dims:
    spare = len(dims) - sum(item is not None and item is not ... for item in key)
    if spare < 0:
        raise ValueError(f"Too many indices for shape {shapes.show(dims)}.")
    sizes, result = iter(dims), list[int | None]()
    for item in key if ... in key else (*key, ...):
        if item is None or item is ...:
            result += [1] if item is None else [next(sizes) for _ in range(spare)]
            continue
        n = next(sizes)
        if isinstance(item, builtins.slice):
            result.append(None if n is None else len(range(n)[item]))
        elif item is _UNKNOWN_SLICE:
            result.append(None)
        elif item is not _UNKNOWN_INDEX and n is not None and not -n <= item < n:
            raise ValueError(f"Index {item} is outside an axis of size {n} in {shapes.show(dims)}.")
    return tuple(result)


class Strided(OpDef, family=True):
    """Inputs 1 to 3 are the begins, ends and strides of a Python-style index."""

    def key(self) -> tuple[Any, ...] | None:
        bounds = [partial_value(tensor) for tensor in self.inputs[1:4]]
        known = [bound for bound in bounds if bound is not None]
        return _key(self.attrs, *known) if len(known) == 3 else None

    def key_maker(self) -> Callable[..., tuple[Any, ...]]:
        attrs, key = self.attrs, self.key()
        if key is not None and _UNKNOWN_INDEX not in key and _UNKNOWN_SLICE not in key:
            return lambda begin, end, strides: key
        return lambda begin, end, strides: _key(
            attrs, begin.tolist(), end.tolist(), strides.tolist()
        )


class StridedSlice(Strided):
    signature = "input, begin:index, end:index, strides:index"
    shape_blind = True

    def infer(self) -> Sequence[Spec]:
        dims, key = self.inputs[0].dims, self.key()
        if dims is None or key is None:
            return [(self.dtype, None)]
        if not self.is_planned:  # TensorFlow reads the bounds only if it knows them all
            begins, ends, strides = (self.ints(index) for index in (1, 2, 3))
            if strides is None:
                return [(self.dtype, None)]
            if begins is None or ends is None:
                unknown = [None] * len(strides)
                key = _key(self.attrs, unknown, unknown, strides)
        return [(self.dtype, _sliced(dims, key))]

    def kernel(self) -> Kernel:
        key = self.key_maker()
        return lambda x, begin, end, strides: x[key(begin, end, strides)]

    def gradient(self, *grads: Any) -> Gradients:
        x, *bounds = self.inputs
        return [StridedSliceGrad.apply(shape(x), *bounds, grads[0], **self.attrs)]

    def partial_value(self) -> Sequence[int | None] | None:
        if not (is_index_vector(self.inputs[0]) and is_index_vector(self.output)):
            return None
        key = self.key()
        if key is None or _UNKNOWN_INDEX in key:
            return None
        return list(np.ravel(np.array(partial_value(self.inputs[0]), object)[key]).tolist())


class StridedSliceGrad(Strided):
    signature = "shape:static, begin:index, end:index, strides:index, dy"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(self.inputs[4].dtype, described_shape(self.inputs[0]))]

    def kernel(self) -> Kernel:
        key, full, dtype = self.key_maker(), self.output_shape, self.output.dtype.numpy

        def among_zeros(begin: Any, end: Any, strides: Any, part: Any) -> Any:
            whole = memory.zeros(full, dtype)
            whole[key(begin, end, strides)] = part
            return whole

        return among_zeros

    def gradient(self, *grads: Any) -> Gradients:
        return [None] * 4 + [StridedSlice.apply(grads[0], *self.inputs[1:4], **self.attrs)]


def strided_slice(
    input_: Any,
    begin: Any,
    end: Any,
    strides: Any = None,
    begin_mask: int = 0,
    end_mask: int = 0,
    ellipsis_mask: int = 0,
    new_axis_mask: int = 0,
    shrink_axis_mask: int = 0,
    name: str | None = None,
) -> Tensor:
    if strides is None:
        strides = convert_to_tensor(begin) * 0 + 1
    masks = (begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask)
    attrs = dict(zip(_MASKS, masks, strict=True))
    return StridedSlice.apply(input_, begin, end, strides, name=name, **attrs)


def _index(item: Any) -> Any:
    if isinstance(item, Operand) and item.as_tensor().dtype.is_integer:
        if not item.as_tensor().dims:
            return item.as_tensor()
    elif hasattr(item, "__index__") and not np.ndim(item):
        return operator.index(item)
    raise TypeError(
        f"A tensor is indexed by integers, slices, ... and None, found {item!r:.80}. "
        "For a list of rows use tf.gather."
    )


def subscript(tensor: Operand, key: Any) -> Tensor:
    """tensor[key]"""
    if getattr(getattr(key, "dtype", None), "kind", "") == "b":
        from labrun.engine.ops.gather import boolean_mask  # gather is built on slicing

        return boolean_mask(tensor, key)
    rows, masks = list[tuple[Any, ...]](), dict.fromkeys(_MASKS, 0)
    for position, item in enumerate(key if isinstance(key, tuple | list) else [key]):
        if item is None or item is ...:
            masks["new_axis_mask" if item is None else "ellipsis_mask"] |= 1 << position
            rows.append((0, 0, 1))
        elif isinstance(item, builtins.slice):
            masks["begin_mask"] |= (item.start is None) << position
            masks["end_mask"] |= (item.stop is None) << position
            given = zip((item.start, item.stop, item.step), (0, 0, 1), strict=True)
            rows.append(tuple(default if n is None else _index(n) for n, default in given))
        else:
            masks["shrink_axis_mask"] |= 1 << position
            rows.append((_index(item), _index(item) + 1, 1))
    with name_scope("strided_slice", values=[tensor]) as scope:
        bounds = [
            convert_to_tensor([row[i] for row in rows], name="stack", preferred_dtype=dtypes.int32)
            for i in range(3)
        ]
        return StridedSlice.apply(tensor, *bounds, name=scope, **masks)


def _outside(begins: Any, sizes: Any, dims: Dims) -> ValueError:
    return ValueError(f"Sizes {sizes} from {begins} reach outside {shapes.show(dims)}.")


class Slice(OpDef):
    signature = "input, begin:static, size:static"

    def infer(self) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        begins, sizes = partial_value(self.inputs[1]), partial_value(self.inputs[2])
        if begins is None or sizes is None:
            return [(self.dtype, dims and (None,) * len(dims))]
        if len(begins) != len(sizes):
            raise ValueError(f"Expected as many sizes as starts, found {sizes} and {begins}.")
        result = []
        dims = shapes.with_rank(dims, len(sizes), "a tensor")
        for n, begin, size in zip(dims, begins, sizes, strict=True):
            if size == -1:
                size = None if n is None or begin is None else n - begin
            if (size or 0) < 0:
                raise _outside(begins, sizes, dims)
            result.append(size)
        return [(self.dtype, tuple(result))]

    def kernel(self) -> Kernel:
        spans = [*zip(self.ints(1), self.output_shape, self.shape(), strict=True)]
        if not all(0 <= begin <= whole - n for begin, n, whole in spans):
            raise _outside(self.ints(1), self.ints(2), self.shape())
        return operator.itemgetter((*(builtins.slice(a, a + n) for a, n, _ in spans), ...))

    def gradient(self, *grads: Any) -> Gradients:
        x, begin, _ = self.inputs
        end = begin + shape(self.output, out_type=begin.dtype)
        return [StridedSliceGrad.apply(shape(x), begin, end, begin * 0 + 1, grads[0])]


def slice(input_: Any, begin: Any, size: Any, name: str | None = None) -> Tensor:
    return Slice.apply(input_, begin, size, name=name)
