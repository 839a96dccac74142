"""Addition, multiplication, the divisions, powers and extremes."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.errors import InternalError
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.node import Operand
from labrun.engine.opdef import (
    INEXACT,
    INTEGER,
    NUMBER,
    REAL,
    SIGNED,
    SIGNED_REAL,
    Gradients,
    Kernel,
    OpDef,
    Spec,
    convert_to_tensor,
)
from labrun.engine.ops.cast import cast
from labrun.engine.ops.elementwise import Binary, Unary, has_nan
from labrun.engine.ops.functions import floor, log, sign
from labrun.engine.ops.logic import not_equal, only_where, where_v2
from labrun.engine.ops.shape import identity


class AddV2(Binary):
    function, on_scalars, neutral = np.add, operator.add, (0, 0)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Sequence[Tensor]:
        return grad, grad


class Add(AddV2):
    kinds = NUMBER + "O"

    def kernel(self) -> Kernel:
        return np.add if self.dtype is dtypes.string else super().kernel()


class Sub(Binary):
    function, on_scalars, neutral = np.subtract, operator.sub, (None, 0)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Sequence[Tensor]:
        return grad, -grad


class Mul(Binary):
    function, on_scalars, neutral = np.multiply, operator.mul, (1, 1)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Sequence[Tensor]:
        return grad * y, grad * x


class Neg(Unary):
    function, kinds = np.negative, SIGNED

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return -grad

    def simplify(self) -> Sequence[Tensor] | None:
        source = self.inputs[0].op
        # -(c * x) -> (-c) * x
        if isinstance(source.definition, Mul) and source.inputs[0].constant is not None:
            return [-source.inputs[0] * source.inputs[1]]
        return None


class Square(Unary):
    function, kinds = np.square, SIGNED

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return (grad * 2) * x


class SquaredDifference(Binary):
    kinds = SIGNED

    @staticmethod
    def function(x: Any, y: Any, out: Any = None) -> Any:
        return np.square(np.subtract(x, y, out=out), out=out)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Sequence[Tensor]:
        scaled = (grad * 2) * (x - y)
        return scaled, -scaled


add, subtract, multiply = Add.public(), Sub.public(), Mul.public()
negative, square, squared_difference = Neg.public(), Square.public(), SquaredDifference.public()


class AddN(OpDef):
    signature = "*inputs"
    kinds = NUMBER + "O"  # the gradients of a list of tensors add up too
    elementwise = fresh = accepts_out = True
    overwrites = (0, 1)

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype, functools.reduce(shapes.merge, (x.dims for x in self.inputs)))]

    def kernel(self) -> Kernel:
        def total(first: Any, second: Any, *rest: Any, out: Any = None) -> Any:
            result = np.add(first, second, out=out)
            for term in rest:
                result += term
            return result

        return np.add if len(self.inputs) == 2 else total

    def gradient(self, *grads: Any) -> Gradients:
        return grads * len(self.inputs)


def add_n(inputs: Any, name: str | None = None) -> Tensor:
    if not isinstance(inputs, list | tuple) or not inputs:
        raise ValueError(f"tf.add_n takes a list of one or more tensors, found {inputs!r:.80}.")
    terms = [convert_to_tensor(term) for term in inputs]
    if len(terms) > 1:
        return AddN.apply(terms, name=name)
    return identity(terms[0], name) if name else terms[0]


class Division(Binary, family=True):
    """Dividing integers by zero is an error, where numpy would give 0."""

    by_zero: Callable[[str], Exception] = ValueError

    def kernel(self) -> Kernel:
        function = super().kernel()
        if not self.dtype.is_integer:
            return function

        def checked(x: Any, y: Any, **out: Any) -> Any:
            if x.size and not y.all():
                raise self.by_zero("Integer division by zero.")
            return function(x, y, **out)

        return checked


class RealDiv(Division):
    function, on_scalars, neutral, kinds = np.divide, operator.truediv, (None, 1), INEXACT

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Sequence[Tensor]:
        return grad / y, -grad * (self.output / y)


class FloorDiv(Division):
    kinds = REAL
    differentiable = False

    @staticmethod
    def function(x: Any, y: Any, out: Any = None) -> Any:
        # numpy's own rounds the exact quotient, so that 1.0 // 0.1 is 9 and not 10.
        return np.floor(x / y, out=out) if x.dtype.kind == "f" else np.floor_divide(x, y, out=out)


class FloorMod(Division):
    function, kinds = np.mod, SIGNED_REAL

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Sequence[Tensor]:
        return grad, -grad * floor(x / y)


class TruncateDiv(Division):
    kinds = INTEGER
    differentiable = False

    @staticmethod
    def function(x: Any, y: Any, out: Any = None) -> Any:
        return np.floor_divide(x - np.fmod(x, y), y, out=out)


class TruncateMod(Division):
    function, kinds = np.fmod, SIGNED_REAL
    by_zero = staticmethod(functools.partial(InternalError, None, None))


class DivNoNan(Binary):
    kinds = INEXACT
    accepts_out, overwrites = False, ()

    @staticmethod
    def function(x: Any, y: Any) -> Any:
        return np.where(y == 0, 0, x / y)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Sequence[Tensor]:
        return div_no_nan(grad, y), -grad * div_no_nan(self.output, y)


realdiv, floor_div, floormod = RealDiv.public(), FloorDiv.public(), FloorMod.public()
truncatediv, truncatemod = TruncateDiv.public(), TruncateMod.public()


def _operands(x: Any, y: Any) -> tuple[Tensor, Tensor]:
    x = convert_to_tensor(x, name="x")
    return x, convert_to_tensor(y, None if isinstance(y, Operand) else x.dtype, "y")


def truediv(x: Any, y: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "truediv", [x, y]) as scope:
        x, y = convert_to_tensor(x, name="x"), convert_to_tensor(y, name="y")
        if x.dtype.is_integer and x.dtype.base_dtype is y.dtype.base_dtype:
            exact = dtypes.float32 if x.dtype.size <= 2 else dtypes.float64
            x, y = cast(x, exact), cast(y, exact)
        return RealDiv.apply(x, y, name=scope)


def divide(x: Any, y: Any, name: str | None = None) -> Any:
    if name is None:
        return x / y  # as in TensorFlow, two plain numbers give a plain number
    with name_scope(name, values=[x, y]) as scope:
        return truediv(*_operands(x, y), scope)


def div(x: Any, y: Any, name: str | None = None) -> Tensor:
    """Python 2's division: integers are rounded down."""
    with name_scope(name, "div", [x, y]) as scope:
        x, y = _operands(x, y)
        return (FloorDiv if x.dtype.is_integer else RealDiv).apply(x, y, name=scope)


