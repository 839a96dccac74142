"""A seeded DropoutWrapper drops the same units; variational masks last for a whole run."""

import numpy as np
import tensorflow as tf

rnn = tf.nn.rnn_cell


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


def lstms():
    return rnn.MultiRNNCell([rnn.BasicLSTMCell(3), rnn.GRUCell(3)])


variational = {"variational_recurrent": True, "dtype": tf.float32, "input_size": 2}
for options in [{}, variational, {"dropout_state_filter_visitor": lambda state: True}]:
    with tf.Graph().as_default(), tf.Session() as sess:
        x = tf.constant(np.random.RandomState(2).randn(1, 3, 2), tf.float32)
        cell = rnn.DropoutWrapper(lstms(), 0.9, 0.6, 0.7, seed=4, **options)
        with tf.variable_scope("net", initializer=tf.random_normal_initializer(seed=1)):
            outputs, state = tf.nn.dynamic_rnn(cell, x, dtype=tf.float32, parallel_iterations=1)
        sess.run(tf.global_variables_initializer())
        for value in sess.run([outputs, state[0].c, state[0].h, tf.gradients(outputs, x)[0]]):
            print(value.ravel())
attempt("no dtype", lambda: rnn.DropoutWrapper(lstms(), variational_recurrent=True))
attempt("no size", lambda: rnn.DropoutWrapper(lstms(), 0.5, 1, 1, True, dtype=tf.float32))
