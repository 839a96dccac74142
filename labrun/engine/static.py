"""Values that can be worked out ahead of the run, from constants and known shapes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.errors import OpError
from labrun.engine.node import Operation, Tensor
from labrun.engine.shapes import Dims

# A larger result is cheaper to compute again than to keep in every plan.
_LARGEST = 1 << 18


def _can_fold(op: Operation) -> bool:
    definition = op.definition
    if not definition.folds or definition.is_stateful():
        return False
    return bool(op.outputs) and op.outputs[0].dtype not in (dtypes.variant, dtypes.resource)


def fold(op: Operation) -> Sequence[Any] | None:
    """The values of an op's outputs, if they follow from what is known of its inputs."""
    if not _can_fold(op):
        return None
    if op.type == "Const":
        return [op.attrs["value"]]
    known = op.definition.partial_value()
    first = op.outputs[0]
    if known is not None and None not in known and shapes.is_known(first.dims):
        return [np.array(known, first.dtype.numpy).reshape(first.dims)]
    if any(tensor.constant is None for tensor in op.inputs):
        return None
    try:
        if any(tensor.dims is None or None in tensor.dims for tensor in op.outputs):
            # The inputs' values may have become known after the node was built.
            for tensor, (_, dims) in zip(op.outputs, op.definition.infer(), strict=True):
                tensor.dims = shapes.merge(tensor.dims, dims)
        if any((shapes.size(tensor.dims) or 0) > _LARGEST for tensor in op.outputs):
            return None
        with np.errstate(all="ignore"):
            arguments = [tensor.constant for tensor in op.definition.run_time_inputs()]
            result = op.definition.kernel()(*arguments)
    except (ValueError, IndexError, MemoryError, OpError):
        return None  # it fails when it runs, as TensorFlow's would
    values = result if op.definition.returns_list or len(op.outputs) > 1 else [result]
    return [np.asarray(v, out.dtype.numpy) for v, out in zip(values, op.outputs, strict=True)]


def static_value(tensor: Tensor) -> Any:
    """A tensor's value as an array, or None if only a run can tell."""
    pending = [tensor]
    while pending:
        top = pending[-1]
        if top.constant is None and not top.varies:
            inputs = top.op.inputs if _can_fold(top.op) else []
            if not any(t.varies for t in inputs):
                unseen = next((t for t in inputs if t.constant is None), None)
                if unseen is not None:
                    pending.append(unseen)
                    continue
            values = fold(top.op)
            for position, output in enumerate(top.op.outputs):
                if values is None:
                    output.varies = True
                else:
                    output.constant, output.dims = values[position], values[position].shape
        pending.pop()
    return tensor.constant


def partial_value(tensor: Tensor) -> list[int | None] | None:
    """The elements of an integer vector or scalar, with None for the unknown ones."""
    value = static_value(tensor)
    if value is not None:
        return list(value.reshape(-1).tolist())
    known = tensor.op.definition.partial_value()
    if known is not None:
        return list(known)
    count = shapes.size(tensor.dims)
    return None if count is None else [None] * count


def described_shape(tensor: Tensor) -> Dims:
    """The shape that an integer vector describes."""
    if tensor.dims is not None and len(tensor.dims) > 1:
        raise ValueError(f"A shape is a list of sizes, found rank {len(tensor.dims)}.")
    sizes = partial_value(tensor)
    if sizes is not None and any(n is not None and n < 0 for n in sizes):
        raise ValueError(f"Sizes must be 0 or more, found {shapes.show(sizes)}.")
    return None if sizes is None else tuple(sizes)


def is_index_vector(tensor: Tensor) -> bool:
    """Whether a tensor could be a shape or a size, so that its known elements are of use."""
    dims = tensor.dims
    return tensor.dtype.is_integer and shapes.is_known(dims) and len(dims) <= 1 and sum(dims) <= 64
