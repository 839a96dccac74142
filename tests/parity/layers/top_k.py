"""Ties go to the lower index in top_k, and count as a hit in in_top_k."""

import numpy as np
import tensorflow as tf

scores = tf.constant([[1.0, 3.0, 3.0, 2.0], [0.0, np.nan, 1.0, 2.0], [5.0, 4.0, 3.0, 2.0]])
with tf.Session() as sess:
    print(sess.run(tf.nn.top_k([[1, 3, 3, 2], [7, 7, 7, -1]], 3)))
    print(*sess.run(tf.nn.top_k(np.arange(40.0) % 13, 4)))
    print(sess.run(tf.nn.top_k(scores[0]).indices))
    print(sess.run(tf.nn.in_top_k(scores, [2, 3, 1], 1)))
    print(sess.run(tf.nn.in_top_k(scores, [3, 0, 1], 2)))
    print(sess.run(tf.nn.in_top_k(scores, [4, 0, 9], 4)))
