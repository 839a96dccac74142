"""Trigonometric, special and other element-wise functions, with their gradients."""

import numpy as np
import tensorflow as tf

sess = tf.Session()
x = tf.constant([-2.5, -0.75, 0.0, 0.3, 1.0, 2.0, 6.5])
for name in "tan asin acos atan sinh cosh asinh acosh atanh expm1 rint log_sigmoid".split():
    y = getattr(tf, name)(x)
    print(y, sess.run([y] + [g for g in tf.gradients(y, x) if g is not None]))
for dtype in (tf.float32, tf.float64):
    z = tf.constant([-2.5, -0.75, 1e-3, 0.3, 1.0, 2.0, 3.5, 40.0], dtype)
    for function in (tf.erf, tf.erfc, tf.lgamma, tf.digamma):
        print(function(z), sess.run(function(z)).tolist())
        print(sess.run(tf.gradients(function(z), z)[0])[2:].tolist())
print(sess.run([tf.lgamma([0.0, -1.0]), tf.erf([np.inf, -np.inf, np.nan]), tf.erfc(0.0)]))
print(sess.run([tf.atan2(x, -1.0), tf.lbeta([[1.0, 2.5], [3.0, 4.0]])]))
print(sess.run([tf.math.xlogy(x, x * x), tf.math.xdivy(x, x), tf.math.reciprocal_no_nan(x)]))
print(sess.run([tf.math.multiply_no_nan(1 / x, x), tf.math.divide_no_nan(1.0, x)]))
print(sess.run([tf.math.polyval([2.0, 0.0, 1.0], x), tf.scalar_mul(2, x), tf.accumulate_n([x, x])]))
print(sess.run([tf.is_non_decreasing([1, 1, 2]), tf.is_strictly_increasing([1, 1, 2])]))
print(sess.run([tf.saturate_cast(x * 100, tf.uint8), tf.dtypes.saturate_cast([-300, 5], tf.int8)]))
print(sess.run([tf.cumprod([2, 3, 4]), tf.cumprod([2, 3, 4], exclusive=True, reverse=True)]))

c = tf.complex([3.0, -1.0], [4.0, 0.5])
print(c, tf.real(c), tf.abs(c), tf.to_complex64(x))
print(sess.run([c * c, tf.real(c), tf.imag(c), tf.conj(c), tf.angle(c), tf.abs(c), tf.imag(x)]))
print(sess.run([tf.fft(c), tf.ifft(c), tf.fft2d([c, 3 * c]), tf.ifft2d([c, 3 * c])]))

v = tf.constant([1.0, -2.0, 0.5])
print(
    sess.run(
        [tf.hessians(tf.reduce_prod(v) * tf.reduce_sum(v), v), tf.clip_by_average_norm(v, 0.5)]
    )
)
for name in "bitwise_and bitwise_or bitwise_xor left_shift right_shift".split():
    print(sess.run(getattr(tf.bitwise, name)([12, -7], 2)))
print(sess.run(tf.bitwise.invert([12, -7])))

a, b = x > 0, tf.math.is_inf(1 / x)
print(sess.run([getattr(tf.math, "logical_" + name)(a, b) for name in ("and", "or", "xor")]))
print(sess.run([tf.math.logical_not(a), tf.math.not_equal(a, b), tf.math.log1p(x)]))
print(sess.run(tf.math.invert_permutation([2, 0, 1])), tf.random.get_seed(3))
print([getattr(tf.dtypes, name) for name in "complex64 complex128 uint16 uint32 uint64".split()])
print(tf.dtypes.resource, tf.dtypes.variant, isinstance(x.dtype, tf.dtypes.DType))
