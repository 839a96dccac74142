"""Printing values while the graph runs, in TensorFlow's two layouts."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import nest
from labrun.engine.graph import Operation, Tensor
from labrun.engine.node import Operand
from labrun.engine.opdef import Gradients, Kernel, OpDef, Spec


def _element(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if not isinstance(value, np.floating):
        return str(int(value) if isinstance(value, np.bool_) else value)
    # The short form, unless it would read back as another number.
    few, all_ = (15, 17) if value.dtype == np.float64 else (6, 9)
    short = f"{float(value):.{few}g}"
    return short if type(value)(short) == value else f"{float(value):.{all_}g}"


def bracketed(value: Any, limit: int) -> str:
    """The first `limit` elements on one line: [[1 2][3...]...]."""
    array = np.asarray(value, object if isinstance(value, bytes) else None)
    limit = array.size if limit < 0 else limit

    def rows(part: Any, room: int) -> str:
        if part.ndim <= 1:
            cut = "..." if 0 < room < part.size and array.ndim > 1 else ""
            return " ".join(map(_element, part.reshape(-1)[:room])) + cut
        starts = range(0, min(room, part.size), part[:1].size or 1)
        return "".join(f"[{rows(row, room - at)}]" for at, row in zip(starts, part, strict=False))

    return f"[{rows(array, limit)}{'...' * (limit < array.size)}]"


def _laid_out(value: Any, edge: int, depth: int = 0) -> str:
    """A row to a line, with `edge` items at each end of every axis."""
    if not np.ndim(value):
        item = value[()] if isinstance(value, np.ndarray) else value
        return f'"{_element(item)}"' if isinstance(item, bytes) else _element(item)
    cut = 0 <= 2 * edge < len(value)
    items = [*value[:edge], ..., *value[len(value) - edge :]] if cut else value
    gap = "\n" * (value.ndim - 1) + " " * (depth + 1) if value.ndim > 1 else " "
    return f"[{gap.join('...' if x is ... else _laid_out(x, edge, depth + 1) for x in items)}]"


class Print(OpDef):
    signature = "input, *data:any"
    stateful = shape_blind = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, self.inputs[0].dims)]

    def kernel(self) -> Kernel:
        message, first_n, limit = (self.attrs[key] for key in ("message", "first_n", "summarize"))
        runs = self.state(itertools.count)

        def show(x: Any, *data: Any) -> Any:
            if first_n < 0 or next(runs) < first_n:
                print(message + "".join(bracketed(part, limit) for part in data), file=sys.stderr)
            return x

        return show

    def gradient(self, *grads: Any) -> Gradients:
        return grads


def print_through(
    input_: Any,
    data: Sequence[Any],
    message: str | None = None,
    first_n: int | None = None,
    summarize: int | None = None,
    name: str | None = None,
) -> Tensor:
    """tf.Print: `input_`, which prints `data` whenever it is computed."""
    return Print.apply(
        input_,
        data,
        name=name,
        message=message or "",
        first_n=-1 if first_n is None else first_n,
        summarize=3 if summarize is None else summarize,
    )


class PrintValues(OpDef):
    """Prints its inputs between the texts of its `pieces`."""

    signature = "*inputs:any"
    stateful = shape_blind = True

    def infer(self) -> Sequence[Spec]:
        return []

    def kernel(self) -> Kernel:
        pieces, edge, stream = (self.attrs[key] for key in ("pieces", "summarize", "stream"))

        def show(*values: Any) -> None:
            texts = [*(_laid_out(value, edge) for value in values), ""]
            if pieces[:-1] == [""] and pieces[-1].isspace() and texts[0].startswith('"'):
                texts[0] = texts[0][1:-1]  # a string that stands alone is not quoted
            line = "".join(piece + text for piece, text in zip(pieces, texts, strict=True))
            print(line, end="", file=getattr(sys, stream), flush=True)

        return show


class _Gap:
    """Marks a tensor's place in the text of a list or a dict."""

    def __repr__(self) -> str:
        return "\0"


def print_values(
    *inputs: Any,
    output_stream: Any = None,
    summarize: int = 3,
    sep: str = " ",
    end: str = "\n",
    name: str | None = None,
) -> Operation:
    """tf.print"""
    if output_stream not in (None, sys.stderr, sys.stdout):
        raise ValueError(f"Expected sys.stdout or sys.stderr, found {output_stream!r}.")
    marked = nest.map_structure(lambda x: _Gap() if isinstance(x, Operand) else x, inputs)
    return PrintValues.node(
        [x for x in nest.flatten(inputs) if isinstance(x, Operand)],
        name=name or "PrintV2",
        pieces=(sep.join(map(str, marked)) + end).split("\0"),
        summarize=summarize,
        stream="stdout" if output_stream is sys.stdout else "stderr",
    )
