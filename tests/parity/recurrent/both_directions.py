"""The static and the stacked bidirectional RNNs, with and without lengths."""

import numpy as np
import tensorflow as tf

rnn = tf.contrib.rnn


def fill(sess):
    """Give each variable values that depend on its shape alone, and print its name."""
    for variable in tf.trainable_variables():
        print(" ", variable.name, variable.shape)
        shape = variable.shape.as_list()
        variable.load(np.random.RandomState(sum(shape)).uniform(-1, 1, shape), sess)


def cells():
    return [rnn.BasicLSTMCell(2), rnn.BasicRNNCell(1)]


def static(x, **options):
    return tf.nn.static_bidirectional_rnn(*cells(), tf.unstack(x, axis=1), **options)


def stacked(x, **options):
    return rnn.stack_bidirectional_rnn(cells(), cells(), tf.unstack(x, axis=1), **options)


def looped(x, **options):
    x = rnn.transpose_batch_time(x)
    return rnn.stack_bidirectional_dynamic_rnn(cells(), cells(), x, time_major=True, **options)


print(rnn.static_bidirectional_rnn is tf.nn.static_bidirectional_rnn)
for build, lengths in [(static, None), (static, [2, 1]), (stacked, [3, 2]), (looped, [2, 1])]:
    with tf.Graph().as_default(), tf.Session() as sess:
        x = tf.constant(np.random.RandomState(3).randn(2, 3, 1), tf.float32)
        outputs, forward, backward = build(x, dtype=tf.float32, sequence_length=lengths)
        print(type(outputs).__name__, type(forward).__name__, outputs[0].shape)
        fill(sess)
        print(np.ravel(sess.run(outputs)), sess.run(backward[-1]).ravel())
        print(sess.run(tf.gradients(outputs, x)[0]).ravel())
