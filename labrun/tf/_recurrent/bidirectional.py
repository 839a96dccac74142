"""Two cells over the same sequences, one from each end, and stacks of such pairs."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from labrun.engine import nest
from labrun.engine.graph import Tensor
from labrun.engine.ops.layout import concat, reverse, stack, unstack
from labrun.engine.ops.sequences import reverse_sequence
from labrun.tf._core.scopes import get_variable_scope, variable_scope
from labrun.tf._recurrent.running import check_steps, dynamic_rnn, static_rnn


def _both_ways(
    run: Callable[..., tuple[Any, Any]],
    turned: Callable[[Any], Any],
    inputs: Any,
    cells: tuple[Any, Any],
    states: tuple[Any, Any],
    scope: Any,
) -> tuple[Any, Any]:
    """The pair of outputs, both in the inputs' order, and the pair of last states."""
    with variable_scope(scope or "bidirectional_rnn", values=nest.flatten(inputs)):
        with variable_scope("fw") as own:
            forward, state_fw = run(cells[0], inputs, initial_state=states[0], scope=own)
        with variable_scope("bw") as own:
            backward, state_bw = run(cells[1], turned(inputs), initial_state=states[1], scope=own)
    return (forward, turned(backward)), (state_fw, state_bw)


def bidirectional_dynamic_rnn(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Any,
    sequence_length: Any = None,
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    parallel_iterations: int | None = None,  # these two tune TensorFlow's scheduling
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Any = None,
) -> tuple[Any, Any]:
    time_axis, batch_axis = (0, 1) if time_major else (1, 0)

    def turned(x: Any) -> Tensor:
        if sequence_length is None:
            return reverse(x, [time_axis])
        return reverse_sequence(x, sequence_length, time_axis, batch_axis)

    run = functools.partial(
        dynamic_rnn, sequence_length=sequence_length, dtype=dtype, time_major=time_major
    )
    cells, states = (cell_fw, cell_bw), (initial_state_fw, initial_state_bw)
    return _both_ways(run, lambda xs: nest.map_structure(turned, xs), inputs, cells, states, scope)


def static_bidirectional_rnn(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Sequence[Any],
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> tuple[Any, Any, Any]:
    check_steps(inputs)

    def turned(steps: Sequence[Any]) -> Sequence[Any]:
        if sequence_length is None:
            return steps[::-1]
        series = zip(*map(nest.flatten, steps), strict=True)
        series_turned = [
            unstack(reverse_sequence(stack(each), sequence_length, 0, 1)) for each in series
        ]
        return [nest.pack_sequence_as(steps[0], step) for step in zip(*series_turned, strict=True)]

    run = functools.partial(static_rnn, sequence_length=sequence_length, dtype=dtype)
    cells, states = (cell_fw, cell_bw), (initial_state_fw, initial_state_bw)
    (forward, backward), last = _both_ways(run, turned, inputs, cells, states, scope)
    joined = nest.map_structure(lambda *pair: concat(pair, -1), forward, backward)
    return joined, last[0], last[1]


def _stacked(
    layer: Callable[..., tuple[Any, Any, Any]],
    inputs: Any,
    cells: tuple[Any, Any],
    states: tuple[Any, Any],
    scope: Any,
) -> tuple[Any, Any, Any]:
    if not all(isinstance(side, list) and side for side in cells):
        raise ValueError("cells_fw and cells_bw must each be a list of one or more cells.")
    columns = [*cells, *(side or [None] * len(cells[0]) for side in states)]
    if len(set(map(len, columns))) > 1:
        raise ValueError("Expected as many cells and initial states forward as backward.")
    last = []
    with variable_scope(scope or "stack_bidirectional_rnn", values=nest.flatten(inputs)):
        for number, (cell_fw, cell_bw, fw, bw) in enumerate(zip(*columns, strict=True)):
            with variable_scope(f"cell_{number}"):
                inputs, *pair = layer(cell_fw, cell_bw, inputs, fw, bw)
            last.append(pair)
    states_fw, states_bw = zip(*last, strict=True)
    return inputs, states_fw, states_bw


def stack_bidirectional_rnn(
    cells_fw: Any,
    cells_bw: Any,
    inputs: Sequence[Any],
    initial_states_fw: Any = None,
    initial_states_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> tuple[Any, Any, Any]:
    def layer(fw: Any, bw: Any, x: Any, start_fw: Any, start_bw: Any) -> tuple[Any, Any, Any]:
        own = get_variable_scope()  # with no bidirectional_rnn in the variables' names
        return static_bidirectional_rnn(fw, bw, x, start_fw, start_bw, dtype, sequence_length, own)

    states = initial_states_fw, initial_states_bw
    return _stacked(layer, inputs, (cells_fw, cells_bw), states, scope)


def stack_bidirectional_dynamic_rnn(
    cells_fw: Any,
    cells_bw: Any,
    inputs: Any,
    initial_states_fw: Any = None,
    initial_states_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    parallel_iterations: int | None = None,  # this and swap_memory tune TensorFlow's scheduling
    time_major: bool = False,
    scope: Any = None,
    swap_memory: bool = False,
) -> tuple[Any, Any, Any]:
    def layer(fw: Any, bw: Any, x: Any, start_fw: Any, start_bw: Any) -> tuple[Any, Any, Any]:
        outputs, (state_fw, state_bw) = bidirectional_dynamic_rnn(
            fw, bw, x, sequence_length, start_fw, start_bw, dtype, time_major=time_major
        )
        return concat(outputs, 2), state_fw, state_bw

    states = initial_states_fw, initial_states_bw
    return _stacked(layer, inputs, (cells_fw, cells_bw), states, scope)
