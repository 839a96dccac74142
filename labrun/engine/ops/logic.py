"""Comparisons, Boolean operators, and choosing by a condition."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import ANY, BOOL, FLOAT, REAL, Gradients, Kernel, OpDef, Spec
from labrun.engine.ops.broadcast import sum_like
from labrun.engine.ops.create import zeros, zeros_like
from labrun.engine.ops.elementwise import Binary, Unary, bits


class Comparison(Binary, family=True):
    kinds = REAL
    predicate = True
    differentiable = False


class Less(Comparison):
    function, on_scalars = np.less, operator.lt


class LessEqual(Comparison):
    function, on_scalars = np.less_equal, operator.le


class Greater(Comparison):
    function, on_scalars = np.greater, operator.gt


class GreaterEqual(Comparison):
    function, on_scalars = np.greater_equal, operator.ge


class Equal(Comparison):
    function, kinds = np.equal, ANY


class NotEqual(Comparison):
    function, kinds = np.not_equal, ANY


class LogicalAnd(Comparison):
    function, on_scalars, kinds = np.logical_and, operator.and_, BOOL


class LogicalOr(Comparison):
    function, on_scalars, kinds = np.logical_or, operator.or_, BOOL


less, less_equal = Less.public(), LessEqual.public()
greater, greater_equal = Greater.public(), GreaterEqual.public()
equal, not_equal = Equal.public(), NotEqual.public()
logical_and, logical_or = LogicalAnd.public(), LogicalOr.public()


class Test(Unary, family=True):
    kinds = FLOAT
    predicate = True
    differentiable = False


class LogicalNot(Test):
    function, kinds = np.logical_not, BOOL


class IsNan(Test):
    function = np.isnan


class IsInf(Test):
    function = np.isinf


class IsFinite(Test):
    function = np.isfinite


logical_not = LogicalNot.public()
is_nan, is_inf, is_finite = IsNan.public(), IsInf.public(), IsFinite.public()


def logical_xor(x: Any, y: Any, name: str = "LogicalXor") -> Tensor:
    return logical_and(logical_or(x, y), logical_not(logical_and(x, y)), name)


def choose(condition: Any, t: Any, e: Any) -> Any:
    """np.where. That stumbles at each change of the condition, so large floats go by their bits."""
    if condition.size < 2048 or t.dtype.char not in "fd":
        return np.where(condition, t, e)
    chosen = (bits(t) ^ bits(e)) * condition
    chosen ^= bits(e)
    return chosen.view(t.dtype)


class Select(OpDef):
    """The condition is a scalar, has the values' shape, or is a vector that picks whole rows."""

    signature = "condition:bool, t, e"
    fresh = True

    def infer(self) -> Sequence[Spec]:
        condition = self.inputs[0].dims
        dims = shapes.merge(self.inputs[1].dims, self.inputs[2].dims)
        if condition and dims is not None and len(condition) == 1:
            shapes.merge(dims, condition + dims[1:])
        elif condition and dims is not None:
            dims = shapes.merge(dims, condition)
        return [(self.inputs[1].dtype, dims)]

    def kernel(self) -> Kernel:
        if len(self.shape(0)) != 1:
            return choose
        rows = self.shape(0) + (1,) * (len(self.shape(1)) - 1)
        return lambda condition, t, e: np.where(condition.reshape(rows), t, e)

    def gradient(self, *grads: Any) -> Gradients:
        condition, nothing = self.inputs[0], zeros_like(grads[0])
        return [None, where(condition, grads[0], nothing), where(condition, nothing, grads[0])]


class SelectV2(OpDef):
    """All three inputs broadcast."""

    signature = "condition:bool, t, e"
    fresh = shape_blind = True

    def infer(self) -> Sequence[Spec]:
        condition, t, e = (tensor.dims for tensor in self.inputs)
        return [(self.inputs[1].dtype, shapes.broadcast(condition, shapes.broadcast(t, e)))]

    def kernel(self) -> Kernel:
        return choose

    def gradient(self, *grads: Any) -> Gradients:
        condition, t, e = self.inputs
        return [
            None,
            sum_like(only_where(condition, grads[0]), t),
            sum_like(only_where(~condition, grads[0]), e),
        ]


class Where(OpDef):
    signature = "input"
    fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        dims = self.inputs[0].dims
        if dims == () and self.is_planned:
            raise ValueError("Expected a vector or more to find the positions in, found a scalar.")
        return [(dtypes.int64, (None, None if dims is None else len(dims)))]

    def kernel(self) -> Kernel:
        return lambda x: np.argwhere(x).astype(np.int64, order="C")


def _where(select: type[OpDef], condition: Any, x: Any, y: Any, name: str | None) -> Tensor:
    if (x is None) != (y is None):
        raise ValueError("tf.where takes both x and y, or neither.")
    if x is not None:
        return select.apply(condition, x, y, name=name)
    with name_scope(name, "Where", [condition]) as scope:
        return Where.apply(condition, name=scope)


def where(condition: Any, x: Any = None, y: Any = None, name: str | None = None) -> Tensor:
    return _where(Select, condition, x, y, name)


def where_v2(condition: Any, x: Any = None, y: Any = None, name: str | None = None) -> Tensor:
    return _where(SelectV2, condition, x, y, name)


def only_where(condition: Tensor, values: Tensor) -> Tensor:
    """`values` with zero elsewhere, even in the place of NaN."""
    return where_v2(condition, values, zeros([], values.dtype))
