"""Choosing by a `training` argument, which is a Python bool or a tensor that is fed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from labrun.engine import dtypes
from labrun.engine.control.cond import Branch, cond
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.node import Operand
from labrun.engine.static import static_value


def mode_of(training: Any) -> bool | Tensor:
    """True or False if that is settled before the run, and else the tensor that will tell."""
    if not isinstance(training, Operand):
        return bool(training)
    flag = training.as_tensor()
    if flag.dtype.base_dtype is not dtypes.bool_:
        raise advised(
            TypeError(f"`training` must be a bool, found {flag.dtype.name} '{flag.name}'."),
            "Use tf.placeholder(tf.bool).",
        )
    value = static_value(flag)
    return flag if value is None else bool(value)


def by_mode(mode: bool | Tensor, training: Branch, inference: Branch) -> Sequence[Tensor]:
    if isinstance(mode, bool):
        return training() if mode else inference()
    with name_scope("cond", values=[mode]):
        return cond(mode, training, inference)
