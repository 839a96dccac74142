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
