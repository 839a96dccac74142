"""The bits of integers."""

from __future__ import annotations

import numpy as np

from labrun.engine.opdef import INTEGER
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


class LeftShift(OnBits):
    function = np.left_shift


class RightShift(OnBits):
    function = np.right_shift


class Invert(Unary):
    function, kinds, differentiable = np.invert, INTEGER, False


bitwise_and, bitwise_or, bitwise_xor = BitwiseAnd.public(), BitwiseOr.public(), BitwiseXor.public()
left_shift, right_shift, invert = LeftShift.public(), RightShift.public(), Invert.public()
