"""Mathematics and array functions beyond the core."""

from labrun.engine.ops.callback import numpy_function, py_func
from labrun.engine.ops.checks import assert_that as Assert
from labrun.engine.ops.checks import check_numerics, ensure_shape
from labrun.engine.ops.complex import angle, complex, conj, fft, fft2d, ifft, ifft2d, imag, real
from labrun.engine.ops.diagonal import (
    diag,
    diag_part,
    matrix_band_part,
    matrix_diag,
    matrix_diag_part,
    matrix_set_diag,
    matrix_transpose,
)
from labrun.engine.ops.edit_distance import edit_distance
from labrun.engine.ops.factoring import cholesky, qr, self_adjoint_eig, self_adjoint_eigvals, svd
from labrun.engine.ops.ordering import (
    argsort,
    searchsorted,
    setdiff1d,
    sort,
    unique,
    unique_with_counts,
)
from labrun.engine.ops.partition import dynamic_partition, dynamic_stitch
from labrun.engine.ops.printing import print_through as Print
from labrun.engine.ops.printing import print_values as print
from labrun.engine.ops.reduce import cumprod
from labrun.engine.ops.sampling import multinomial, random_gamma, random_poisson, random_shuffle
from labrun.engine.ops.scatter import (
    count_up_to,
    scatter_div,
    scatter_max,
    scatter_min,
    scatter_mul,
    scatter_nd_add,
    scatter_nd_sub,
    scatter_nd_update,
    tensor_scatter_nd_add,
    tensor_scatter_nd_sub,
    tensor_scatter_nd_update,
)
from labrun.engine.ops.scatter import tensor_scatter_nd_add as tensor_scatter_add
from labrun.engine.ops.scatter import tensor_scatter_nd_sub as tensor_scatter_sub
from labrun.engine.ops.scatter import tensor_scatter_nd_update as tensor_scatter_update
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
from labrun.engine.ops.solving import (
    matrix_determinant,
    matrix_inverse,
    matrix_solve,
    matrix_triangular_solve,
)
from labrun.engine.ops.sparse import SparseTensor, SparseTensorValue, sparse_placeholder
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
from labrun.tf._maths.arrays import (
    batch_gather,
    broadcast_dynamic_shape,
    broadcast_static_shape,
    depth_to_space,
    identity_n,
    meshgrid,
    parallel_stack,
    repeat,
    roll,
    sequence_mask,
    shape_n,
    space_to_depth,
)
from labrun.tf._maths.assertions import (
    add_check_numerics_ops,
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
    get_static_value,
    is_numeric_tensor,
    is_tensor,
    verify_tensor_all_finite,
)
from labrun.tf._maths.crops import random_crop
from labrun.tf._maths.derivatives import hessians
from labrun.tf._maths.matrices import cholesky_solve, eye, matrix_solve_ls, norm, trace
from labrun.tf._maths.numbers import (
    accumulate_n,
    clip_by_average_norm,
    is_non_decreasing,
    is_strictly_increasing,
    lbeta,
    log_sigmoid,
    saturate_cast,
    scalar_mul,
    to_complex64,
)
from labrun.tf._maths.patches import extract_image_patches
from labrun.tf._maths.products import cross, einsum, tensordot
from labrun.tf._maths.sparse import (
    sparse_reduce_sum,
    sparse_reorder,
    sparse_retain,
    sparse_tensor_dense_matmul,
    sparse_tensor_to_dense,
    sparse_to_dense,
    sparse_to_indicator,
    sparse_transpose,
)
from labrun.tf._maths.statistics import (
    bincount,
    confusion_matrix,
    count_nonzero,
    histogram_fixed_width,
    histogram_fixed_width_bins,
    reduce_logsumexp,
)
