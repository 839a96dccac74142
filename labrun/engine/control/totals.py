"""The gradient of a tensor that a loop captures: the sum of its gradients over the steps."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from labrun.engine import shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import Gradients, Kernel, OpDef, Spec

_FULL_STEP = 80  # rows; from here a step's own product runs at full speed, and joining only copies


class SumOverSteps(OpDef):
    """Offers a plan two ways to one sum: from all the steps' rows at once, or step by step."""

    signature = "at_once, step_by_step, rows:any, steps:any"
    shape_blind = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, shapes.merge(self.inputs[0].dims, self.inputs[1].dims))]

    def needed_inputs(self, used: Collection[Tensor]) -> Sequence[Tensor]:
        return self.inputs[:1]

    def kernel(self) -> Kernel:
        return lambda at_once, *others: at_once

    def gradient(self, *grads: Any) -> Gradients:
        return [None, grads[0]]

    def simplify(self) -> Sequence[Tensor] | None:
        rows, steps = (self.inputs[2].dims or (None,))[0], self.ints(3)
        return [self.inputs[1 if rows and steps and rows >= _FULL_STEP * steps else 0]]
