"""Choosing inside the graph: cond and case. Also tuple, which makes tensors wait for each other."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from labrun.engine import dtypes, nest
from labrun.engine.control.cond import cond as trace_cond
from labrun.engine.errors import advised
from labrun.engine.graph import Operation, Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.cast import cast
from labrun.engine.ops.checks import assert_that
from labrun.engine.ops.shape import either, identity
from labrun.engine.ops.state import group
from labrun.tf._control.tensor_array import as_flow, from_flow
from labrun.tf._core.graphs import control_dependencies


def check_callable(**functions: Any) -> None:
    for label, function in functions.items():
        if not callable(function):
            raise advised(
                TypeError(f"{label} must be a function, found {function!r:.80}."),
                "Give the function itself, without calling it, or a lambda: `lambda: x + 1`.",
            )


def _as_result(value: Any, taken: bool) -> Tensor:
    if not isinstance(value, Operation):
        return convert_to_tensor(as_flow(value))
    with control_dependencies([value]):  # an operation gives the predicate's value, once it has run
        return convert_to_tensor(taken)


def _unwrapped(result: Any) -> Any:
    return result[0] if type(result) in (list, tuple) and len(result) == 1 else result


def cond(
    pred: Any,
    true_fn: Callable[[], Any] | None = None,
    false_fn: Callable[[], Any] | None = None,
    strict: bool = False,
    name: str | None = None,
    fn1: Callable[[], Any] | None = None,
    fn2: Callable[[], Any] | None = None,
) -> Any:
    if_true = either(true_fn, fn1, "true_fn and fn1")
    if_false = either(false_fn, fn2, "false_fn and fn2")
    check_callable(true_fn=if_true, false_fn=if_false)
    if isinstance(pred, bool):
        raise advised(
            TypeError(f"tf.cond chooses by a tensor, found the Python value {pred}."),
            "For a choice that is known while the graph is built, use Python's `if`.",
        )
    results: list[Any] = []

    def trace(function: Callable[[], Any], taken: bool) -> list[Tensor]:
        result = function()
        if result is None:
            raise ValueError(f"{'true_fn' if taken else 'false_fn'} must return a value.")
        results.append(result if strict else _unwrapped(result))
        nest.assert_same_structure(results[0], results[-1])
        return [_as_result(value, taken) for value in nest.flatten(result)]

    with name_scope(name, "cond", [pred]):
        pred = convert_to_tensor(pred, preferred_dtype=dtypes.bool_)
        if pred.dtype.base_dtype is not dtypes.bool_:
            raise TypeError(f"tf.cond chooses by a bool, found {pred.dtype.name} '{pred.name}'.")
        outputs = trace_cond(pred, lambda: trace(if_true, True), lambda: trace(if_false, False))
    return nest.pack_sequence_as(results[0], map(from_flow, nest.flatten(results[0]), outputs))


def case(
    pred_fn_pairs: Any,
    default: Callable[[], Any] | None = None,
    exclusive: bool = False,
    strict: bool = False,
    name: str = "case",
) -> Any:
    """Run the function of the first predicate that holds, or else `default`."""
    pairs = list(pred_fn_pairs.items() if isinstance(pred_fn_pairs, Mapping) else pred_fn_pairs)
    if type(pred_fn_pairs) is dict:  # TensorFlow trusts no plain dict's order
        pairs.sort(key=lambda pair: pair[0].name)
    if not pairs or any(not isinstance(pair, list | tuple) or len(pair) != 2 for pair in pairs):
        raise TypeError(f"Expected pairs of (predicate, function), found {pairs!r:.80}.")
    with name_scope(name, "case", [pred for pred, _ in pairs]):
        pairs = [(convert_to_tensor(pred), function) for pred, function in pairs]
        checks = _case_checks([pred for pred, _ in pairs], exclusive, default is None)
        chosen = pairs.pop()[1] if default is None else default
        for pred, function in reversed(pairs):
            chosen = functools.partial(cond, pred, function, chosen, strict)
        with control_dependencies(checks):
            return chosen()


def _case_checks(preds: list[Tensor], at_most_one: bool, at_least_one: bool) -> list[Operation]:
    count: Any = sum(cast(pred, dtypes.int32) for pred in preds)
    checks = []
    if at_most_one:
        checks.append(
            assert_that(count <= 1, ["With exclusive=True only one case may hold:", preds])
        )
    if at_least_one:
        checks.append(assert_that(count >= 1, ["No case holds, and there is no default:", preds]))
    return checks


def together(
    tensors: Sequence[Any], name: str | None = None, control_inputs: Sequence[Any] | None = None
) -> list[Any]:
    """tf.tuple: the same values, each ready only once all are."""
    with name_scope(name, "tuple", list(tensors)):
        items = [x if isinstance(x, Operation | None) else convert_to_tensor(x) for x in tensors]
        awaited = [x for x in items if x is not None] + list(control_inputs or ())
        if not awaited:
            raise ValueError("tf.tuple needs at least one tensor.")
        with control_dependencies([group(awaited)]):
            return [
                x if x is None else group(x) if isinstance(x, Operation) else identity(x)
                for x in items
            ]
