"""Trace the NaN or infinity that a histogram met back to the op where it began."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from labrun.engine.errors import OpError
from labrun.engine.graph import Operation, Tensor
from labrun.engine.ops.state import Cell
from labrun.engine.origin import show_origin
from labrun.engine.plan.subgraph import Subgraph
from labrun.engine.session import Session


def trace_back(
    error: Any, session: Session, fetches: Any, feed_dict: Any = None, *_: Any, **__: Any
) -> None:
    """Add a note to a histogram's error. The other arguments are those of the run that failed."""
    feeds = feed_dict or {}
    if error.op.frame is None and all(isinstance(key, Tensor) for key in feeds):
        with suppress(OpError):  # the histogram's own error matters more
            if sentence := _first_not_finite(error.op, feeds, session.state):
                error.add_note(sentence)


def _first_not_finite(
    histogram: Operation, feeds: Mapping[Tensor, Any], state: Mapping[Operation, Any]
) -> str | None:
    """One sentence; None where the values cannot be computed again without changing anything."""
    held = {op.outputs[0]: kept.value for op, kept in state.items() if isinstance(kept, Cell)}
    given = {tensor: value for tensor, value in held.items() if value is not None} | dict(feeds)
    ops = Subgraph(list(given), [histogram.inputs[1]], []).operations()
    if any(op.definition.stateful for op in ops):
        return None
    used = {histogram.inputs[1], *(tensor for op in ops for tensor in op.inputs)}
    tensors = sorted((x for x in used if x.dtype.base_dtype.is_floating), key=lambda x: x.op.index)
    with _Unwatched(graph=histogram.graph) as session:
        values = session.run(tensors, {x: given[x] for x in used if x in given})
    for tensor, value in zip(tensors, values, strict=True):
        if not np.isfinite(value).all():
            place = f"{tensor.op.name!r} ({show_origin(tensor.op.origin)})"
            if tensor in feeds:
                return f"The values fed to {place} are not finite."
            if tensor in held:
                return f"The variable {place} is already not finite: an update made it so."
            return f"The first op with a result that is not finite is {place}."
    return None


class _Unwatched(Session):
    """Its runs are not the program's, and stay out of the record."""

    observer = None
