"""Running a cell over sequences: as one loop in the graph, or unrolled over a list of steps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from labrun.engine import dtypes, nest, shapes
from labrun.engine.control.loop import loop
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops import create
from labrun.engine.ops.arithmetic import maximum, minimum
from labrun.engine.ops.cast import cast
from labrun.engine.ops.layout import concat, transpose
from labrun.engine.ops.reduce import reduce_max
from labrun.engine.ops.sequences import ZeroPastEnd, hold_rows
from labrun.engine.ops.shape import rank
from labrun.tf._control.loops import flat_tensors, packed
from labrun.tf._core.scopes import variable_scope
from labrun.tf._recurrent.base import check_cell, size_of
from labrun.tf._recurrent.numbering import LoopCount


def transpose_batch_time(x: Any) -> Tensor:
    x = convert_to_tensor(x)
    if x.dims is None:
        return transpose(x, concat([[1, 0], create.range(2, rank(x))], 0))
    return x if len(x.dims) < 2 else transpose(x, [1, 0, *range(2, len(x.dims))])


def _start(cell: Any, initial_state: Any, dtype: Any, batch_size: Any) -> Any:
    if initial_state is not None:
        return initial_state
    if dtype is None:
        raise advised(
            ValueError("An RNN needs either initial_state or dtype."),
            "To start from zeros, add dtype=tf.float32.",
        )
    if hasattr(cell, "get_initial_state"):
        return cell.get_initial_state(inputs=None, batch_size=batch_size, dtype=dtype)
    return cell.zero_state(batch_size, dtype)


def _lengths(sequence_length: Any) -> Tensor:
    lengths = cast(sequence_length, dtypes.int32, "sequence_length")
    shapes.with_rank(lengths.dims, 1, "a sequence_length")
    return lengths


def held(finished: Tensor, new: Any, old: Any) -> Any:
    """The new state, in which the sequences that have finished keep the old."""
    pairs = zip(flat_tensors(new), flat_tensors(old), strict=True)
    return packed(new, [hold_rows(finished, after, before) for after, before in pairs])


def _check_sequences(x: Tensor, time_major: bool) -> None:
    if x.dims is not None and len(x.dims) < 3:
        axes = "steps, batch" if time_major else "batch, steps"
        raise advised(
            ValueError(f"Expected inputs of shape [{axes}, features], found {x.shape}."),
            "For one number a step, add an axis with tf.expand_dims(x, -1). For the numbers of "
            "words or letters, use tf.one_hot or tf.nn.embedding_lookup.",
        )


def dynamic_rnn(
    cell: Any,
    inputs: Any,
    sequence_length: Any = None,
    initial_state: Any = None,
    dtype: Any = None,
    parallel_iterations: int | None = None,  # these two tune TensorFlow's scheduling
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Any = None,
) -> tuple[Any, Any]:
    """The outputs of all steps, and the last state. Past its length a sequence outputs zeros."""
    check_cell(cell)
    with variable_scope(scope or "rnn", values=nest.flatten(inputs)):
        sequences = flat_tensors(inputs)
        for x in sequences:
            _check_sequences(x, time_major)
        numbering = LoopCount(sequences[0], time_major, sequence_length)
        if not time_major:
            sequences = list(map(transpose_batch_time, sequences))
        count, steps, batch_size = len(sequences), *(size_of(sequences[0], i) for i in (0, 1))
        with numbering.as_built():
            start = _start(cell, initial_state, dtype, batch_size)
        lengths = None if sequence_length is None else _lengths(sequence_length)
        if lengths is not None:  # the loop ends with the longest sequence
            longest = minimum(steps, maximum(1, reduce_max(lengths)))
            finished = create.range(longest)[:, None] >= lengths
            sequences = [*(x[:longest] for x in sequences), finished]
        output = state = None

        def step(before: list[Tensor], rows: list[Tensor]) -> tuple[list[Any], list[Any]]:
            nonlocal output, state
            with numbering.step(len(before)):
                output, state = cell(packed(inputs, rows[:count]), packed(start, before))
            nest.assert_same_structure(start, state)
            after = state if lengths is None else held(rows[count], state, before)
            return flat_tensors(after), flat_tensors(output)

        first = flat_tensors(start)
        with name_scope("while"):
            last, outputs = loop(step, first, sequences)
        if lengths is not None:
            outputs = [ZeroPastEnd.apply(x, lengths, steps) for x in outputs]
        if not time_major:
            outputs = list(map(transpose_batch_time, outputs))
        numbering.catch_up()
        return packed(output, outputs), packed(state, last)


def check_steps(inputs: Any) -> None:
    if not isinstance(inputs, list | tuple):
        raise advised(
            TypeError(f"Expected a list with one tensor for each step, found {inputs!r:.80}."),
            "Make one with tf.unstack(x, axis=1), or give the whole tensor to tf.nn.dynamic_rnn.",
        )
    if not inputs:
        raise ValueError("Expected at least one step, found an empty list.")


def static_rnn(
    cell: Any,
    inputs: Sequence[Any],
    initial_state: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> tuple[list[Any], Any]:
    """As dynamic_rnn, for a list of steps, with a copy of the cell's nodes for each."""
    check_cell(cell)
    check_steps(inputs)
    with variable_scope(scope or "rnn", values=nest.flatten(inputs)) as own:
        state = _start(cell, initial_state, dtype, size_of(flat_tensors(inputs[0])[0], 0))
        lengths = None if sequence_length is None else _lengths(sequence_length)
        outputs = []
        for time, x in enumerate(inputs):
            output, following = cell(x, state)
            own.reuse_variables()
            if lengths is not None:
                finished = lengths <= time
                output = packed(output, [hold_rows(finished, y) for y in flat_tensors(output)])
                following = held(finished, following, state)
            outputs.append(output)
            state = following
        return outputs, state
