"""Static shapes as the engine holds them: a tuple with None for an unknown size."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import zip_longest
from typing import TypeAlias, TypeGuard

Dims: TypeAlias = tuple[int | None, ...] | None  # None: not even the rank is known


def is_known(dims: Dims) -> TypeGuard[tuple[int, ...]]:
    return dims is not None and None not in dims


def size(dims: Dims) -> int | None:
    return math.prod(dims) if is_known(dims) else None


def show(dims: Iterable[int | None] | None) -> str:
    """A shape as messages write it: [?, 784]."""
    if dims is None:
        return "<unknown>"
    return "[" + ", ".join("?" if n is None else str(n) for n in dims) + "]"


def compatible(a: Dims, b: Dims) -> bool:
    if a is None or b is None:
        return True
    return len(a) == len(b) and all(
        m is None or n is None or m == n for m, n in zip(a, b, strict=True)
    )


def merge(a: Dims, b: Dims) -> Dims:
    """All that two descriptions of one shape say together."""
    if a is None or b is None or a == b:
        return b if a is None else a
    if not compatible(a, b):
        raise ValueError(f"Expected equal shapes, found {show(a)} and {show(b)}.")
    return tuple(n if m is None else m for m, n in zip(a, b, strict=True))


def common(a: Dims, b: Dims) -> Dims:
    """What holds for a value that may have either shape."""
    if a is None or b is None or len(a) != len(b):
        return None
    return tuple(m if m == n else None for m, n in zip(a, b, strict=True))


def broadcast(a: Dims, b: Dims) -> Dims:
    if a is None or b is None:
        return None
    if a == b or not b:
        return a
    result = []
    for m, n in zip_longest(reversed(a), reversed(b), fillvalue=1):
        if m == 1 or n in (1, m):
            result.append(n if m == 1 else m)
        elif m is None or n is None:
            result.append(m or n or None)  # TensorFlow draws no conclusion from a size of 0
        else:
            raise ValueError(
                f"Shapes {show(a)} and {show(b)} do not broadcast: counted from the right, "
                f"sizes must be equal or 1, but {m} meets {n}."
            )
    return tuple(reversed(result))


def with_rank(dims: Dims, rank: int, what: str) -> tuple[int | None, ...]:
    if dims is None:
        return (None,) * rank
    if len(dims) != rank:
        raise ValueError(f"Expected {what} of rank {rank}, found shape {show(dims)}.")
    return dims


def axis_index(axis: int, rank: int) -> int:
    """Count an axis from the front."""
    if not -rank <= axis < rank:
        raise ValueError(f"Axis {axis} does not exist in a tensor of rank {rank}.")
    return int(axis) % rank


def replaced(dims: tuple[int | None, ...], axis: int, *sizes: int | None) -> tuple[int | None, ...]:
    """The shape with `sizes`, which may be none, in the place of one axis."""
    return (*dims[:axis], *sizes, *dims[axis + 1 :])
