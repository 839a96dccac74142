"""Static shapes as TF1 programs see them: TensorShape and Dimension."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import Any

from labrun.engine import shapes
from labrun.engine.shapes import Dims


def dimension_value(size: Any) -> int | None:
    if isinstance(size, Dimension):
        return size.value
    if size is None:
        return None
    value = int(size)
    if value != size and not isinstance(size, str):
        raise ValueError(f"A size must be a whole number, found {size}.")
    if value < 0:
        raise ValueError(f"A size must be 0 or more, or None if it is unknown; found {value}.")
    return value


def as_dims(shape: Any) -> Dims:
    """The engine's form of a list of sizes, one size, a TensorShape or None."""
    if shape is None:
        return None
    if isinstance(shape, TensorShape):
        return shape.sizes
    if hasattr(shape, "unknown_rank"):  # a TensorShapeProto
        sizes = tuple(None if dim.size < 0 else dim.size for dim in shape.dim)
        return None if shape.unknown_rank else sizes
    try:
        items = list(shape)
    except TypeError:
        items = [shape]
    return tuple(map(dimension_value, items))


def _arithmetic(function: Callable[[int, int], int], swap: bool = False) -> Callable[..., Any]:
    def method(self: Dimension, other: Any) -> Any:
        try:
            pair = self.value, dimension_value(other)
        except (TypeError, ValueError):
            return NotImplemented
        a, b = pair[::-1] if swap else pair
        return Dimension(None if a is None or b is None else function(a, b))

    return method


def _comparison(function: Callable[[int, int], bool]) -> Callable[..., Any]:
    def method(self: Dimension, other: Any) -> Any:
        try:
            value = dimension_value(other)
        except (TypeError, ValueError):
            return NotImplemented
        return None if self.value is None or value is None else function(self.value, value)

    return method


class Dimension:
    """One size of a shape. Arithmetic with an unknown size gives an unknown size."""

    def __init__(self, value: Any) -> None:
        self.value: int | None = dimension_value(value)

    __add__ = __radd__ = _arithmetic(operator.add)
    __mul__ = __rmul__ = _arithmetic(operator.mul)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, swap=True)
    __mod__, __rmod__ = _arithmetic(operator.mod), _arithmetic(operator.mod, swap=True)
    __floordiv__ = _arithmetic(operator.floordiv)
    __rfloordiv__ = _arithmetic(operator.floordiv, swap=True)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __index__(self) -> int:
        if self.value is None:
            raise TypeError("This size is unknown until the graph runs; tf.shape(x) gives it then.")
        return self.value

    def is_compatible_with(self, other: Any) -> bool:
        return shapes.compatible((self.value,), (dimension_value(other),))

    def merge_with(self, other: Any) -> Dimension:
        merged: Dimension = TensorShape([self]).merge_with([other])[0]
        return merged

    def __str__(self) -> str:
        return "?" if self.value is None else str(self.value)

    def __repr__(self) -> str:
        return f"Dimension({self.value})"


class TensorShape:
    """What is known of a tensor's shape while the graph is being built."""

    def __init__(self, dims: Any) -> None:
        self.sizes = as_dims(dims)

    @property
    def ndims(self) -> int | None:
        return None if self.sizes is None else len(self.sizes)

    rank = ndims

    @property
    def dims(self) -> list[Dimension] | None:
        return None if self.sizes is None else list(self)

    def as_list(self) -> list[Any]:
        if self.sizes is None:
            raise ValueError("The rank of this shape is unknown, so it has no list of sizes.")
        return list(self.sizes)

    def num_elements(self) -> int | None:
        return shapes.size(self.sizes)

    def is_fully_defined(self) -> bool:
        return shapes.is_known(self.sizes)

    def is_compatible_with(self, other: Any) -> bool:
        return shapes.compatible(self.sizes, as_dims(other))

    def merge_with(self, other: Any) -> TensorShape:
        return TensorShape(shapes.merge(self.sizes, as_dims(other)))

    def most_specific_compatible_shape(self, other: Any) -> TensorShape:
        return TensorShape(shapes.common(self.sizes, as_dims(other)))

    def concatenate(self, other: Any) -> TensorShape:
        tail = as_dims(other)
        return TensorShape(None if self.sizes is None or tail is None else self.sizes + tail)

    __add__ = concatenate

    def __radd__(self, other: Any) -> TensorShape:
        return TensorShape(other).concatenate(self)

    def with_rank(self, rank: int) -> TensorShape:
        return TensorShape(shapes.with_rank(self.sizes, rank, "a shape"))

    def with_rank_at_least(self, rank: int) -> TensorShape:
        if self.sizes is not None and len(self.sizes) < rank:
            raise ValueError(f"Expected a rank of {rank} or more, found shape {self}.")
        return self

    def with_rank_at_most(self, rank: int) -> TensorShape:
        if self.sizes is not None and len(self.sizes) > rank:
            raise ValueError(f"Expected a rank of {rank} or less, found shape {self}.")
        return self

    def assert_has_rank(self, rank: int) -> None:
        self.with_rank(rank)

    def assert_is_compatible_with(self, other: Any) -> None:
        self.merge_with(other)

    def assert_is_fully_defined(self) -> None:
        if not self.is_fully_defined():
            raise ValueError(f"Expected every size to be known, found shape {self}.")

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return TensorShape(None if self.sizes is None else self.sizes[key])
        return Dimension(None if self.sizes is None else self.sizes[key])

    def __iter__(self) -> Iterator[Dimension]:
        return map(Dimension, self.as_list())

    def __len__(self) -> int:
        return len(self.as_list())

    def __bool__(self) -> bool:
        return self.sizes is not None

    def __eq__(self, other: object) -> bool:
        try:
            return self.sizes == as_dims(other)
        except (TypeError, ValueError):
            return False

    def __str__(self) -> str:
        if self.sizes is None:
            return "<unknown>"
        return "(" + ", ".join(map(str, self)) + ("," if len(self.sizes) == 1 else "") + ")"

    def __repr__(self) -> str:
        return f"TensorShape({self.dims})"
