"""tensordot and einsum, with a batch size that only the run knows."""

import numpy as np
import tensorflow as tf

sess = tf.Session()
x = tf.placeholder(tf.float32, [None, 3, 2])
w = tf.constant([[1.0, -2.0], [0.5, 3.0]])
feed = {x: np.arange(12).reshape(2, 3, 2)}
print(tf.tensordot(x, w, 1))
for y in [
    tf.tensordot(x, w, 1),
    tf.tensordot(x, w[0], axes=1),
    tf.tensordot(x, x, [[0, 2], [0, 2]]),
    tf.tensordot(x, w, (-1, 1)),
    tf.tensordot(w[0], w[1], 0),
    tf.einsum("bij,jk->bik", x, w),
    tf.einsum("bij,bkj->bik", x, x),
    tf.einsum("bij,bij->b", x, x),
    tf.einsum("...j,jk->...k", x, w),
    tf.einsum("bij->jb", x),
    tf.einsum("ij,jk,kl", w, w, w),
    tf.einsum("i,j->ij", w[0], w[1]),
    tf.einsum("ii", w),
]:
    grads = [g for g in tf.gradients(y * y, [x, w]) if g is not None]
    print(y.shape, [v.tolist() for v in sess.run([y] + grads, feed)])

# Later seeds depend on how many nodes these build.
tf.reset_default_graph()
tf.set_random_seed(1)
x, w = tf.placeholder(tf.float32, [None, 3, 2]), tf.ones([2, 2])
for build in [
    lambda: tf.tensordot(x, w, 1),
    lambda: tf.tensordot(w, w, 1),
    lambda: tf.tensordot(x, x, [[0], [0]]),
    lambda: tf.einsum("ij,jk->ik", w, w),
    lambda: tf.sequence_mask([1, 2], 3, tf.float32),
    lambda: tf.reduce_logsumexp(x, 1),
    lambda: tf.norm(w, 1),
    lambda: tf.eye(2),
]:
    print(build(), tf.Session().run(tf.random_uniform([])))
