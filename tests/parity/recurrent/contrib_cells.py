"""tf.contrib.rnn's cells and wrappers: their variables, first values, outputs and gradients."""

import numpy as np
import tensorflow as tf

rnn = tf.contrib.rnn


def fill(sess):
    """Give each variable values that depend on its shape alone, and print its name."""
    for variable in tf.trainable_variables():
        print(" ", variable.name, variable.shape)
        shape = variable.shape.as_list()
        variable.load(np.random.RandomState(sum(shape)).uniform(-1, 1, shape), sess)


def flat_stack():
    cells = [rnn.BasicLSTMCell(2, state_is_tuple=False), rnn.GRUCell(2, activation="relu")]
    return rnn.MultiRNNCell(cells, state_is_tuple=False)


for make in [
    lambda: rnn.LSTMBlockCell(2, forget_bias=0.5),
    lambda: rnn.LSTMBlockCell(2, use_peephole=True),
    lambda: rnn.GRUBlockCell(2),
    lambda: rnn.GRUBlockCellV2(2),
    lambda: rnn.LayerNormBasicLSTMCell(4, norm_gain=2.0, norm_shift=0.5),
    lambda: rnn.LayerNormBasicLSTMCell(2, layer_norm=False),
    lambda: rnn.LSTMCell(3, True, 0.5, num_proj=2, proj_clip=0.2, state_is_tuple=False),
    lambda: rnn.BasicLSTMCell(2, activation=tf.nn.relu),
    lambda: rnn.OutputProjectionWrapper(rnn.BasicRNNCell(3), output_size=1),
    lambda: rnn.InputProjectionWrapper(rnn.BasicRNNCell(2), 3, activation=tf.nn.relu),
    lambda: rnn.ResidualWrapper(rnn.DeviceWrapper(rnn.GRUCell(2), "/cpu:0")),
    lambda: rnn.OutputProjectionWrapper(rnn.EmbeddingWrapper(rnn.BasicRNNCell(2), 5, 3), 2),
    flat_stack,
]:
    with tf.Graph().as_default(), tf.Session() as sess:
        cell = make()
        x = tf.constant(np.random.RandomState(1).randn(1, 3, 2), tf.float32)
        if isinstance(getattr(cell, "_cell", None), rnn.EmbeddingWrapper):
            x = tf.constant([[[1], [4], [1]]])
        outputs, _ = tf.nn.dynamic_rnn(cell, x, dtype=tf.float32)
        print(type(cell).__name__, cell.state_size, outputs.shape)
        sess.run(tf.global_variables_initializer())
        print([v[0] for v in sess.run(tf.trainable_variables()) if v.ndim == 1 and not v.std()])
        fill(sess)
        print(sess.run(outputs).ravel())
        print(sess.run(tf.global_norm(tf.gradients(outputs, tf.trainable_variables()))))
