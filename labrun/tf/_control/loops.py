"""while_loop, and the loops over a tensor's first axis: map_fn, scan, foldl and foldr.

`parallel_iterations` and `swap_memory` tune TensorFlow's scheduling, and change no result.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from labrun.engine import dtypes, nest, shapes
from labrun.engine.control.loop import loop
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.layout import concat
from labrun.engine.ops.shape import stop_gradient
from labrun.engine.tensor_shape import as_dims
from labrun.tf._control.branches import check_callable
from labrun.tf._control.tensor_array import TensorArray, as_flow, from_flow


def _flat(structure: Any) -> list[Any]:
    return [as_flow(leaf) for leaf in nest.flatten(structure)]


def flat_tensors(structure: Any) -> list[Tensor]:
    return [convert_to_tensor(leaf) for leaf in _flat(structure)]


def packed(like: Any, tensors: Sequence[Tensor], back_prop: bool = True) -> Any:
    leaves = tensors if back_prop else [stop_gradient(tensor) for tensor in tensors]
    return nest.pack_sequence_as(like, map(from_flow, nest.flatten(like), leaves))


def _invariants(loop_vars: Any, given: Any, state: Sequence[Tensor]) -> list[shapes.Dims]:
    leaves = zip(nest.flatten(loop_vars), nest.flatten_up_to(loop_vars, given), strict=True)
    kept = [() if isinstance(var, TensorArray) else as_dims(shape) for var, shape in leaves]
    for tensor, dims in zip(state, kept, strict=True):
        if not shapes.compatible(tensor.dims, dims):
            raise ValueError(
                f"'{tensor.name}' starts the loop with shape {shapes.show(tensor.dims)}, which "
                f"does not fit its invariant {shapes.show(dims)}."
            )
    return kept


def while_loop(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Any,
    shape_invariants: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: str | None = None,
    maximum_iterations: Any = None,
    return_same_structure: bool = False,
) -> Any:
    check_callable(cond=cond, body=body)
    if not isinstance(loop_vars, list | tuple):
        raise TypeError(f"loop_vars must be a list or a tuple, found {loop_vars!r:.80}.")
    if not loop_vars:
        raise ValueError("A loop needs at least one variable in loop_vars.")
    returned = loop_vars

    def step(state: list[Tensor], _: list[Tensor]) -> tuple[list[Any], list[Any]]:
        nonlocal returned
        returned = body(*packed(loop_vars, state))
        if not isinstance(returned, list | tuple) or len(loop_vars) == 1 != len(returned):
            returned = [returned]
        if nest.outline(returned) != nest.outline(loop_vars):
            raise advised(
                ValueError(
                    f"The loop has the variables {nest.outline(loop_vars)}, but its body returns "
                    f"{nest.outline(returned)}.".replace("'*'", "*")
                ),
                "Return the next value of every loop variable, in the same order.",
            )
        return _flat(returned), []

    with name_scope(name, "while", _flat(loop_vars)):
        start = flat_tensors(loop_vars)
        dims = None if shape_invariants is None else _invariants(loop_vars, shape_invariants, start)
        final, _ = loop(
            step,
            start,
            test=lambda state: cond(*packed(loop_vars, state)),
            limit=maximum_iterations,
            state_dims=dims,
        )
        result = packed(returned, final, back_prop)
    return result[0] if len(final) == 1 and not return_same_structure else result


def map_fn(
    fn: Callable[[Any], Any],
    elems: Any,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    back_prop: bool = True,
    swap_memory: bool = False,
    infer_shape: bool = True,
    name: str | None = None,
) -> Any:
    check_callable(fn=fn)
    with name_scope(name, "map", _flat(elems)):
        sequences = flat_tensors(elems)
        if dtype is None:
            dtype = nest.pack_sequence_as(elems, [x.dtype for x in sequences])

        def step(_: list[Tensor], rows: list[Tensor]) -> tuple[list[Any], list[Any]]:
            result = fn(packed(elems, rows))
            nest.assert_same_structure(dtype, result)
            return [], list(map(_mapped, nest.flatten(result), nest.flatten(dtype)))

        return packed(dtype, loop(step, [], sequences)[1], back_prop)


def _mapped(value: Any, dtype: Any) -> Tensor:
    wanted = dtypes.as_dtype(dtype).base_dtype
    tensor = convert_to_tensor(value, preferred_dtype=wanted)
    if tensor.dtype.base_dtype is not wanted:
        raise advised(
            ValueError(f"Expected fn to give {wanted.name}, found {tensor.dtype.name}."),
            f"Say what it gives: tf.map_fn(fn, elems, dtype=tf.{tensor.dtype.base_dtype.name}).",
        )
    return tensor


def _accumulate(
    fn: Callable[[Any, Any], Any], elems: Any, initializer: Any, reverse: bool, scans: bool
) -> tuple[Any, list[Tensor]]:
    """The accumulator's nesting, and its value after each row (`scans`) or after the last."""
    check_callable(fn=fn)
    sequences = flat_tensors(elems)
    if initializer is None:  # the first row starts the accumulator
        like, start = elems, [x[-1 if reverse else 0] for x in sequences]
        sequences = [x[:-1] if reverse else x[1:] for x in sequences]
    else:
        like, start = initializer, flat_tensors(initializer)

    def step(state: list[Tensor], rows: list[Tensor]) -> tuple[list[Any], list[Any]]:
        result = fn(packed(like, state), packed(elems, rows))
        nest.assert_same_structure(like, result)
        following = list(map(convert_to_tensor, _flat(result), (x.dtype for x in state)))
        return following, following if scans else []

    final, history = loop(step, start, sequences, reverse=reverse)
    if scans and initializer is None:
        pairs = zip(start, history, strict=True)
        history = [concat([first[None], rest][:: -1 if reverse else 1], 0) for first, rest in pairs]
    return like, history if scans else final


def scan(
    fn: Callable[[Any, Any], Any],
    elems: Any,
    initializer: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    infer_shape: bool = True,
    reverse: bool = False,
    name: str | None = None,
) -> Any:
    with name_scope(name, "scan", _flat(elems)):
        return packed(*_accumulate(fn, elems, initializer, reverse, scans=True), back_prop)


def _fold(default_name: str, reverse: bool) -> Callable[..., Any]:
    def fold(
        fn: Callable[[Any, Any], Any],
        elems: Any,
        initializer: Any = None,
        parallel_iterations: int = 10,
        back_prop: bool = True,
        swap_memory: bool = False,
        name: str | None = None,
    ) -> Any:
        with name_scope(name, default_name, _flat(elems)):
            return packed(*_accumulate(fn, elems, initializer, reverse, scans=False), back_prop)

    return fold


foldl, foldr = _fold("foldl", reverse=False), _fold("foldr", reverse=True)
