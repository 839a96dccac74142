"""Where NaN is passed over, and where a zero gradient hides an infinite slope."""

import numpy as np
import tensorflow as tf

sess = tf.Session()
nan, inf = np.nan, np.inf
x = tf.placeholder_with_default([[nan, 1.0, 2.0], [3.0, nan, -1.0], [nan, nan, nan]], [3, 3])
for function in (tf.reduce_max, tf.reduce_min, tf.argmax, tf.argmin):
    print(sess.run([function(x, 0), function(x, 1), function(x[:, :1], 1)]))
for function in (tf.maximum, tf.minimum):
    print(sess.run([function(x[0], 1.5), function(1.5, x[0]), function(x[0], x[1])]))
print(sess.run([tf.sign(x[1]), tf.lgamma([-inf, inf, nan]), tf.gradients(tf.reduce_max(x, 1), x)]))

w = tf.placeholder_with_default([[2.0, inf, 3.0], [0.0, 5.0, 0.0], [nan, 2.0, 2.0]], [3, 3])
print(sess.run(tf.gradients(tf.reduce_prod(w, 1), w)))

z = tf.placeholder_with_default([0.0, 4.0], [2])
for function in (tf.sqrt, tf.rsqrt, tf.reciprocal, tf.log):
    print(sess.run(tf.gradients(function(z)[1], z)))
