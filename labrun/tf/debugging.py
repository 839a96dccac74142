"""tf.debugging"""

from labrun.engine.ops.checks import assert_that as Assert
from labrun.engine.ops.checks import check_numerics
from labrun.engine.ops.logic import is_finite, is_inf, is_nan
from labrun.tf import _namespace
from labrun.tf._maths.assertions import (
    assert_equal,
    assert_greater,
    assert_greater_equal,
    assert_integer,
    assert_less,
    assert_less_equal,
    assert_near,
    assert_negative,
    assert_non_negative,
    assert_non_positive,
    assert_none_equal,
    assert_positive,
    assert_rank,
    assert_rank_at_least,
    assert_rank_in,
    assert_type,
    is_numeric_tensor,
)
from labrun.tf._maths.assertions import verify_tensor_all_finite as assert_all_finite
from labrun.tf._maths.numbers import is_non_decreasing, is_strictly_increasing

__getattr__, __dir__ = _namespace.public(__name__)
