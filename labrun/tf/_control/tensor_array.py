"""tf.TensorArray: a list of tensors that a loop fills or reads by index."""

from __future__ import annotations

import copy
from typing import Any

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops import create, lists
from labrun.engine.ops.shape import identity, shape
from labrun.engine.tensor_shape import TensorShape, as_dims


class TensorArray:
    """Each write gives a new TensorArray, and only that one holds the item."""

    def __init__(
        self,
        dtype: Any,
        size: Any = None,
        dynamic_size: bool | None = None,
        clear_after_read: bool | None = None,  # saves memory in TensorFlow; items stay here
        tensor_array_name: str | None = None,
        *,
        infer_shape: bool = True,
        element_shape: Any = None,
        colocate_with_first_write_call: bool = True,  # concerns devices only
        name: str | None = None,
    ) -> None:
        if size is None:
            raise ValueError("A TensorArray needs a size. To let it grow, add dynamic_size=True.")
        self.dtype = dtypes.as_dtype(dtype).base_dtype
        self.dynamic_size = bool(dynamic_size)
        self._infers = infer_shape
        self._learnt = [as_dims(element_shape)]  # shared with every array made from this one
        with name_scope(name or tensor_array_name, "TensorArray", [size]):
            self._size = convert_to_tensor(size, dtypes.int32, "size")
            self.flow = lists.new_list(self._size, self.dynamic_size)

    @property
    def element_shape(self) -> TensorShape:
        return TensorShape(self._learnt[0])

    def with_flow(self, flow: Tensor) -> TensorArray:
        following = copy.copy(self)
        following.flow = flow
        return following

    def _learn(self, dims: shapes.Dims) -> None:
        if self._infers:
            self._learnt[0] = shapes.merge(self._learnt[0], dims)

    def _attrs(self) -> dict[str, Any]:
        return {"dtype": self.dtype, "element_shape": self.element_shape}

    def identity(self) -> TensorArray:
        return self.with_flow(identity(self.flow))

    def size(self, name: str | None = None) -> Tensor:
        if self.dynamic_size:
            return lists.ListSize.apply(self.flow, name=name)
        return identity(self._size, name)

    def read(self, index: Any, name: str | None = None) -> Tensor:
        return lists.ListRead.apply(self.flow, index, name=name, **self._attrs())

    def gather(self, indices: Any, name: str | None = None) -> Tensor:
        return self.read(indices, name)

    def stack(self, name: str | None = None) -> Tensor:
        with name_scope(name, "TensorArrayStack", [self.flow]):
            return self.gather(create.range(self.size()))

    def concat(self, name: str | None = None) -> Tensor:
        return lists.ListConcat.apply(self.flow, name=name, **self._attrs())

    def write(self, index: Any, value: Any, name: str | None = None) -> TensorArray:
        value = convert_to_tensor(value, self.dtype)
        self._learn(value.dims)
        return self.with_flow(lists.ListWrite.apply(self.flow, index, value, name=name))

    def scatter(self, indices: Any, value: Any, name: str | None = None) -> TensorArray:
        value = convert_to_tensor(value, self.dtype)
        self._learn(value.dims and value.dims[1:])
        return self.with_flow(lists.ListWrite.apply(self.flow, indices, value, name=name))

    def unstack(self, value: Any, name: str | None = None) -> TensorArray:
        with name_scope(name, "TensorArrayUnstack", [self.flow]):
            value = convert_to_tensor(value, self.dtype)
            return self.scatter(create.range(shape(value)[0]), value)

    def split(self, value: Any, lengths: Any, name: str | None = None) -> TensorArray:
        value = convert_to_tensor(value, self.dtype)
        self._learn(value.dims and (None, *value.dims[1:]))
        return self.with_flow(lists.ListSplit.apply(self.flow, value, lengths, name=name))


def as_flow(value: Any) -> Any:
    """What stands for a value in the state of a loop or the result of a branch."""
    return value.flow if isinstance(value, TensorArray) else value


def from_flow(like: Any, tensor: Tensor) -> Any:
    return like.with_flow(tensor) if isinstance(like, TensorArray) else tensor
