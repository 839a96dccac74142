"""Spreads, counts, histograms and segments."""

import tensorflow as tf

sess = tf.Session()
x = tf.constant([[1.0, 2.0, 0.0], [4.0, -1.0, 0.0], [4.0, 5.0, 600.0], [2.0, 0.5, -3.0]])


def show(y):
    print(y.shape, y.dtype.name, sess.run(y).tolist())
    if y.dtype.is_floating:
        print(sess.run(tf.gradients(y, x)[0] + 0.0).tolist())


show(tf.reduce_logsumexp(x, 1))
show(tf.reduce_logsumexp(x, keep_dims=True))
show(tf.math.reduce_variance(x, 0))
show(tf.math.reduce_std(x, 1, keepdims=True))
print(sess.run(tf.math.reduce_euclidean_norm(x, 1)))
show(tf.count_nonzero(x, 0))
show(tf.histogram_fixed_width(x, [0.0, 5.0], 5))
show(tf.histogram_fixed_width_bins(x, [0.0, 5.0], 5))
print(
    sess.run(
        [
            tf.bincount([1, 1, 4]),
            tf.bincount([1, 1, 4], [0.5, 1.0, 2.0]),
            tf.bincount([1, 4], maxlength=3),
        ]
    )
)
print(sess.run([tf.bincount([2], minlength=5), tf.confusion_matrix([1, 2, 2], [0, 2, 2])]))
print(sess.run(tf.math.confusion_matrix([1, 0], [1, 1], 3, tf.float32, weights=[0.5, 2.0])))
for name in "sum mean max min".split():
    show(getattr(tf, "segment_" + name)(x, [0, 2, 2, 2]))
print(sess.run([tf.segment_prod(x, [0, 0, 2, 2]), tf.segment_mean([-3, -4, 5], [0, 0, 1])]))
for name in "mean sqrt_n max min prod".split():
    show(getattr(tf, "unsorted_segment_" + name)(x, tf.constant([2, 0, 0, 2]), 3))
try:
    sess.run(tf.segment_sum(x, [1, 0, 1, 1]))
except tf.errors.InvalidArgumentError:
    print("InvalidArgumentError")
