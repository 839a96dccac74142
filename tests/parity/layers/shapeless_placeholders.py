"""Losses and metrics line up a column with a vector, even where ranks show only in the run."""

import numpy as np
import tensorflow as tf

labels, guesses, weights = (tf.placeholder(tf.float32) for _ in range(3))
known = tf.placeholder(tf.float32, [None])
logits = tf.constant([[1.0, 2.0], [3.0, 0.0], [0.0, 0.5]])
rows = [
    tf.metrics.accuracy(labels, guesses)[1],
    tf.metrics.accuracy(labels, known, weights)[1],
    tf.metrics.accuracy(known, guesses)[1],
    tf.metrics.precision(labels, guesses)[1],
    tf.metrics.mean_squared_error(labels, guesses)[1],
    tf.metrics.mean(guesses, weights)[1],
    tf.losses.sparse_softmax_cross_entropy(tf.to_int32(labels), logits, weights),
]
sess = tf.Session()
values = [[1, 0, 1], [1, 1, 0], [1, 2, 4]]
for columns in np.ndindex(2, 2, 2):
    fed = [np.reshape(x, [3, 1]) if column else x for x, column in zip(values, columns)]
    sess.run(tf.local_variables_initializer())
    print(columns, *sess.run(rows, dict(zip([labels, guesses, weights, known], [*fed, [1, 0, 0]]))))


def attempt(label, tensor, feed):
    sess.run(tf.local_variables_initializer())
    try:
        print(label, sess.run(tensor, feed))
    except tf.errors.InvalidArgumentError:
        print(label, "refused")


loss = tf.losses.mean_squared_error(known, known + 1, weights)
attempt("a column of weights", loss, {known: [1, 2], weights: [[1], [2]]})
attempt("an empty batch", loss, {known: [], weights: []})
area = tf.metrics.auc(labels, guesses)[1]
for scores in ([0, 1], [0.2, 1.5], [-0.2, 0.5], [np.nan, 0.5]):
    attempt("auc", area, {labels: [0, 1], guesses: scores})
