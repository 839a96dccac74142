"""Initializers by name, causal padding, layers built by hand, and scopes that are kept."""

import tensorflow as tf

tf.set_random_seed(1)
sess = tf.Session()
x = tf.constant([[1.0, 2.0, 3.0], [0.0, -1.0, 5.0]])


def show(label, tensor):
    sess.run(tf.global_variables_initializer())
    print(label, sess.run(tensor))


for name in ("random_normal", "normal", "truncated_normal", "random_uniform", "uniform"):
    show(name, tf.layers.dense(x, 2, kernel_initializer=name))
show("causal", tf.layers.conv1d(x[..., None], 1, 2, padding="causal")[..., 0])
ones = tf.ones_initializer()
dilated = tf.layers.Conv1D(1, 2, padding="causal", dilation_rate=2, kernel_initializer=ones)
show("causal, dilated", dilated(x[..., None])[..., 0])

cells = tf.nn.rnn_cell
for layer, inputs in [
    (tf.layers.Dense(2), x),
    (tf.layers.Conv1D(1, 2), x[..., None]),
    (tf.layers.BatchNormalization(), x),
    (cells.BasicRNNCell(2), x),
    (cells.GRUCell(2), x),
    (cells.LSTMCell(2), x),
]:
    layer.build(inputs.shape)
    layer(inputs, *[layer.zero_state(2, tf.float32)] if hasattr(layer, "zero_state") else [])
    print([v.name for v in layer.variables])

kept = tf.variable_scope("kept", reuse=tf.AUTO_REUSE)
for _ in range(2):
    with kept:
        print(tf.get_variable("w", [1]).name)


def doubled(getter, name, shape, dtype, initializer, **others):
    return 2 * getter(name, shape, dtype, initializer)


show("getter", tf.get_variable("v", [2], initializer=ones, custom_getter=doubled))
