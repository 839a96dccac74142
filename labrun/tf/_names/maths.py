"""Mathematics and array functions beyond the core."""

from labrun.engine.ops.callback import numpy_function, py_func
from labrun.engine.ops.checks import assert_that as Assert
from labrun.engine.ops.checks import check_numerics, ensure_shape
from labrun.engine.ops.diagonal import (
    diag,
    diag_part,
    matrix_band_part,
    matrix_diag,
    matrix_diag_part,
    matrix_set_diag,
    matrix_transpose,
)
from labrun.engine.ops.factoring import cholesky, qr, self_adjoint_eig, self_adjoint_eigvals, svd
from labrun.engine.ops.printing import print_through as Print
from labrun.engine.ops.printing import print_values as print
from labrun.engine.ops.solving import (
    matrix_determinant,
    matrix_inverse,
    matrix_solve,
    matrix_triangular_solve,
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
from labrun.tf._maths.arrays import together as tuple
from labrun.tf._maths.matrices import cholesky_solve, eye, matrix_solve_ls, norm, trace
from labrun.tf._maths.products import cross, einsum, tensordot
from labrun.tf._maths.statistics import (
    bincount,
    confusion_matrix,
    count_nonzero,
    histogram_fixed_width,
    histogram_fixed_width_bins,
    reduce_logsumexp,
)
