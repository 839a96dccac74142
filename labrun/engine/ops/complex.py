"""Complex numbers and Fourier transforms. None of these has a gradient."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import FLOAT, Kernel, Spec, convert_to_tensor
from labrun.engine.ops.create import zeros_like
from labrun.engine.ops.elementwise import Elementwise


class Complex(Elementwise):
    signature = "real, imag"
    kinds = FLOAT
    accepts_out = False

    def infer(self) -> Sequence[Spec]:
        ((dtype, dims),) = super().infer()
        return [(dtypes.complex128 if dtype is dtypes.float64 else dtypes.complex64, dims)]

    def kernel(self) -> Kernel:
        dtype = self.output.dtype.numpy

        def joined(real: Any, imag: Any) -> Any:
            result = np.empty(np.broadcast(real, imag).shape, dtype)
            result.real, result.imag = real, imag
            return result

        return joined


def complex(real: Any, imag: Any, name: str | None = None) -> Tensor:
    parts = convert_to_tensor(real, name="real"), convert_to_tensor(imag, name="imag")
    return Complex.apply(*parts, name=name)


class OfComplex(Elementwise, family=True):
    signature = "input"
    kinds = "c"
    accepts_out = False


class Part(OfComplex, family=True):
    fresh = False

    def infer(self) -> Sequence[Spec]:
        return [(self.dtype.real_dtype, self.inputs[0].dims)]


class Real(Part):
    function = staticmethod(np.real)


class Imag(Part):
    function = staticmethod(np.imag)


class Angle(Part):
    function = staticmethod(np.angle)


class ComplexAbs(Part):
    function = np.abs


class Conj(OfComplex):
    function = np.conjugate


def _also_of_reals(
    kind: type[OfComplex], of_real: Callable[[Tensor], Tensor]
) -> Callable[..., Tensor]:
    def function(input: Any, name: str | None = None) -> Tensor:
        with name_scope(name, kind.type, [input]) as scope:
            x = convert_to_tensor(input, name="input")
            return kind.apply(x, name=scope) if x.dtype.is_complex else of_real(x)

    return function


real = _also_of_reals(Real, lambda x: x)
imag, angle = _also_of_reals(Imag, zeros_like), _also_of_reals(Angle, zeros_like)


def conj(x: Any, name: str | None = None) -> Tensor:
    return _also_of_reals(Conj, lambda x: x)(x, name)


class FFT(OfComplex):
    transform = "fft"

    def kernel(self) -> Kernel:
        return getattr(np.fft, self.transform)  # type: ignore[no-any-return]

    @classmethod
    def public(cls) -> Any:
        def function(input: Any, name: str | None = None) -> Tensor:
            with name_scope(name, cls.type, [input]) as scope:
                x = convert_to_tensor(input, name="input", preferred_dtype=dtypes.complex64)
                return cls.apply(x, name=scope)

        return function


class IFFT(FFT):
    transform = "ifft"


class FFT2D(FFT):
    transform = "fft2"


class IFFT2D(FFT):
    transform = "ifft2"


fft, ifft, fft2d, ifft2d = FFT.public(), IFFT.public(), FFT2D.public(), IFFT2D.public()
