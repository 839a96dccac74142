"""tf.linalg"""

from labrun.engine.ops.diagonal import diag as tensor_diag
from labrun.engine.ops.diagonal import diag_part as tensor_diag_part
from labrun.engine.ops.diagonal import matrix_band_part as band_part
from labrun.engine.ops.diagonal import matrix_diag as diag
from labrun.engine.ops.diagonal import matrix_diag_part as diag_part
from labrun.engine.ops.diagonal import matrix_set_diag as set_diag
from labrun.engine.ops.diagonal import matrix_transpose
from labrun.engine.ops.diagonal import matrix_transpose as transpose
from labrun.engine.ops.factoring import cholesky, qr, svd
from labrun.engine.ops.factoring import self_adjoint_eig as eigh
from labrun.engine.ops.factoring import self_adjoint_eigvals as eigvalsh
from labrun.engine.ops.matmul import matmul
from labrun.engine.ops.solving import matrix_determinant as det
from labrun.engine.ops.solving import matrix_inverse as inv
from labrun.engine.ops.solving import matrix_solve as solve
from labrun.engine.ops.solving import matrix_triangular_solve as triangular_solve
from labrun.engine.ops.solving import slogdet
from labrun.tf import _namespace
from labrun.tf._core.clipping import global_norm
from labrun.tf._maths.matrices import (
    adjoint,
    cholesky_solve,
    eye,
    logdet,
    matrix_rank,
    norm,
    normalize,
    pinv,
    trace,
)
from labrun.tf._maths.matrices import matrix_solve_ls as lstsq
from labrun.tf._maths.products import cross, einsum, matvec, tensordot
from labrun.tf.nn._normalization import l2_normalize

__getattr__, __dir__ = _namespace.public(__name__)
