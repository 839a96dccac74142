"""Cells made of other cells: a stack, and wrappers that change what goes in or comes out."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from labrun.engine import nest
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.ops.gather import gather
from labrun.engine.ops.layout import concat, split
from labrun.engine.ops.shape import reshape
from labrun.tf._core import initializers
from labrun.tf._core.graphs import device as on_device
from labrun.tf._core.scopes import get_variable, get_variable_scope, variable_scope
from labrun.tf._recurrent.base import RNNCell, affine, check_cell, input_width


class MultiRNNCell(RNNCell):
    """Each cell's output is the next one's input."""

    def __init__(self, cells: Sequence[Any], state_is_tuple: bool = True) -> None:
        super().__init__()
        if not isinstance(cells, list | tuple):
            raise TypeError(f"MultiRNNCell takes a list of cells, found {cells!r:.80}.")
        if not cells:
            raise ValueError("MultiRNNCell needs at least one cell.")
        for cell in cells:
            check_cell(cell, "each of cells")
        if not state_is_tuple and any(nest.is_nested(cell.state_size) for cell in cells):
            raise ValueError("With state_is_tuple=False, every cell needs state_is_tuple=False.")
        self._cells, self._state_is_tuple = cells, state_is_tuple

    @property
    def state_size(self) -> Any:
        sizes = tuple(cell.state_size for cell in self._cells)
        return sizes if self._state_is_tuple else sum(sizes)

    @property
    def output_size(self) -> Any:
        return self._cells[-1].output_size

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        if not self._state_is_tuple:
            return super().zero_state(batch_size, dtype)
        with name_scope(f"{type(self).__name__}ZeroState", values=[batch_size]):
            return tuple(cell.zero_state(batch_size, dtype) for cell in self._cells)

    def call(self, inputs: Any, state: Any) -> Any:
        if not self._state_is_tuple:
            state = split(state, [cell.state_size for cell in self._cells], 1)
        elif not nest.is_nested(state) or len(state) < len(self._cells):
            raise ValueError(
                f"Expected a state for each of {len(self._cells)} cells, found {state!r:.80}."
            )
        states = []
        for number, cell in enumerate(self._cells):
            with variable_scope(f"cell_{number}"):
                inputs, following = cell(inputs, state[number])
            states.append(following)
        return inputs, tuple(states) if self._state_is_tuple else concat(states, 1)


class Wrapper(RNNCell):
    """Has the sizes of the cell inside. One that overrides `__call__` adds no variable scope."""

    def __init__(self, cell: Any, reuse: Any = None) -> None:
        super().__init__(_reuse=reuse)
        check_cell(cell)
        self._cell = cell

    @property
    def state_size(self) -> Any:
        return self._cell.state_size

    @property
    def output_size(self) -> Any:
        return self._cell.output_size

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        with name_scope(f"{type(self).__name__}ZeroState", values=[batch_size]):
            return self._cell.zero_state(batch_size, dtype)


class ResidualWrapper(Wrapper):
    def __init__(self, cell: Any, residual_fn: Callable[[Any, Any], Any] | None = None) -> None:
        super().__init__(cell)
        self._residual_fn = residual_fn or _added

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
        outputs, state = self._cell(inputs, state, scope=scope)
        return self._residual_fn(inputs, outputs), state


def _added(inputs: Any, outputs: Any) -> Any:
    for x, y in zip(nest.flatten(inputs), nest.flatten(outputs), strict=False):
        x.shape.assert_is_compatible_with(y.shape)  # they must not merely broadcast
    return nest.map_structure(operator.add, inputs, outputs)


class DeviceWrapper(Wrapper):
    def __init__(self, cell: Any, device: str) -> None:
        super().__init__(cell)
        self._device = device

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:  # type: ignore[override]
        with on_device(self._device):
            return self._cell(inputs, state, scope=scope)


class _Projecting(Wrapper):
    def __init__(self, cell: Any, width: int, activation: Any, reuse: Any) -> None:
        super().__init__(cell, reuse)
        if width < 1:
            raise ValueError(f"A projection needs a size of 1 or more, found {width}.")
        self._width, self._activation = width, activation

    def _projected(self, x: Tensor) -> Tensor:
        kernel = get_variable("kernel", [input_width(x.shape), self._width], x.dtype)
        bias = get_variable("bias", [self._width], x.dtype, initializers.Zeros())
        x = affine([x], (kernel, bias))
        return self._activation(x) if self._activation else x


class OutputProjectionWrapper(_Projecting):
    def __init__(
        self, cell: Any, output_size: int, activation: Any = None, reuse: Any = None
    ) -> None:
        super().__init__(cell, output_size, activation, reuse)

    @property
    def output_size(self) -> Any:
        return self._width

    def call(self, inputs: Any, state: Any) -> Any:
        output, state = self._cell(inputs, state)
        return self._projected(output), state


class InputProjectionWrapper(_Projecting):
    def __init__(
        self,
        cell: Any,
        num_proj: int,
        activation: Any = None,
        input_size: Any = None,  # without effect in TensorFlow too
        reuse: Any = None,
    ) -> None:
        super().__init__(cell, num_proj, activation, reuse)

    def call(self, inputs: Any, state: Any) -> Any:
        return self._cell(self._projected(inputs), state)


class EmbeddingWrapper(Wrapper):
    """Takes one integer for each sequence, and gives the cell its row of an embedding."""

    def __init__(
        self,
        cell: Any,
        embedding_classes: int,
        embedding_size: int,
        initializer: Any = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(cell, reuse)
        self._dims, self._initializer = (embedding_classes, embedding_size), initializer
        if min(self._dims) < 1:
            raise ValueError(f"An embedding needs sizes of 1 or more, found {self._dims}.")

    def call(self, inputs: Any, state: Any) -> Any:
        start = self._initializer or get_variable_scope().initializer
        start = start or initializers.RandomUniform(-math.sqrt(3), math.sqrt(3))  # of variance 1
        table = get_variable("embedding", self._dims, nest.flatten(state)[0].dtype, start)
        return self._cell(gather(table, reshape(inputs, [-1])), state)
