"""How far a running program has come, worked out on demand so that a step pays nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from labrun.runner.recorder import Call

_LOSS = re.compile(r"loss|cost|error|entropy|mse", re.IGNORECASE)


class Progress:
    """Safe to read from another thread while `run_program` is at work."""

    def __init__(self) -> None:
        self.calls: list[Call] = []

    @property
    def steps(self) -> int:
        """How often the most repeated `Session.run` has run, which is the training step."""
        return max((call.count for call in self.calls[:]), default=0)

    @property
    def loss(self) -> float | None:
        """The latest value of the most fetched or logged number that looks like a loss."""
        beside_training = None
        for call in sorted(self.calls, key=lambda call: -call.count):
            for name, number in _numbers(call):
                if _LOSS.search(name):
                    return number
                if beside_training is None and any(value is None for value in call.last):
                    beside_training = number
        return beside_training


def _numbers(call: Call) -> Iterator[tuple[str, float]]:
    for target, value in zip(call.targets, call.last, strict=False):
        if isinstance(value, bytes):
            if _is_summary(target):
                yield from _scalars_in(value)
        elif getattr(value, "ndim", None) == 0 and value.dtype.kind == "f":
            yield target.name, float(value)


def _is_summary(tensor: Any) -> bool:
    return tensor.op.type in ("ScalarSummary", "MergeSummary")


def _scalars_in(summary: bytes) -> Iterator[tuple[str, float]]:
    from tensorboard.compat.proto.summary_pb2 import Summary

    for value in Summary.FromString(summary).value:
        if value.HasField("simple_value"):
            yield value.tag, value.simple_value
