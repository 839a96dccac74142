"""tf.math"""

from labrun.engine.ops.activations import sigmoid, softplus, softsign, tanh
from labrun.engine.ops.arithmetic import (
    abs,
    add,
    add_n,
    divide,
    floordiv,
    floormod,
    maximum,
    minimum,
    multiply,
    negative,
    pow,
    square,
    squared_difference,
    subtract,
    truediv,
)
from labrun.engine.ops.arithmetic import div_no_nan as divide_no_nan
from labrun.engine.ops.arithmetic import floormod as mod
from labrun.engine.ops.complex import angle, conj, imag, real
from labrun.engine.ops.functions import (
    ceil,
    cos,
    exp,
    floor,
    log,
    log1p,
    multiply_no_nan,
    reciprocal,
    round,
    rsqrt,
    sign,
    sin,
    sqrt,
)
from labrun.engine.ops.gather import unsorted_segment_sum
from labrun.engine.ops.layout import invert_permutation
from labrun.engine.ops.logic import (
    equal,
    greater,
    greater_equal,
    is_finite,
    is_inf,
    is_nan,
    less,
    less_equal,
    logical_and,
    logical_not,
    logical_or,
    logical_xor,
    not_equal,
)
from labrun.engine.ops.ranking import in_top_k, top_k
from labrun.engine.ops.reduce import (
    argmax,
    argmin,
    cumprod,
    cumsum,
    reduce_all,
    reduce_any,
    reduce_max,
    reduce_mean,
    reduce_min,
    reduce_prod,
    reduce_sum,
)
from labrun.engine.ops.segments import (
    segment_max,
    segment_mean,
    segment_min,
    segment_prod,
    segment_sum,
    unsorted_segment_max,
    unsorted_segment_mean,
    unsorted_segment_min,
    unsorted_segment_prod,
    unsorted_segment_sqrt_n,
)
from labrun.engine.ops.special import digamma, erf, erfc, lgamma
from labrun.engine.ops.trigonometry import (
    acos,
    acosh,
    asin,
    asinh,
    atan,
    atan2,
    atanh,
    cosh,
    expm1,
    rint,
    sinh,
    tan,
)
from labrun.tf import _namespace
from labrun.tf._maths.numbers import (
    accumulate_n,
    is_non_decreasing,
    is_strictly_increasing,
    lbeta,
    log_sigmoid,
    polyval,
    reciprocal_no_nan,
    scalar_mul,
    xdivy,
    xlogy,
)
from labrun.tf._maths.statistics import (
    bincount,
    confusion_matrix,
    count_nonzero,
    reduce_euclidean_norm,
    reduce_logsumexp,
    reduce_std,
    reduce_variance,
)
from labrun.tf.nn._composed import zero_fraction
from labrun.tf.nn._normalization import l2_normalize
from labrun.tf.nn._softmax import log_softmax, softmax

__getattr__, __dir__ = _namespace.public(__name__)
