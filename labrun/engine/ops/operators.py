"""Python's operators on tensors and variables, with the node names that TensorFlow gives."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from labrun.engine import dtypes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.node import Operand
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops import arithmetic, logic, slicing
from labrun.engine.ops.matmul import matmul

Function = Callable[..., Tensor]


def _add(x: Tensor, y: Tensor, name: str) -> Tensor:
    kind = arithmetic.Add if x.dtype is dtypes.string else arithmetic.AddV2
    return kind.apply(x, y, name=name)


_BINARY: dict[str, Function] = {
    "add": _add,
    "sub": arithmetic.subtract,
    "mul": arithmetic.multiply,
    "truediv": arithmetic.truediv,
    "floordiv": arithmetic.floordiv,
    "mod": arithmetic.floormod,
    "pow": arithmetic.pow,
    "matmul": matmul,
    "and": logic.logical_and,
    "or": logic.logical_or,
    "xor": logic.logical_xor,
}
_AS_THEY_ARE: dict[str, Function] = {
    "lt": logic.less,
    "le": logic.less_equal,
    "gt": logic.greater,
    "ge": logic.greater_equal,
    "neg": arithmetic.negative,
    "abs": arithmetic.abs,
    "invert": logic.logical_not,
    "getitem": slicing.subscript,
}


def _binary(name: str, function: Function, reflected: bool) -> Function:
    def method(self: Operand, other: Any) -> Tensor:
        with name_scope(name, values=[self]) as scope:
            own = self.as_tensor()
            if not isinstance(other, Operand):
                other = convert_to_tensor(other, own.dtype, "x" if reflected else "y")
            pair = (other.as_tensor(), own) if reflected else (own, other.as_tensor())
            return function(*pair, name=scope)

    return method


def bind() -> None:
    for name, function in _BINARY.items():
        setattr(Operand, f"__{name}__", _binary(name, function, reflected=False))
        setattr(Operand, f"__r{name}__", _binary(name, function, reflected=True))
    for name, function in _AS_THEY_ARE.items():
        setattr(Operand, f"__{name}__", function)