def floordiv(x: Any, y: Any, name: str | None = None) -> Tensor:
    return FloorDiv.apply(x, y, name=name or "floordiv")


def div_no_nan(x: Any, y: Any, name: str | None = None) -> Tensor:
    return DivNoNan.apply(x, y, name=name or "div_no_nan")


class Pow(Binary):
    function, neutral, kinds = np.power, (None, 1), SIGNED

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Sequence[Tensor]:
        log_x = only_where(x > 0, log(where_v2(x > 0, x, 1)))
        return grad * y * x ** only_where(not_equal(y, 0), y - 1), grad * self.output * log_x

    def simplify(self) -> Sequence[Tensor] | None:
        x, y = self.inputs
        if y.constant is not None and y.dims == () and y.constant == 2:
            return [square(x)]
        return super().simplify()


def pow(x: Any, y: Any, name: str | None = None) -> Tensor:
    return Pow.apply(x, y, name=name)


class Choosing(Binary, family=True):
    """As in TensorFlow, a NaN wins as the first operand and loses as the second."""

    kinds = SIGNED_REAL
    without_nan: np.ufunc

    def kernel(self) -> Kernel:
        keeping, dropping = self.function, self.without_nan
        first_is_clean, second_is_clean = (
            not self.dtype.is_floating or (x.constant is not None and not has_nan(x.constant))
            for x in self.inputs
        )
        if first_is_clean or second_is_clean:
            return keeping if second_is_clean else dropping
        return lambda x, y, out=None: keeping(x, dropping(x, y), out=out)


class Maximum(Choosing):
    function, without_nan = np.maximum, np.fmax

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Sequence[Tensor]:
        first = x >= y
        return only_where(first, grad), only_where(~first, grad)


class Minimum(Choosing):
    function, without_nan = np.minimum, np.fmin

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Sequence[Tensor]:
        first = x <= y
        return only_where(first, grad), only_where(~first, grad)


maximum, minimum = Maximum.public(), Minimum.public()


class Abs(Unary):
    function, kinds = np.abs, SIGNED_REAL

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad * sign(x)


def abs(x: Any, name: str | None = None) -> Tensor:
    with name_scope(name, "Abs", [x]) as scope:
        x = convert_to_tensor(x, name="x")
        if not x.dtype.is_complex:
            return Abs.apply(x, name=scope)
        from labrun.engine.ops.complex import ComplexAbs  # few programs need the module

        return ComplexAbs.apply(x, name=scope)
