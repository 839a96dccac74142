"""tf.dtypes"""

from labrun.engine.dtypes import (
    DType,
    as_dtype,
    complex64,
    complex128,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    resource,
    string,
    uint8,
    uint16,
    uint32,
    uint64,
    variant,
)
from labrun.engine.dtypes import bool_ as bool
from labrun.engine.dtypes import float16 as half
from labrun.engine.dtypes import float64 as double
from labrun.engine.ops.cast import cast
from labrun.engine.ops.complex import complex
from labrun.tf import _namespace
from labrun.tf._maths.numbers import saturate_cast

__getattr__, __dir__ = _namespace.public(__name__)
