"""Gives each node its kernel, and turns a kernel's failure into TensorFlow's exception."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from labrun.engine import shapes
from labrun.engine.errors import InvalidArgumentError, OpError, ResourceExhaustedError, advised
from labrun.engine.graph import Operation, Tensor
from labrun.engine.opdef import Kernel
from labrun.engine.plan.draft import is_handle
from labrun.engine.plan.sweeping import is_worth_sweeping, swept
from labrun.engine.static import static_value

_KERNELS_KEPT = 512  # for each node whose shapes change from run to run


def is_settled(op: Operation) -> bool:
    """Whether the plan knows all that the op needs to make its kernel."""
    definition = op.definition
    if not definition.shape_blind and not all(shapes.is_known(x.dims) for x in op.inputs):
        return False
    return all(static_value(op.inputs[i]) is not None for i in definition.marked("static"))


def arguments_of(op: Operation) -> Sequence[Tensor]:
    return op.definition.run_time_inputs() if is_settled(op) else op.inputs


def kernel_of(op: Operation) -> Kernel:
    if not is_settled(op):
        return _late_kernel(op)
    try:
        kernel: Kernel = op.definition.kernel()
    except (ValueError, MemoryError, OpError) as error:
        failure = error

        def kernel(*values: Any, **out: Any) -> Any:
            raise copy.copy(failure)

    return swept(kernel) if is_worth_sweeping(op) else kernel


def _shape_of(value: Any) -> Any:
    return getattr(getattr(value, "value", value), "shape", None)  # a Cell has its value's


def _settled(op: Operation, values: Sequence[Any]) -> Operation:
    """The same node for these very inputs. Building it checks their shapes."""
    draft, static = op.graph.child(), op.definition.marked("static")
    draft.source = op.source
    inputs = [
        draft.constant(np.array(value))
        if i in static
        else draft.parameter(x.dtype, _shape_of(value))
        for i, (x, value) in enumerate(zip(op.inputs, values, strict=True))
    ]
    settled: Operation = draft.add_operation(type(op.definition), inputs, op.attrs, "")
    return settled


def _late_kernel(op: Operation) -> Kernel:
    """Makes the real kernel once the run shows the shapes, and keeps it for the next time."""
    static = sorted(op.definition.marked("static"))
    passed = [i for i in range(len(op.inputs)) if i not in static]
    kernels: dict[Hashable, Kernel] = {}

    def run(*values: Any) -> Any:
        key = (*map(_shape_of, values), *[values[i].tobytes() for i in static])
        kernel = kernels.get(key)
        if kernel is None:
            if len(kernels) >= _KERNELS_KEPT:
                kernels.clear()
            kernel = kernels[key] = _settled(op, values).definition.kernel()
        return kernel(*[values[i] for i in passed])

    return run


def explained(error: Exception, op: Operation, values: Sequence[Any]) -> Exception:
    """What to raise for an error in a node's kernel, which was given `values`."""
    source = op.source
    if isinstance(error, OpError):
        error.op = error.op or source
        return error
    known = len(values) == len(op.inputs) and not any(map(is_handle, op.inputs))
    if known and op.definition.folds and not all(shapes.is_known(x.dims) for x in op.inputs):
        try:
            op = _settled(op, values)
        except ValueError as clearer:  # the op's own rule says it better than numpy
            error = clearer
    where = f"{source.type} '{source.name}'"
    if isinstance(error, MemoryError) or "array is too big" in str(error):
        wanted = " and ".join(f"{x.dtype.name} {shapes.show(x.dims)}" for x in op.outputs)
        return advised(
            ResourceExhaustedError(None, source, f"{where}: out of memory for {wanted}."),
            "Check the shape; if it is right, feed the data in smaller batches.",
        )
    if not isinstance(error, ValueError | IndexError | ArithmeticError):
        return error
    invalid = InvalidArgumentError(None, source, f"{where}: {error}")
    for note in getattr(error, "__notes__", ()):
        invalid.add_note(note)
    return invalid
