"""A subclass of RNNCell may override __call__, or give call, with or without build."""

import numpy as np
import tensorflow as tf


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


def fill(sess):
    """Give each variable values that depend on its shape alone, and print its name."""
    for variable in tf.trainable_variables():
        print(" ", variable.name, variable.shape)
        shape = variable.shape.as_list()
        variable.load(np.random.RandomState(sum(shape)).uniform(-1, 1, shape), sess)


class Old(tf.contrib.rnn.RNNCell):
    def __init__(self, units):
        self.units = units

    state_size = output_size = property(lambda self: self.units)

    def __call__(self, inputs, state, scope=None):
        with tf.variable_scope(scope or type(self).__name__):
            w = tf.get_variable("w", [inputs.get_shape()[1] + self.units, self.units])
            h = tf.tanh(tf.matmul(tf.concat([inputs, state], 1), w))
        return h, h


class Called(tf.nn.rnn_cell.RNNCell):
    state_size, output_size = (2, tf.TensorShape([1, 2])), 2

    def call(self, inputs, state):
        h = tf.layers.dense(tf.concat([inputs, state[0]], 1), 2, tf.tanh) + tf.get_variable("b", 2)
        return h, (h, state[1] + h[:, None])


class Built(tf.contrib.rnn.LayerRNNCell):
    state_size = output_size = 2

    def build(self, input_shape):
        self.w = self.add_variable("w", [input_shape[-1].value, 2])
        self.built = True

    def call(self, inputs, state):
        h = tf.matmul(inputs, self.w) - state / 2
        return h, h


rnn = tf.nn.rnn_cell
for make in [lambda: Old(2), Called, Built, lambda: rnn.MultiRNNCell([Old(2), Called(), Built()])]:
    with tf.Graph().as_default(), tf.Session() as sess:
        x = tf.constant(np.random.RandomState(0).randn(2, 3, 2), tf.float32)
        cell = make()
        looped, _ = tf.nn.dynamic_rnn(cell, x, [3, 1], dtype=tf.float32)
        steps = tf.unstack(x, axis=1)
        unrolled, _ = tf.nn.static_rnn(make(), steps, None, tf.float32, [3, 1], "static")
        attempt("again", lambda: tf.nn.dynamic_rnn(cell, x, dtype=tf.float32)[0].shape)
        fill(sess)
        print(sess.run(looped).ravel(), sess.run(unrolled[1]).ravel())
        print(sess.run(tf.gradients([looped] + unrolled, x)[0]).ravel())
        if isinstance(cell, (Called, Built)):
            print([v.name for v in cell.trainable_variables])

state = tf.zeros([1, 2])
for kind in [rnn.GRUCell, lambda units: rnn.MultiRNNCell([rnn.BasicRNNCell(units)])]:
    for _ in range(2):
        cell = kind(2)
        attempt("a new cell", lambda: cell(state, cell.zero_state(1, tf.float32))[0].shape)
with tf.variable_scope("by_hand"):
    cell = rnn.BasicLSTMCell(2)
    both = cell.zero_state(1, tf.float32)
    for step in range(2):
        if step:
            tf.get_variable_scope().reuse_variables()
        _, both = cell(state, both)
    rnn.BasicLSTMCell(2, reuse=True)(state, both)
rnn.GRUCell(2)(state, state, scope="named")
print(*[v.name for v in tf.global_variables()], sep="\n")
attempt("a class for a cell", lambda: tf.nn.dynamic_rnn("lstm", state[None], dtype=tf.float32))
