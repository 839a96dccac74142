"""Lists of tensors, behind tf.TensorArray. An op never changes a list: it makes a longer one.

A list's gradient is a list too, in which a missing item counts as zeros.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import Gradients, Kernel, OpDef, Spec
from labrun.engine.ops.shape import shape
from labrun.engine.tensor_shape import as_dims
from labrun.engine.values import Array


class Items:
    """A list's value. Its arrays are its own, and nothing writes to them.

    A longer list goes on in the same dict, of which this one sees only the entries it was made
    with. A loop that writes an item at each step then copies nothing.
    """

    shape = ()

    def __init__(self, arrays: dict[int, Array], size: int = 0, grows: bool = True) -> None:
        self._shared, self._count, self.size, self.grows = arrays, len(arrays), size, grows

    @property
    def arrays(self) -> dict[int, Array]:
        if len(self._shared) > self._count:
            self._shared = dict(itertools.islice(self._shared.items(), self._count))
        return self._shared

    @staticmethod
    def of(value: Any) -> Items:
        """Ops that know nothing of lists box them in arrays, and make a zero for an empty one."""
        value = value[()] if isinstance(value, np.ndarray) else value
        return value if isinstance(value, Items) else Items({})

    def __add__(self, other: Any) -> Items:
        few, total = sorted((self.arrays, Items.of(other).arrays), key=len)
        if any(index in total for index in few):
            total = dict(total)
        for index, array in few.items():
            total[index] = total[index] + array if index in total else array
        return Items(total)

    __radd__ = __add__

    def written(self, indices: Sequence[int], arrays: Sequence[Any]) -> Items:
        if len(indices) != len(arrays):
            raise ValueError(f"Expected {len(indices)} items to write, found {len(arrays)}.")
        held = self.arrays
        for index, array in zip(indices, arrays, strict=True):
            if index < 0 or (index >= self.size and not self.grows):
                raise ValueError(
                    f"Cannot write item {index} of a TensorArray of size {self.size}. "
                    "To let it grow, give dynamic_size=True."
                )
            if index in held:
                raise ValueError(f"Item {index} of the TensorArray was already written.")
            held[index] = array
        return Items(held, max(self.size, max(indices, default=-1) + 1), self.grows)

    def read(self, index: int, dims: shapes.Dims, dtype: Any) -> Array:
        """An item. One that was never written is zeros, if its shape is known."""
        if index in self.arrays:
            return self.arrays[index]
        if not 0 <= index < self.size:
            raise ValueError(f"Cannot read item {index} of a TensorArray of size {self.size}.")
        if not shapes.is_known(dims):
            raise ValueError(f"Item {index} of the TensorArray was never written.")
        return np.zeros(dims, dtype)


def _rows(indices: Any, values: Any) -> tuple[list[int], list[Array]]:
    """Copies of the items that a scalar or a vector of indices stands for."""
    own = np.array(values) if indices.ndim else np.array(values)[None]
    return indices.reshape(-1).tolist(), [own[i, ...] for i in range(len(own))]


class ListOp(OpDef, family=True):
    shape_blind = True
    folds = False

    def infer(self) -> Sequence[Spec]:
        return [(dtypes.variant, ())]


class ListNew(ListOp):
    signature = "size:index"
    fresh = True

    def kernel(self) -> Kernel:
        return lambda size: Items({}, int(size), self.attrs["dynamic_size"])


class ListSize(ListOp):
    signature = "list:any"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(dtypes.int32, ())]

    def kernel(self) -> Kernel:
        return lambda items: np.int32(Items.of(items).size)


class ListWrite(ListOp):
    signature = "list:any, indices:index, values:any"
    fresh = True

    def kernel(self) -> Kernel:
        return lambda items, indices, values: Items.of(items).written(*_rows(indices, values))

    def gradient(self, *grads: Any) -> Gradients:
        return [grads[0], None, ListWriteGrad.apply(grads[0], *self.inputs[1:])]


class ListWriteGrad(ListOp):
    signature = "grad:any, indices:index, values:any"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(self.inputs[2].dtype, self.inputs[2].dims)]

    def kernel(self) -> Kernel:
        def picked(grad: Any, indices: Any, values: Any) -> Any:
            arrays, result = Items.of(grad).arrays, np.zeros_like(values)
            for place, index in np.ndenumerate(indices):
                result[place] = arrays.get(int(index), 0)
            return result

        return picked


class ListRead(ListOp):
    signature = "list:any, indices:index"

    def infer(self) -> Sequence[Spec]:
        picks, each = self.inputs[1].dims, as_dims(self.attrs["element_shape"])
        return [(self.attrs["dtype"], None if picks is None or each is None else picks + each)]

    def kernel(self) -> Kernel:
        dims, dtype = as_dims(self.attrs["element_shape"]), self.attrs["dtype"].numpy

        def read(value: Any, indices: Any) -> Array:
            items = Items.of(value)
            some = next(iter(items.arrays.values()), None)
            each = dims if some is None else some.shape
            found = [items.read(i, each, dtype) for i in indices.reshape(-1).tolist()]
            if not found:
                return np.zeros((0, *(n or 0 for n in each or ())), dtype)
            return np.stack(found) if indices.ndim else found[0]

        return read

    def gradient(self, *grads: Any) -> Gradients:
        return [ListReadGrad.apply(self.inputs[1], grads[0])]


class ListReadGrad(ListOp):
    signature = "indices:index, grad:any"
    fresh = True

    def kernel(self) -> Kernel:
        def spread(indices: Any, grad: Any) -> Items:
            arrays: dict[int, Array] = {}
            for index, row in zip(*_rows(indices, grad), strict=True):
                arrays[index] = arrays[index] + row if index in arrays else row
            return Items(arrays)

        return spread


class ListSplit(ListOp):
    signature = "list:any, value:any, lengths:index"
    fresh = True

    def kernel(self) -> Kernel:
        def split(items: Any, value: Any, lengths: Any) -> Items:
            if lengths.sum() != len(value):
                raise ValueError(f"Lengths {lengths} do not add up to the {len(value)} rows.")
            ends = itertools.accumulate(lengths.tolist(), initial=0)
            parts = [value[start:end].copy() for start, end in itertools.pairwise(ends)]
            return Items.of(items).written(range(len(parts)), parts)

        return split

    def gradient(self, *grads: Any) -> Gradients:
        return [grads[0], ListSplitGrad.apply(grads[0], *self.inputs[1:])]


class ListSplitGrad(ListOp):
    signature = "grad:any, value:any, lengths:index"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        return [(self.inputs[1].dtype, self.inputs[1].dims)]

    def kernel(self) -> Kernel:
        def joined(grad: Any, value: Any, lengths: Any) -> Any:
            result, ends = np.zeros_like(value), lengths.cumsum()
            for index, part in Items.of(grad).arrays.items():
                result[ends[index] - lengths[index] : ends[index]] = part
            return result

        return joined


class ListConcat(ListOp):
    """The items joined along their first axis, and the length of each."""

    signature = "list:any"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        each = as_dims(self.attrs["element_shape"])
        return [(self.attrs["dtype"], each and (None, *each[1:])), (dtypes.int32, (None,))]

    def kernel(self) -> Kernel:
        dims, dtype = as_dims(self.attrs["element_shape"]), self.attrs["dtype"].numpy
        nothing = np.zeros((0, *(n or 0 for n in (dims or ())[1:])), dtype)

        def concat(value: Any) -> tuple[Array, Array]:
            items = Items.of(value)
            parts = [items.read(i, dims, dtype) for i in range(items.size)]
            return np.concatenate(parts or [nothing]), np.array([*map(len, parts)], np.int32)

        return concat

    def gradient(self, *grads: Any) -> Gradients:
        lengths = self.outputs[1]
        return [ListSplit.apply(new_list(shape(lengths)[0]), grads[0], lengths)]


def new_list(size: Any, dynamic_size: bool = False) -> Tensor:
    return ListNew.apply(size, dynamic_size=dynamic_size)
