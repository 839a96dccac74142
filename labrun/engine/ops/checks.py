"""Ops that stop a run when a value is wrong."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Operation, Tensor, name_scope
from labrun.engine.opdef import FLOAT, Gradients, Kernel, OpDef, Spec, convert_to_tensor
from labrun.engine.ops.printing import bracketed
from labrun.engine.tensor_shape import TensorShape, as_dims


class Assert(OpDef):
    signature = "condition:bool, *data:any"
    stateful = shape_blind = checks = True

    def infer(self) -> Sequence[Spec]:
        return []

    def kernel(self) -> Kernel:
        limit = self.attrs.get("summarize", 3)

        def check(condition: Any, *data: Any) -> None:
            if np.size(condition) != 1:
                found = shapes.show(condition.shape)
                raise ValueError(f"The condition must be a scalar, found shape {found}.")
            if not condition:
                raise ValueError("assertion failed: " + " ".join(bracketed(x, limit) for x in data))

        return check


def assert_that(
    condition: Any, data: Sequence[Any], summarize: int | None = None, name: str | None = None
) -> Operation:
    with name_scope(name, "Assert", [condition, *data]):
        for item in data:  # TensorFlow converts them twice, and node counts decide later seeds
            convert_to_tensor(item)
        return Assert.node(condition, data, summarize=3 if summarize is None else summarize)


class CheckNumerics(OpDef):
    signature = "tensor"
    kinds = FLOAT
    shape_blind = checks = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, self.inputs[0].dims)]

    def kernel(self) -> Kernel:
        message = self.attrs["message"]

        def check(x: Any) -> Any:
            if np.isfinite(x).all():
                return x
            found = [word for word, test in [("Inf", np.isinf), ("NaN", np.isnan)] if test(x).any()]
            raise advised(
                ValueError(f"{message} : Tensor had {' and '.join(found)} values"),
                "Look for a learning rate that is too high, log(0) or a division by zero.",
            )

        return check

    def gradient(self, *grads: Any) -> Gradients:
        return [check_numerics(grads[0], f"The gradient of '{self.op.name}'")]


def check_numerics(tensor: Any, message: str, name: str | None = None) -> Tensor:
    return CheckNumerics.apply(tensor, name=name, message=message)


class EnsureShape(OpDef):
    signature = "input"
    checks = True

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, shapes.merge(as_dims(self.attrs["shape"]), self.inputs[0].dims))]

    def kernel(self) -> Kernel:
        return lambda x: x

    def gradient(self, *grads: Any) -> Gradients:
        return grads


def ensure_shape(x: Any, shape: Any, name: str | None = None) -> Tensor:
    return EnsureShape.apply(x, name=name, shape=TensorShape(shape))
