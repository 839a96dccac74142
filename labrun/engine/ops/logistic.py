"""The cross-entropy of a sigmoid. Composed, it would lose small losses beside large logits."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine.graph import Tensor
from labrun.engine.opdef import FLOAT
from labrun.engine.ops.activations import sigmoid
from labrun.engine.ops.elementwise import Binary


class LogisticLoss(Binary):
    signature = "logits, labels"
    kinds = FLOAT

    @staticmethod
    def function(x: Any, z: Any, out: Any = None) -> Any:
        return np.add(np.maximum(x, 0) - x * z, np.log1p(np.exp(-np.abs(x))), out=out)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Sequence[Tensor]:
        # sigmoid(x) - y, in a form that keeps its digits where the sigmoid is near 1.
        return grad * ((1 - y) * sigmoid(x) - y * sigmoid(-x)), -grad * x
