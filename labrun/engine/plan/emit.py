"""Writes a draft as straight-line Python, one line for each node, and compiles it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, memory, shapes
from labrun.engine.graph import Operation, Tensor
from labrun.engine.opdef import Const, Kernel
from labrun.engine.plan.draft import Draft, Read, is_handle
from labrun.engine.plan.kernels import explained, is_settled, kernel_of
from labrun.engine.plan.liveness import Liveness, needed_steps

Wrapper = Callable[[Operation, Kernel], Kernel]

_HELPERS: dict[str, Any] = {"empty": memory.empty, "like": memory.like, "array": np.array}
_HEADER_LINES = 2
_FREED_FROM = 4096  # elements; a smaller array can wait until its name is used again


class Listing:
    """The source of one function, and the objects that it refers to."""

    def __init__(
        self,
        draft: Draft,
        params: Sequence[Tensor],
        results: Sequence[Tensor],
        wrap: Wrapper | None = None,
    ) -> None:
        steps, _ = needed_steps(draft, results)
        self.liveness = Liveness(steps, results)
        self.params = [f"p{i}" for i in range(len(params))]
        self.globals = dict(_HELPERS)
        self.lines: list[str] = []
        self._calls: list[tuple[Operation, list[str]]] = []  # for each line
        self._names = dict(zip(params, self.params, strict=True))
        self._spare_names: list[str] = []
        self._global_names: dict[int, str] = {}
        for position, (op, _) in enumerate(steps):
            kernel = kernel_of(op)
            self._write_step(position, wrap(op, kernel) if wrap else kernel)

    def _global(self, value: Any, prefix: str) -> str:
        name = self._global_names.setdefault(id(value), f"{prefix}{len(self.globals)}")
        self.globals[name] = value
        return name

    def name(self, tensor: Tensor | None, as_scalar: bool = False) -> str:
        if tensor is None:
            return "None"
        if not isinstance(tensor.op.definition, Const):
            return self._names[tensor]
        value = tensor.op.attrs["value"]
        # Among arrays a 0-d array is the quickest scalar; among scalars, a numpy scalar.
        if as_scalar and tensor.dims == () and not is_handle(tensor) and tensor.dtype.kind != "O":
            value = value[()]
        return self._global(value, "c")

    def _destination(self, position: int) -> str | None:
        """Where a kernel should put its result, if not in a new array of its own."""
        op = self.liveness.steps[position].op
        if not op.definition.accepts_out or not is_settled(op):
            return None
        output = op.outputs[0]
        count = shapes.size(output.dims) or 0
        if count <= 1 or output.dtype.kind == "O":  # numpy is slow to write one element in place
            return None
        reusable = self.liveness.reusable(position)
        if reusable is not None:
            return self.name(reusable)
        if count * output.dtype.size < memory.POOLED_FROM:
            return None
        dtype = self._global(output.dtype.numpy, "d")
        for model in (op.inputs[index] for index in op.definition.overwrites):
            if model.dims == output.dims:
                return f"like({self.name(model)}, {dtype})"
        return f"empty({output.dims}, {dtype})"

    def _write_step(self, position: int, kernel: Kernel) -> None:
        op, tensors = self.liveness.steps[position]
        on_scalars = all(x.dims == () for x in (*op.inputs, *op.outputs))
        arguments = [self.name(tensor, on_scalars) for tensor in tensors]
        out = self._destination(position)
        listed = ", ".join(arguments + [f"out={out}"] * bool(out))
        line = f"{self._global(kernel, 'k')}({listed})"
        if isinstance(op.definition, Read) and self.liveness.outlives_update(position):
            line += ".copy()"
        outputs = [] if op.definition.returns_ref else op.outputs
        for output in outputs:
            fresh_name = f"t{len(self._names)}"
            self._names[output] = self._spare_names.pop() if self._spare_names else fresh_name
        if outputs:
            unpack = "," if op.definition.returns_list else ""
            line = f"{', '.join(map(self.name, outputs))}{unpack} = {line}"
        for name in (self.name(x) for x in outputs if x.dtype is dtypes.string):
            line += f"; {name} = array({name}, object, copy=None)"  # it may be bare bytes
        for tensor in dict.fromkeys([*tensors, *outputs]):
            if tensor is not None and self.liveness.last_use.get(tensor) == position:
                self._spare_names.append(self._names[tensor])
                if not 0 <= (shapes.size(tensor.dims) or -1) < _FREED_FROM:
                    line += f"; del {self._names[tensor]}"
        self.lines.append(f"{line}  # {op.type} {op.name}")
        self._calls.append((op, arguments))

    def source(self, returned: Sequence[str]) -> str:
        body = "".join(f"        {line}\n" for line in self.lines)
        return (
            f"def plan({', '.join(self.params)}):\n    try:\n{body}"
            f"        return [{', '.join(returned)}]\n"
            "    except Exception as error:\n"
            "        raise explain(error) from error.__cause__\n"
        )

    def function(self, returned: Sequence[str]) -> Kernel:
        """Compile the listing, ending with a list of the expressions in `returned`."""
        self.globals["explain"] = functools.partial(_explain, self._calls)
        source = self.source(returned)
        exec(compile(source, "<plan>", "exec"), self.globals)
        plan: Kernel = self.globals.pop("plan")
        plan.__doc__ = source
        return plan


def _explain(calls: Sequence[tuple[Operation, list[str]]], error: Exception) -> Exception:
    assert error.__traceback__ is not None
    frame, line = error.__traceback__.tb_frame, error.__traceback__.tb_lineno - _HEADER_LINES - 1
    if line >= len(calls):  # while copying the results
        line = len(calls) - 1
    if line < 0:
        return error
    op, arguments = calls[line]
    visible = {**frame.f_globals, **frame.f_locals}
    return explained(error, op, [visible.get(name) for name in arguments])


def inner_function(draft: Draft, params: Sequence[Tensor], results: Sequence[Tensor]) -> Kernel:
    """The function of a loop's body or a branch. Its results may be views of its arguments."""
    listing = Listing(draft, params, results)
    listing.globals["snapshot"] = _snapshot
    may_change, name = listing.liveness.may_be_variable, listing.name
    return listing.function([f"snapshot({name(x)})" if may_change(x) else name(x) for x in results])


def _snapshot(value: Any) -> Any:
    """A value that no later update of a variable changes. Scalars and TensorArrays never do."""
    if isinstance(value, np.ndarray):
        return value.copy()
    return [*map(_snapshot, value)] if isinstance(value, list) else value  # an inner loop's tape
