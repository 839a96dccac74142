"""legacy_seq2seq's encoders and decoders, unrolled over lists of steps."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from typing import Any

from labrun.engine import dtypes
from labrun.engine.graph import Tensor
from labrun.tf._core.scopes import variable_scope
from labrun.tf._recurrent.running import static_rnn
from labrun.tf.layers._base import Layer


def rnn_decoder(
    decoder_inputs: Sequence[Any],
    initial_state: Any,
    cell: Any,
    loop_function: Callable[[Tensor, int], Tensor] | None = None,
    scope: Any = None,
) -> tuple[list[Tensor], Any]:
    """With `loop_function`, each step after the first reads what it makes of the last output."""
    outputs: list[Tensor] = []
    state = initial_state
    with variable_scope(scope or "rnn_decoder") as own:
        for time, x in enumerate(decoder_inputs):
            if loop_function is not None and outputs:
                with variable_scope("loop_function", reuse=True):
                    x = loop_function(outputs[-1], time)
            output, state = cell(x, state)
            own.reuse_variables()
            outputs.append(output)
    return outputs, state


def _twin(value: Any) -> Any:
    """A copy of a cell and of the cells inside it, which shares all else, such as a keep_prob."""
    if type(value) in (list, tuple):
        return type(value)(map(_twin, value))
    if not isinstance(value, Layer):
        return value
    twin = copy.copy(value)
    vars(twin).update({key: _twin(item) for key, item in vars(value).items()})
    return twin


def basic_rnn_seq2seq(
    encoder_inputs: Sequence[Any],
    decoder_inputs: Sequence[Any],
    cell: Any,
    dtype: Any = dtypes.float32,
    scope: Any = None,
) -> tuple[list[Tensor], Any]:
    """The encoder and the decoder are the same kind of cell, with weights of their own."""
    with variable_scope(scope or "basic_rnn_seq2seq"):
        _, state = static_rnn(_twin(cell), encoder_inputs, dtype=dtype)
        return rnn_decoder(decoder_inputs, state, cell)


def tied_rnn_seq2seq(
    encoder_inputs: Sequence[Any],
    decoder_inputs: Sequence[Any],
    cell: Any,
    loop_function: Callable[[Tensor, int], Tensor] | None = None,
    dtype: Any = dtypes.float32,
    scope: Any = None,
) -> tuple[list[Tensor], Any]:
    """The encoder and the decoder share their weights."""
    with variable_scope("combined_tied_rnn_seq2seq") as own:
        scope = scope or "tied_rnn_seq2seq"
        _, state = static_rnn(cell, encoder_inputs, dtype=dtype, scope=scope)
        own.reuse_variables()
        return rnn_decoder(decoder_inputs, state, cell, loop_function, scope)
