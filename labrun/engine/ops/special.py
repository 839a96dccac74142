"""The error function and the gamma function's family, which numpy lacks."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from labrun.engine.graph import Tensor
from labrun.engine.opdef import FLOAT, Kernel
from labrun.engine.ops.elementwise import Unary
from labrun.engine.ops.functions import exp
from labrun.engine.values import Array

_BERNOULLI = (1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6)  # B2, B4, ...
_SHIFT = 8  # from here on, Stirling's series with those terms is exact to rounding
_ERFC_ENDS = 26.5  # beyond it, erfc is below the smallest normal float64


def _horner(coefficients: Sequence[float], x: Array) -> Array:
    total = np.full_like(x, coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        total *= x
        total += coefficient
    return total


@functools.cache
def _fitted(function: Callable[[float], float], low: float, high: float, degree: int) -> Kernel:
    """A polynomial through the function's values at the Chebyshev points of [low, high]."""
    from numpy.polynomial import chebyshev

    middle, radius = (low + high) / 2, (high - low) / 2
    series = chebyshev.chebinterpolate(
        np.vectorize(lambda t: function(middle + radius * t)), degree
    )
    powers = chebyshev.cheb2poly(series).tolist()
    return lambda x: _horner(powers, (x - middle) / radius)


def _erf_over_x(square: float) -> float:
    return math.erf(math.sqrt(square)) / math.sqrt(square)


def _erfc_exponent(t: float) -> float:
    """The smooth f in erfc(x) = t exp(f(t) - x^2), where t = 2 / (2 + x)."""
    x = 2 / t - 2
    return math.log(math.erfc(x) / t) + x * x


def _erfc(x: Array) -> Array:
    exponent = _fitted(_erfc_exponent, 2 / (2 + _ERFC_ENDS), 1, 24 if x.itemsize == 8 else 10)
    t = 2 / (2 + np.abs(x))
    tail = t * np.exp(exponent(t) - x * x)
    return np.where(x == 0, 1, np.where(x < 0, 2 - tail, tail))


def _erf(x: Array) -> Array:
    result: Array = x * _fitted(_erf_over_x, 0, 4, 16 if x.itemsize == 8 else 9)(x * x)
    far = np.flatnonzero(np.abs(x) > 2)
    result[far] = 1 - _erfc(x[far])
    return result


def _reflected(x: Array) -> tuple[Array, Array, Array]:
    """In float64: x or 1 - x, whichever is positive; where it is the latter; and x's angle."""
    x = x.astype(np.float64)
    below = np.flatnonzero(x <= 0)
    angle = math.pi * (x[below] - np.rint(x[below]))
    x[below] = 1 - x[below]
    return x, below, angle


def _lgamma(x: Array) -> Array:
    z, below, angle = _reflected(x)
    small = z < _SHIFT
    rising = np.where(small, math.prod(z + n for n in range(_SHIFT)), 1)
    z += small * _SHIFT
    terms = [b / (2 * n * (2 * n - 1)) for n, b in enumerate(_BERNOULLI, 1)]
    result = (z - 0.5) * (np.log(z) - 1) + _horner(terms, 1 / (z * z)) / z - np.log(rising)
    result += (math.log(2 * math.pi) - 1) / 2
    result[below] = np.log(math.pi / np.abs(np.sin(angle))) - result[below]
    return np.select([(x == 1) | (x == 2), np.isinf(x)], [0, np.inf], result)


def _digamma(x: Array) -> Array:
    z, below, angle = _reflected(x)
    far, terms = z + _SHIFT, [0, *(b / (2 * n) for n, b in enumerate(_BERNOULLI, 1))]
    result: Array = np.log(far) - 0.5 / far - _horner(terms, 1 / (far * far))
    result -= sum(1 / (z + n) for n in range(_SHIFT))
    is_pole = (angle == 0) | np.isinf(x[below])
    result[below] = np.where(is_pole, np.inf, result[below] - math.pi / np.tan(angle))
    return result


def _trigamma(x: Array) -> Array:
    z, below, angle = _reflected(x)
    far = z + _SHIFT
    result: Array = (_horner([1, *_BERNOULLI], 1 / (far * far)) + 0.5 / far) / far
    result += sum(1 / (z + n) ** 2 for n in range(_SHIFT))
    result[below] = (math.pi / np.sin(angle)) ** 2 - result[below]
    return result


class Special(Unary, family=True):
    """`function` takes a vector of float32 or float64, and may answer in either."""

    kinds = FLOAT
    accepts_out, overwrites = False, ()

    def kernel(self) -> Kernel:
        function, dtype = self.function, self.dtype.numpy
        working = np.promote_types(dtype, np.float32)

        def values(x: Any) -> Any:
            flat = np.ravel(x).astype(working, copy=False)
            return function(flat).astype(dtype, copy=False).reshape(x.shape)

        return values


class Erf(Special):
    function = staticmethod(_erf)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad * (2 / math.sqrt(math.pi)) * exp(-(x * x))


class Erfc(Erf):
    function = staticmethod(_erfc)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return super().backward(-grad, x, y)


class Lgamma(Special):
    function = staticmethod(_lgamma)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad * digamma(x)


class Digamma(Special):
    function = staticmethod(_digamma)

    def backward(self, grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return grad * Trigamma.apply(x)


class Trigamma(Special):
    function = staticmethod(_trigamma)


erf, erfc, lgamma, digamma = Erf.public(), Erfc.public(), Lgamma.public(), Digamma.public()
