"""With only a graph seed, the cells' weights, their dropout and the next layer are TensorFlow's."""

import numpy as np
import tensorflow as tf

rnn = tf.nn.rnn_cell


def stack(keep):
    cells = [rnn.BasicLSTMCell(3), rnn.GRUCell(3), rnn.LSTMCell(3)]
    return rnn.MultiRNNCell([rnn.DropoutWrapper(cell, output_keep_prob=keep) for cell in cells])


def looped(cell, x, **options):
    return tf.nn.dynamic_rnn(cell, x, dtype=tf.float32, parallel_iterations=1, **options)[0]


def started(x, keep):
    cell = rnn.BasicLSTMCell(3)
    return looped(cell, x, initial_state=cell.zero_state(2, tf.float32))


def unrolled(x, keep):
    return tf.nn.static_rnn(stack(keep), tf.unstack(x, 2, 1), dtype=tf.float32)[0][-1]


for build in [
    started,
    unrolled,
    lambda x, keep: looped(stack(keep), x),
    lambda x, keep: looped(stack(0.8), x, sequence_length=[2, 1]),
    lambda x, keep: looped(rnn.BasicRNNCell(3), x, time_major=True),
    lambda x, keep: looped(rnn.GRUCell(3), x, sequence_length=tf.constant([1, 2])),
]:
    for shape in [[2, 2, 1], [None, 2, 1], [2, None, 1]]:
        with tf.Graph().as_default(), tf.Session() as sess:
            tf.set_random_seed(777)
            x, keep = tf.placeholder(tf.float32, shape), tf.placeholder(tf.float32)
            result = tf.matmul(tf.reshape(build(x, keep), [-1, 3]), tf.get_variable("w", [3, 1]))
            sess.run(tf.global_variables_initializer())
            print(100 * sess.run(result, {x: np.ones([2, 2, 1]), keep: 0.8}).ravel())
