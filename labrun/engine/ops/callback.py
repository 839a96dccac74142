"""Calling the program's own Python function from the graph."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, errors
from labrun.engine.graph import Tensor
from labrun.engine.opdef import Kernel, OpDef, Spec
from labrun.engine.values import strings

_NUMBERS = itertools.count()
_RAISED_AS: list[tuple[Any, type[errors.OpError]]] = [
    (ValueError | TypeError, errors.InvalidArgumentError),
    (StopIteration, errors.OutOfRangeError),
    (MemoryError, errors.ResourceExhaustedError),
    (NotImplementedError, errors.UnimplementedError),
    (Exception, errors.UnknownError),
]


class _Token(str):
    """The name that a graph file holds in place of the function."""

    function: Callable[..., Any]


def _argument(value: Any) -> Any:
    """A copy, which the function is free to change or keep."""
    return value if isinstance(value, bytes) else np.array(value)[()]


class PyFunc(OpDef):
    signature = "*input:any"
    stateful = shape_blind = returns_list = fresh = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        return [(dtype, None) for dtype in self.attrs["Tout"]]

    def kernel(self) -> Kernel:
        token, source = self.attrs["token"], self.op.source
        if not isinstance(token, _Token):
            raise ValueError("A graph read from a file cannot call its old program's function.")

        def call(*values: Any) -> list[Any]:
            try:
                results = token.function(*map(_argument, values))
            except Exception as error:
                kind = next(kind for raised, kind in _RAISED_AS if isinstance(error, raised))
                raise kind(None, source, f"{type(error).__name__}: {error}") from error
            return self._checked(results) if self.outputs else []

        return call

    def _checked(self, results: Any) -> list[Any]:
        given = results if isinstance(results, list | tuple) else [results]
        arrays = [np.array(value) for value in given]
        found = [dtypes.as_dtype(array.dtype).name for array in arrays]
        wanted = [output.dtype.name for output in self.outputs]
        if found != wanted:
            raise errors.advised(
                ValueError(f"Expected the function to return {wanted}, found {found}."),
                "Convert each result, as in np.float32(x), or change Tout.",
            )
        pairs = zip(given, arrays, strict=True)
        return [strings(value) if array.dtype.kind in "SUO" else array for value, array in pairs]


def py_func(
    func: Callable[..., Any],
    inp: Sequence[Any],
    Tout: Any,
    stateful: bool = True,  # False only allows TensorFlow to call the function less often
    name: str | None = None,
) -> Any:
    token = _Token(f"pyfunc_{next(_NUMBERS)}")
    token.function = func
    several = isinstance(Tout, list | tuple)
    types = [dtypes.as_dtype(dtype) for dtype in (Tout if several else [Tout])]
    op = PyFunc.node(inp, name=name, token=token, Tout=types)
    outputs: list[Tensor] = list(op.outputs)
    return (outputs or op) if several else outputs[0]


def numpy_function(func: Any, inp: Sequence[Any], Tout: Any, name: str | None = None) -> Any:
    return py_func(func, inp, Tout, name=name)
