"""Assertions on values, ranks and dtypes. One that is false already fails as it is built."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes
from labrun.engine.errors import InvalidArgumentError
from labrun.engine.graph import Operation, Tensor, get_default_graph, name_scope
from labrun.engine.node import Composite, Operand
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops import logic
from labrun.engine.ops.checks import assert_that, check_numerics
from labrun.engine.ops.create import zeros
from labrun.engine.ops.reduce import reduce_all, reduce_any
from labrun.engine.ops.shape import either, shape
from labrun.engine.ops.shape import rank as rank_of
from labrun.engine.ops.state import group, no_op
from labrun.engine.static import static_value

Test = Callable[[Any, Any], Tensor]

_FLOATS = (dtypes.float16, dtypes.float32, dtypes.float64)  # a variable's own dtype is none of them


def _holds(
    test: Tensor, claim: str, x: Tensor, y: Tensor, data: Any, summarize: Any, message: Any
) -> Operation:
    condition, text = reduce_all(test), f"Condition {claim} did not hold element-wise:"
    known = static_value(condition)
    if known is not None and not known:
        found = f"x = {static_value(x)}, y = {static_value(y)}"
        raise InvalidArgumentError(None, None, f"{message or ''} {text} {found}".strip())
    shown = [text, f"x ({x.name}) = ", x, f"y ({y.name}) = ", y] if data is None else data
    return assert_that(condition, [message, *shown] if message else shown, summarize)


def _comparing(default_name: str, symbol: str, test: Test) -> Any:
    def function(
        x: Any,
        y: Any,
        data: Any = None,
        summarize: Any = None,
        message: Any = None,
        name: Any = None,
    ) -> Operation:
        with name_scope(name, default_name, [x, y]):
            x, y = convert_to_tensor(x, name="x"), convert_to_tensor(y, name="y")
            return _holds(test(x, y), f"x {symbol} y", x, y, data, summarize, message)

    return function


assert_equal = _comparing("assert_equal", "==", logic.equal)
assert_none_equal = _comparing("assert_none_equal", "!=", logic.not_equal)
assert_less = _comparing("assert_less", "<", logic.less)
assert_less_equal = _comparing("assert_less_equal", "<=", logic.less_equal)
assert_greater = _comparing("assert_greater", ">", logic.greater)
assert_greater_equal = _comparing("assert_greater_equal", ">=", logic.greater_equal)


def _against_zero(default_name: str, compare: Any) -> Any:
    def function(
        x: Any, data: Any = None, summarize: Any = None, message: Any = None, name: Any = None
    ) -> Any:
        with name_scope(name, default_name, [x]):
            x = convert_to_tensor(x, name="x")
            return compare(x, zeros([], x.dtype), data, summarize, message)

    return function


assert_positive = _against_zero("assert_positive", assert_greater)
assert_negative = _against_zero("assert_negative", assert_less)
assert_non_negative = _against_zero("assert_non_negative", assert_greater_equal)
assert_non_positive = _against_zero("assert_non_positive", assert_less_equal)


def assert_within(x: Tensor, low: float, high: float, message: str) -> list[Operation]:
    return [
        compare(x, convert_to_tensor(bound, x.dtype), message=message)
        for compare, bound in [(assert_greater_equal, low), (assert_less_equal, high)]
    ]


def assert_near(
    x: Any,
    y: Any,
    rtol: Any = None,
    atol: Any = None,
    data: Any = None,
    summarize: int | None = None,
    message: str | None = None,
    name: str | None = None,
) -> Operation:
    with name_scope(name, "assert_near", [x, y]):
        x = convert_to_tensor(x, name="x")
        y = convert_to_tensor(y, x.dtype, "y")
        rtol, atol = (10 * np.finfo(x.dtype.numpy).eps if t is None else t for t in (rtol, atol))
        close = reduce_all(abs(x - y) < atol + rtol * abs(y))
        shown = ["x and y are not close:", x, y] if data is None else data
        return assert_that(close, [message or "", *shown], summarize)


def _ranked(default_name: str, wanted: str, test: Test) -> Any:
    def function(
        x: Any,
        rank: Any,
        data: Any = None,
        summarize: Any = None,
        message: Any = "",
        name: Any = None,
    ) -> Operation:
        with name_scope(name, default_name, [x]):
            x = convert_to_tensor(x, name="x")
            text = f"{message or ''} Expected '{x.name}' to have rank {wanted}{rank}, found shape"
            condition = reduce_any(test(rank_of(x), rank))
            known = static_value(condition)
            if known is not None and not known:
                raise ValueError(f"{text} {x.shape}.".strip())
            return assert_that(condition, [text, shape(x)] if data is None else data, summarize)

    return function


assert_rank = _ranked("assert_rank", "", logic.equal)
assert_rank_at_least = _ranked("assert_rank_at_least", "at least ", logic.greater_equal)


def assert_rank_in(
    x: Any,
    ranks: Sequence[int],
    data: Any = None,
    summarize: Any = None,
    message: Any = None,
    name: Any = None,
) -> Any:
    return assert_rank(x, list(ranks), data, summarize, message, name or "assert_rank_in")


def _typed(x: Tensor, fits: bool, wanted: str, message: str | None, name: str) -> Operation:
    if not fits:
        found = f"Expected '{x.name}' to be {wanted}, found {x.dtype.name}."
        raise TypeError(f"{message or ''} {found}".strip())
    return no_op(name)


def assert_type(tensor: Any, tf_type: Any, message: Any = None, name: Any = None) -> Operation:
    x, wanted = convert_to_tensor(tensor), dtypes.as_dtype(tf_type)
    return _typed(x, x.dtype is wanted, wanted.name, message, name or "assert_type")


def assert_integer(x: Any, message: Any = None, name: Any = None) -> Operation:
    x = convert_to_tensor(x)
    return _typed(x, x.dtype.is_integer, "integer", message, name or "assert_integer")


def verify_tensor_all_finite(
    t: Any = None, msg: Any = None, name: Any = None, x: Any = None, message: Any = None
) -> Tensor:
    text = either(message, msg, "message and msg")
    return check_numerics(either(x, t, "x and t"), text, name or "VerifyFinite")


def add_check_numerics_ops() -> Operation:
    """An operation that checks every float tensor built so far."""
    tensors = [x for op in get_default_graph().get_operations() for x in op.outputs]
    if any(x.op.frame for x in tensors):
        raise ValueError("add_check_numerics_ops cannot look inside tf.cond or tf.while_loop.")
    return group([check_numerics(x, x.name) for x in tensors if x.dtype in _FLOATS])


def is_tensor(x: Any) -> bool:
    return isinstance(x, Operand | Composite)


def is_numeric_tensor(tensor: Any) -> bool:
    return isinstance(tensor, Tensor) and tensor.dtype.kind in "fiuc"


def get_static_value(tensor: Any) -> Any:
    return static_value(tensor.as_tensor()) if isinstance(tensor, Operand) else tensor
