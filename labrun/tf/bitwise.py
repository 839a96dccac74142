"""tf.bitwise"""

from labrun.engine.ops.bitwise import (
    bitwise_and,
    bitwise_or,
    bitwise_xor,
    invert,
    left_shift,
    right_shift,
)
from labrun.tf import _namespace

__getattr__, __dir__ = _namespace.public(__name__)
