"""A layer keeps its variables from call to call. Functions share them by scope."""

import tensorflow as tf


def names(variables):
    return [v.op.name for v in variables]


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


class Gate(tf.layers.Layer):
    def build(self, shape):
        self.gain = self.add_variable("gain", [shape[-1]], initializer=tf.ones_initializer())
        self.count = self.add_weight("count", [], trainable=False)

    def call(self, x):
        return x * self.gain


x = tf.ones([2, 3])
dense = tf.layers.Dense(2, kernel_regularizer=tf.nn.l2_loss)
print(dense(x).name, dense(x).name, dense.name, dense.scope_name, dense.dtype)
print(names(dense.variables), dense.count_params(), len(tf.losses.get_regularization_losses()))
gates = [Gate(), Gate()]
print([gate(x).name for gate in gates], names(gates[1].trainable_weights))
print(names(gates[1].non_trainable_variables), gates[1].built)
for reuse in (False, True, tf.AUTO_REUSE):
    with tf.variable_scope("critic", reuse=reuse):
        print(tf.layers.dense(tf.layers.dense(x, 2, kernel_regularizer=tf.nn.l2_loss), 1).name)
print(names(tf.trainable_variables("critic")), len(tf.losses.get_regularization_losses()))
with tf.name_scope("tower"):
    print(tf.layers.dense(x, 1, name="head").name, tf.layers.dense(x, 1, trainable=False).name)
print(tf.layers.dense(x, 1, name="head", reuse=True).name, names(tf.trainable_variables())[-2:])
with tf.variable_scope("ones", initializer=tf.ones_initializer()):
    summed = tf.layers.dense(x, 1)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run(summed))
attempt("same name", lambda: tf.layers.dense(x, 1, name="head"))
attempt("vector", lambda: tf.layers.dense(tf.ones([3]), 1))
attempt("open width", lambda: tf.layers.dense(tf.placeholder(tf.float32, [2, None]), 1))
attempt("flat images", lambda: tf.layers.conv2d(x, 1, 3))
attempt("padding", lambda: tf.layers.conv2d(tf.ones([1, 4, 4, 1]), 1, 3, padding="full"))
attempt("small letters", lambda: tf.nn.max_pool(tf.ones([1, 4, 4, 1]), 2, 2, "same"))
