"""contrib.seq2seq's decoder: a cell in a loop, with a helper that picks each next input."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

from labrun.engine import dtypes, nest, shapes
from labrun.engine.control.loop import loop
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.cast import cast
from labrun.engine.ops.create import zeros_like
from labrun.engine.ops.gather import gather
from labrun.engine.ops.logic import equal
from labrun.engine.ops.reduce import argmax, reduce_all
from labrun.engine.ops.sequences import hold_rows
from labrun.engine.ops.shape import size
from labrun.tf._control.loops import flat_tensors, packed
from labrun.tf._core.scopes import variable_scope
from labrun.tf._recurrent.base import check_cell
from labrun.tf._recurrent.running import held, transpose_batch_time


class _GreedyHelper:
    """`initialize` gives (finished, inputs), and `next_inputs` (finished, inputs, state)."""

    def __init__(self, one_each: Any, label: str) -> None:
        self._each = convert_to_tensor(one_each, dtypes.int32, label)
        shapes.with_rank(self._each.dims, 1, label)
        self.batch_size = size(self._each)

    def sample(self, time: Any, outputs: Tensor, state: Any, name: str | None = None) -> Any:
        return argmax(outputs, -1, name, output_type=dtypes.int32)


class TrainingHelper(_GreedyHelper):
    """Reads the true inputs, whatever the decoder has said."""

    def __init__(
        self, inputs: Any, sequence_length: Any, time_major: bool = False, name: str | None = None
    ) -> None:
        with name_scope(name, "TrainingHelper", [inputs, sequence_length]):
            super().__init__(sequence_length, "sequence_length")
            self.inputs, self.sequence_length = convert_to_tensor(inputs), self._each
            self._steps = self.inputs if time_major else transpose_batch_time(self.inputs)

    def initialize(self, name: str | None = None) -> tuple[Tensor, Tensor]:
        return equal(self.sequence_length, 0, name), gather(self._steps, 0)

    def next_inputs(
        self, time: Any, outputs: Any, state: Any, sample_ids: Any = None, name: str | None = None
    ) -> tuple[Tensor, Tensor, Any]:
        finished = time + 1 >= self.sequence_length
        # After the last step any input will do. A length beyond the inputs is still an error.
        index = time + 1 - cast(reduce_all(finished), dtypes.int32)
        return finished, gather(self._steps, index, name=name), state


class GreedyEmbeddingHelper(_GreedyHelper):
    """Feeds back the embedding of the likeliest symbol, until that is `end_token`."""

    def __init__(self, embedding: Any, start_tokens: Any, end_token: Any) -> None:
        super().__init__(start_tokens, "start_tokens")
        self._embed = embedding if callable(embedding) else functools.partial(gather, embedding)
        self._end_token = convert_to_tensor(end_token, dtypes.int32, "end_token")
        shapes.with_rank(self._end_token.dims, 0, "end_token")
        self._start_inputs = self._embed(self._each)

    def initialize(self, name: str | None = None) -> tuple[Tensor, Tensor]:
        return zeros_like(self._each, dtypes.bool_, name), self._start_inputs

    def next_inputs(
        self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: str | None = None
    ) -> tuple[Tensor, Tensor, Any]:
        return equal(sample_ids, self._end_token, name), self._embed(sample_ids), state


class BasicDecoderOutput(NamedTuple):
    rnn_output: Any
    sample_id: Any


class BasicDecoder:
    def __init__(
        self, cell: Any, helper: Any, initial_state: Any, output_layer: Any = None
    ) -> None:
        check_cell(cell)
        if not hasattr(helper, "next_inputs"):
            raise TypeError(f"Expected a helper such as TrainingHelper, found {helper!r:.80}.")
        self._cell, self._helper = cell, helper
        self._initial_state, self._output_layer = initial_state, output_layer

    @property
    def batch_size(self) -> Any:
        return self._helper.batch_size

    def initialize(self, name: str | None = None) -> tuple[Any, ...]:
        return (*self._helper.initialize(name), self._initial_state)

    def step(self, time: Any, inputs: Any, state: Any, name: str | None = None) -> tuple[Any, ...]:
        with name_scope(name, "BasicDecoderStep"):
            outputs, state = self._cell(inputs, state)
            if self._output_layer is not None:
                outputs = self._output_layer(outputs)
            seen = {"time": time, "outputs": outputs, "state": state}
            ids = self._helper.sample(**seen)
            finished, inputs, state = self._helper.next_inputs(**seen, sample_ids=ids)
        return BasicDecoderOutput(outputs, ids), state, inputs, finished


def dynamic_decode(
    decoder: Any,
    output_time_major: bool = False,
    impute_finished: bool = False,
    maximum_iterations: Any = None,
    parallel_iterations: int = 32,  # these two tune TensorFlow's scheduling
    swap_memory: bool = False,
    scope: Any = None,
) -> tuple[Any, Any, Tensor]:
    """Step until every sequence has finished. Gives the outputs, the last state and the lengths."""
    with variable_scope(scope, "decoder"):
        finished, inputs, state = decoder.initialize()
        start = [finished, 0, zeros_like(finished, dtypes.int32), inputs, state]
        emitted = None

        def step(before: list[Tensor], _: list[Tensor]) -> tuple[list[Any], list[Any]]:
            nonlocal emitted
            finished, time, lengths, inputs, old = packed(start, before)
            emitted, state, inputs, ends = decoder.step(time, inputs, old)
            outputs = flat_tensors(emitted)
            if impute_finished:
                outputs = [hold_rows(finished, output) for output in outputs]
                state = held(finished, state, old)
            lengths += cast(~finished, dtypes.int32)
            return flat_tensors([finished | ends, time + 1, lengths, inputs, state]), outputs

        first = flat_tensors(start)
        with name_scope("while"):
            last, outputs = loop(
                step, first, test=lambda now: ~reduce_all(now[0]), limit=maximum_iterations
            )
        if not output_time_major:
            outputs = list(map(transpose_batch_time, outputs))
        _, _, lengths, _, state = packed(start, last)
        return nest.pack_sequence_as(emitted, outputs), state, lengths
