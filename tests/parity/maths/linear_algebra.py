"""Inverses, solutions and factorisations, with their gradients."""

import numpy as np
import tensorflow as tf

sess = tf.Session()
a = tf.constant([[4.0, 1.0, 0.5], [1.0, 3.0, -1.0], [0.5, -1.0, 5.0]])
b = tf.constant([[1.0, 2.0], [0.5, -1.0], [3.0, 0.25]])
m = tf.constant([[1.0, 2.0, 3.0], [-3.0, -7.0, -1.0], [0.0, 5.0, -2.0]])


def show(y, x=None, named=True):
    print(y if named else y.shape, (sess.run(y).round(4) + 0).tolist())
    if x is not None:
        print((sess.run(tf.gradients(tf.sin(y), x)[0]).round(3) + 0).tolist())


show(tf.matrix_inverse(m), m)
show(tf.linalg.inv(m, adjoint=True))
show(tf.matrix_determinant(m / 4), m)
show(tf.linalg.slogdet(m)[1])
show(tf.linalg.logdet(a), a)
show(tf.matrix_solve(m, b), m)
show(tf.linalg.solve(m, b, adjoint=True), m)
show(tf.matrix_triangular_solve(m, b, lower=False), m)
show(tf.cholesky(a), a)
show(tf.cholesky_solve(tf.cholesky(a), b), b)
show(tf.matrix_solve_ls(b, m, 0.1), b, named=False)
show(tf.linalg.lstsq(tf.transpose(b), b[:2], fast=False), named=False)
show(tf.linalg.pinv(b), named=False)
show(tf.linalg.matrix_rank(tf.matmul(b, b, transpose_b=True)), named=False)
for factor in tf.qr(b):
    show(factor, b)
show(tf.linalg.qr(b, full_matrices=True).q)
values, vectors = tf.self_adjoint_eig(a)
show(values, a)
show(vectors * vectors, a)  # a vector's sign is arbitrary
show(tf.self_adjoint_eigvals(m))
s, u, v = tf.svd(b)
print(s, u, v, tf.linalg.svd(b, full_matrices=True)[1])
show(tf.svd(b, compute_uv=False), b)
show(tf.matmul(u, v, transpose_b=True), b)

show(tf.diag([1.0, 2.0]))
show(tf.diag_part(m), m)
show(tf.matrix_diag(b[:2]))
show(tf.linalg.diag_part(b), b)
show(tf.matrix_set_diag(b, [7.0, 8.0]), b)
show(tf.matrix_band_part(m, 1, 0), m)
show(tf.matrix_transpose([b, b]))
show(tf.linalg.adjoint(b))
show(tf.trace(m))
show(tf.eye(2))
show(tf.eye(2, 3, [1], tf.int32))
show(tf.cross(m, a), m)
show(tf.linalg.matvec(m, [1.0, 2.0, 3.0]))
for order in ("euclidean", 1, 2, np.inf):
    for axis in (None, 1, (0, 1)):
        show(tf.norm(m, order, axis), named=False)
show(tf.norm(m, 3, 0, keep_dims=True), m, named=False)
show(tf.linalg.normalize(m, axis=1)[0])

for broken in (tf.matrix_inverse(tf.ones([2, 2])), tf.cholesky(-a)):
    try:
        sess.run(broken)
    except tf.errors.InvalidArgumentError:
        print("InvalidArgumentError")
