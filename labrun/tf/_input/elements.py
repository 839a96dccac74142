"""The elements that move through datasets and queues.

An element is a pair: some arrays, and its row in them. Shuffling and repeating therefore move no
data, and a batch of rows of one table is gathered in one step. With the row None, the arrays are
the element's components as they stand.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from labrun.engine import shapes
from labrun.engine.dtypes import DType
from labrun.engine.errors import advised
from labrun.engine.ops.philox import Philox, Unseeded
from labrun.engine.shapes import Dims
from labrun.engine.values import Array

Element: TypeAlias = tuple[Any, int | None]

_BLOCKS_AT_ONCE = 512


def kept(value: Any) -> Any:
    """A value that outlives its run: a variable or a fed array could change afterwards."""
    if not isinstance(value, np.ndarray):
        return value
    owner = value.base if isinstance(value.base, np.ndarray) else value  # a view may be read-only
    return value.copy() if owner.flags.writeable else value


def row_count(all_dims: Sequence[Dims]) -> int | None:
    """The length of the first axis, which the arrays of a table must share."""
    counts = {dims[0] for dims in all_dims if dims} - {None}
    if () in all_dims or len(counts) > 1:
        found = " and ".join(map(shapes.show, all_dims))
        raise advised(
            ValueError(f"Expected the same number of rows in each array, found shapes {found}."),
            "Every array needs one row for each example.",
        )
    return next(iter(counts), None)


def rows(table: Sequence[Array]) -> Iterator[Element]:
    count = row_count([column.shape for column in table])
    return zip(itertools.repeat(table), range(count or 0))


def components(element: Element) -> Sequence[Any]:
    table, row = element
    return table if row is None else [column[row, ...] for column in table]


def gathered(elements: Sequence[Element]) -> list[Array]:
    """The components of a batch."""
    tables, numbers = zip(*elements, strict=True)
    if numbers[0] is not None and len(set(map(id, tables))) == 1:
        index = np.array(numbers)
        return [column.take(index, 0) for column in tables[0]]
    return [_stacked(parts) for parts in zip(*map(components, elements), strict=True)]


def _stacked(parts: Sequence[Any]) -> Array:
    try:  # np.array is the quicker, but would nest a string's 0-d array
        return np.stack(parts) if parts[0].dtype == object else np.array(parts)
    except ValueError:
        other = next(part for part in parts if part.shape != parts[0].shape)
        found = f"{shapes.show(parts[0].shape)} and {shapes.show(other.shape)}"
        raise advised(
            ValueError(f"The elements of a batch need one shape, found {found}."),
            "Resize them first, or pad them with padded_batch.",
        ) from None


def blank(dtype: DType) -> Array:
    return np.array(b"" if dtype.kind == "O" else 0, dtype.numpy)


def padded(
    elements: Sequence[Element], all_sizes: Sequence[Sequence[int]], fills: Sequence[Any]
) -> list[Array]:
    """The components of a batch, filled up to `all_sizes`, in which -1 means the largest."""
    batch = []
    columns = zip(*map(components, elements), strict=True)
    for parts, sizes, fill in zip(columns, all_sizes, fills, strict=True):
        for part in parts:
            if part.ndim != len(sizes) or any(0 <= m < n for m, n in zip(sizes, part.shape)):  # noqa: B905
                found = f"{shapes.show(part.shape)} to {shapes.show(sizes)}"
                raise ValueError(f"Cannot pad an element of shape {found}.")
        shape = [n if n >= 0 else max(x.shape[i] for x in parts) for i, n in enumerate(sizes)]
        column = np.full((len(parts), *shape), fill, parts[0].dtype)
        for row, part in enumerate(parts):
            corner: Any = (row, *map(slice, part.shape), ...)
            column[corner] = part
        batch.append(column)
    return batch


def random_words(seed: int, seed2: int) -> Iterator[int]:
    """The 32-bit numbers by which TensorFlow shuffles elements. Two zeros mean no seed."""
    stream = Philox(seed, seed2) if seed or seed2 else Unseeded()
    numbers = np.arange(_BLOCKS_AT_ONCE, dtype=np.uint64)
    return itertools.chain.from_iterable(
        stream.blocks(numbers + first).reshape(-1).tolist()
        for first in itertools.count(0, _BLOCKS_AT_ONCE)
    )
