import numpy as np

import labrun.tf as tf
from tests.engine.harness import Case, table

SQUARES, TALL, WIDE = [(2, 3, 3)], [(2, 4, 3)], [(3, 5)]
SYSTEM = [(2, 3, 3), (2, 3, 2)]


def diagonal(x):
    return np.einsum("...ii->...i", x)


def gram(x):
    return tf.matmul(x, x, transpose_a=True)


def squared(factors):
    """The sign of a singular vector or an eigenvector is arbitrary."""
    return [factor * factor for factor in factors]


def svd(x, full=False):
    u, s, rows = np.linalg.svd(x, full)
    return squared([s, u, rows.mT])


test_diagonals = table(
    Case("diag", tf.diag, np.diag, [(3,)]),
    Case("diag_part", tf.diag_part, lambda x: np.einsum("ijij->ij", x), [(2, 3, 2, 3)]),
    Case("matrix_diag", tf.matrix_diag, lambda x: x[..., None] * np.eye(3), [(2, 3)]),
    Case("matrix_diag_part", tf.matrix_diag_part, lambda x: diagonal(x[:, :3]), TALL),
    Case(
        "matrix_set_diag",
        tf.matrix_set_diag,
        lambda x, d: np.where(np.eye(3, 5), d[:, None], x),
        [(3, 5), (3,)],
    ),
    Case("band", lambda x: tf.matrix_band_part(x, 1, 0), lambda x: np.triu(np.tril(x), -1), TALL),
    Case("matrix_transpose", tf.matrix_transpose, lambda x: x.mT, TALL),
)

test_solving = table(
    Case("inverse", tf.matrix_inverse, np.linalg.inv, SQUARES),
    Case("adjoint", lambda x: tf.matrix_inverse(x, True), lambda x: np.linalg.inv(x).mT, SQUARES),
    Case("determinant", tf.matrix_determinant, np.linalg.det, SQUARES),
    Case("slogdet", tf.linalg.slogdet, np.linalg.slogdet, SQUARES),
    Case("solve", tf.matrix_solve, lambda a, b: np.linalg.inv(a) @ b, SYSTEM),
    Case(
        "triangular solve",
        lambda a, b: tf.matrix_triangular_solve(a, b, adjoint=True),
        lambda a, b: np.linalg.inv(np.tril(a)).mT @ b,
        SYSTEM,
    ),
    Case("least squares", tf.matrix_solve_ls, lambda a, b: np.linalg.pinv(a) @ b, [(5, 3), (5, 2)]),
)

test_factors = table(
    Case("cholesky", lambda x: tf.cholesky(gram(x)), lambda x: np.linalg.cholesky(x.mT @ x), TALL),
    Case("qr", tf.qr, np.linalg.qr, TALL),
    Case("full qr", lambda x: tf.qr(x, True), lambda x: np.linalg.qr(x, "complete"), TALL, False),
    Case(
        "eigenvectors",
        lambda x: squared(tf.self_adjoint_eig(x)),
        lambda x: squared(np.linalg.eigh(x)),
        SQUARES,
    ),
    Case("tall svd", lambda x: squared(tf.svd(x)), svd, TALL),
    Case("wide svd", lambda x: squared(tf.svd(x)), svd, WIDE),
    Case("full svd", lambda x: squared(tf.svd(x, True)), lambda x: svd(x, True), WIDE, False),
    Case("singular values", lambda x: tf.svd(x, compute_uv=False), np.linalg.svdvals, WIDE),
)


def einsum(equation, *shapes):
    build, expect = (lambda *x, f=f: f(equation, *x) for f in (tf.einsum, np.einsum))
    return Case(equation, build, expect, list(shapes))


test_products = table(
    einsum("bij,bjk->bki", (2, 3, 4), (2, 4, 5)),
    einsum("...j,jk,k", (2, 3, 4), (4, 5), (5,)),
    einsum("iij,k->ki", (3, 3, 2), (4,)),
    Case(
        "tensordot",
        lambda a, b: tf.tensordot(a, b, [[2, 0], [0, 1]]),
        lambda a, b: np.tensordot(a, b, [[2, 0], [0, 1]]),
        [(2, 3, 4), (4, 2, 5)],
    ),
    Case("cross", tf.cross, np.cross, [(2, 3), (2, 3)]),
)
