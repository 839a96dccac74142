"""The bits of integers."""

from __future__ import annotations

import numpy as np

from labrun.engine.opdef import INTEGER, Kernel
from labrun.engine.ops.elementwise import Binary, Unary


class OnBits(Binary, family=True):
    kinds = INTEGER
    differentiable = False


class BitwiseAnd(OnBits):
    function = np.bitwise_and


class BitwiseOr(OnBits):
    function = np.bitwise_or


class BitwiseXor(OnBits):
    function = np.bitwise_xor


class Shift(OnBits, family=True):
    """TensorFlow holds the distance within the width of the dtype."""

    def kernel(self) -> Kernel:
        shift, most = self.function, 8 * self.dtype.size - 1
        return lambda x, y, out=None: shift(x, np.clip(y, 0, most), out=out)


class LeftShift(Shift):
    function = np.left_shift


class RightShift(Shift):
    function = np.right_shift


class Invert(Unary):
    function, kinds, differentiable = np.invert, INTEGER, False


bitwise_and, bitwise_or, bitwise_xor = BitwiseAnd.public(), BitwiseOr.public(), BitwiseXor.public()
left_shift, right_shift, invert = LeftShift.public(), RightShift.public(), Invert.public()
