"""The ways in which a loop gathers a tensor of its body over the steps."""

from __future__ import annotations

from typing import Any

import numpy as np

from labrun.engine import memory, shapes
from labrun.engine.graph import Tensor
from labrun.engine.shapes import Dims

TAPE, STACK, JOIN, SUM = "tape", "stack", "join", "sum"


class _Tape(list[Any]):
    """A list for the backward loop to walk. Its rows may differ in shape, and are not copied."""

    def __init__(self, row: Tensor) -> None:
        self.row = row

    @staticmethod
    def dims(steps: int | None, row: tuple[int | None, ...]) -> Dims:
        return (steps, *row)

    def result(self, reverse: bool) -> Any:
        return self[::-1] if reverse else self

    def nothing(self) -> Any:
        dims = self.dims(0, self.row.dims or ()) or ()
        return np.zeros([n or 0 for n in dims], self.row.dtype.numpy)


class _Stack(_Tape):
    def result(self, reverse: bool) -> Any:
        if not self:
            return self.nothing()
        order = [0, *(1 + axis for axis in memory.order_of(self[0]))]
        whole = memory.ordered((len(self), *self[0].shape), self.row.dtype.numpy, order)
        return np.stack(super().result(reverse), out=whole)


class _Join(_Tape):
    """Concatenated along the first axis, on which the steps may differ."""

    @staticmethod
    def dims(steps: int | None, row: tuple[int | None, ...]) -> Dims:
        return (shapes.size((steps, *row[:1])), *row[1:])

    def result(self, reverse: bool) -> Any:
        if not self:
            return self.nothing()
        shape = (sum(map(len, self)), *self[0].shape[1:])
        whole = memory.ordered(shape, self.row.dtype.numpy, memory.order_of(self[0]))
        return np.concatenate(super().result(reverse), out=whole)


class _Sum:
    def __init__(self, row: Tensor) -> None:
        self.total: Any = np.zeros(row.dims if shapes.is_known(row.dims) else (), row.dtype.numpy)

    @staticmethod
    def dims(steps: int | None, row: tuple[int | None, ...]) -> Dims:
        return row

    def append(self, value: Any) -> None:
        fits = np.shape(self.total) == value.shape != ()
        self.total = np.add(self.total, value, out=self.total if fits else None)

    def result(self, reverse: bool) -> Any:
        return np.asarray(self.total)


COLLECTORS: dict[str, Any] = {TAPE: _Tape, STACK: _Stack, JOIN: _Join, SUM: _Sum}
