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
from labrun.engine.ops.functions import (
    ceil,
    cos,
    exp,
    floor,
    log,
    log1p,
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
from labrun.engine.ops.reduce import (
    argmax,
    argmin,
    cumsum,
    reduce_all,
    reduce_any,
    reduce_max,
    reduce_mean,
    reduce_min,
    reduce_prod,
    reduce_sum,
)
from labrun.tf import _namespace
from labrun.tf._maths.statistics import (
    bincount,
    confusion_matrix,
    count_nonzero,
    reduce_euclidean_norm,
    reduce_logsumexp,
    reduce_std,
    reduce_variance,
)

__getattr__, __dir__ = _namespace.public(__name__)
