"""The backward walk. It builds gradients as ordinary nodes, and knows no op by name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Operation, Tensor, name_scope
from labrun.engine.node import Operand
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.arithmetic import add_n
from labrun.engine.ops.broadcast import broadcast_to
from labrun.engine.ops.cast import cast
from labrun.engine.ops.create import ones, zeros_like
from labrun.engine.ops.gather import IndexedSlices
from labrun.engine.ops.layout import concat
from labrun.engine.ops.shape import shape


def carries_gradient(tensor: Tensor) -> bool:
    return tensor.dtype.kind in "fc" or tensor.dtype is dtypes.variant  # a list of tensors


def _between(ys: Sequence[Tensor], xs: Sequence[Tensor], stops: set[Tensor]) -> Iterator[Operation]:
    """The operations on a differentiable path from `xs` to `ys`, last first."""
    earliest = min(x.op.index for x in xs)
    pending, found = list(ys), set[Operation]()
    while pending:
        tensor = pending.pop()
        if tensor not in stops and tensor.op not in found and tensor.op.index > earliest:
            found.add(tensor.op)
            pending += tensor.op.inputs
    reached, path = set(filter(carries_gradient, xs)), []
    for op in sorted(found, key=lambda op: op.index):
        if op.definition.differentiable and not reached.isdisjoint(op.inputs):
            reached.update(filter(carries_gradient, op.outputs))
            path.append(op)
    return reversed(path)


def _total(parts: list[Any]) -> Any:
    if len(parts) > 1 and all(isinstance(part, IndexedSlices) for part in parts):
        indices = [cast(part.indices, parts[0].indices.dtype) for part in parts]
        values = concat([part.values for part in parts], 0)
        parts[:] = [IndexedSlices(values, concat(indices, 0), parts[0].dense_shape)]
    elif len(parts) > 1:
        parts[:] = [add_n(parts)]
    return parts[0] if parts else None


def backpropagate(
    ys: Sequence[Tensor], seeds: Sequence[Any], xs: Sequence[Tensor], stops: set[Tensor]
) -> list[Any]:
    """The gradients of `xs`, given those of `ys`. None where nothing flows."""
    parts: dict[Tensor, list[Any]] = {}
    for y, seed in zip(ys, seeds, strict=True):
        parts.setdefault(y, []).append(seed)
    for op in _between(ys, xs, stops) if xs else ():
        with name_scope(f"{op.name}_grad"):
            grads = [None if y in stops else _total(parts.get(y, [])) for y in op.outputs]
            if all(grad is None for grad in grads):
                continue
            if not op.definition.passes_slices:
                grads = [None if grad is None else grad.as_tensor() for grad in grads]
            for x, grad in zip(op.inputs, op.definition.gradient(*grads), strict=False):
                if grad is not None and carries_gradient(x):
                    if isinstance(grad, Tensor) and shapes.compatible(grad.dims, x.dims):
                        grad.dims = shapes.merge(grad.dims, x.dims)
                    parts.setdefault(x, []).append(grad)
    return [_total(parts.get(x, [])) for x in xs]


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _element(value: Any) -> Tensor:
    return value.as_graph_element() if isinstance(value, Operand) else convert_to_tensor(value)


def _seed(y: Tensor, given: Any) -> Any:
    if given is None:
        return broadcast_to(ones([], y.dtype), shape(y))
    return given if isinstance(given, IndexedSlices) else convert_to_tensor(given, y.dtype)


def gradients(
    ys: Any,
    xs: Any,
    grad_ys: Any = None,
    name: str = "gradients",
    # These three tune TensorFlow's scheduling, and do not change a result.
    colocate_gradients_with_ops: bool = False,
    gate_gradients: bool = False,
    aggregation_method: Any = None,
    stop_gradients: Any = None,
    unconnected_gradients: str = "none",
) -> list[Any]:
    """The gradient of the sum of `ys` with respect to each of `xs`."""
    if unconnected_gradients not in ("none", "zero"):
        raise ValueError(f"Expected 'none' or 'zero', found {unconnected_gradients!r}.")
    with name_scope(name, "gradients", _listed(ys) + _listed(xs)):
        ys, xs = list(map(_element, _listed(ys))), list(map(_element, _listed(xs)))
        given = [None] * len(ys) if grad_ys is None else _listed(grad_ys)
        if len(given) != len(ys):
            raise ValueError(
                f"Expected one of grad_ys for each of {len(ys)} ys, found {len(given)}."
            )
        stops = set() if stop_gradients is None else set(map(_element, _listed(stop_gradients)))
        seeds = {i: _seed(y, given[i]) for i, y in enumerate(ys) if carries_gradient(y)}
        grads = backpropagate([ys[i] for i in seeds], list(seeds.values()), xs, stops)
        if unconnected_gradients == "zero":
            return [zeros_like(x) if g is None else g for g, x in zip(grads, xs, strict=True)]
        return grads
