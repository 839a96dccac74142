"""A decoder trains on the true inputs, and then feeds on its own choices until the end token."""

import numpy as np
import tensorflow as tf

seq2seq = tf.contrib.seq2seq


def fill(sess):
    """Give each variable values that depend on its shape alone, and print its name."""
    for variable in tf.trainable_variables():
        print(" ", variable.name, variable.shape)
        shape = variable.shape.as_list()
        variable.load(np.random.RandomState(sum(shape)).uniform(-1, 1, shape), sess)


ids = tf.placeholder(tf.int32, [None, None])
lengths = tf.placeholder(tf.int32, [None])
table = tf.get_variable("table", [4, 3])
cell, readout = tf.nn.rnn_cell.LSTMCell(3), tf.layers.Dense(4)
start = cell.zero_state(tf.shape(ids)[0], tf.float32)


def decode(helper, **options):
    return seq2seq.dynamic_decode(seq2seq.BasicDecoder(cell, helper, start, readout), **options)


def teacher():
    return seq2seq.TrainingHelper(tf.gather(table, ids), lengths)


taught, state, steps = decode(teacher(), impute_finished=True)
free, _, _ = decode(teacher(), output_time_major=True)
greedy = seq2seq.GreedyEmbeddingHelper(table, ids[:, 0], 3)
said, _, said_lengths = decode(greedy, maximum_iterations=5)
mask = tf.sequence_mask(lengths, dtype=tf.float32)
loss = seq2seq.sequence_loss(taught.rnn_output, ids[:, 1:], mask)
train = tf.train.GradientDescentOptimizer(1.0).minimize(loss)
print(isinstance(taught, seq2seq.BasicDecoderOutput), taught.rnn_output.shape, said.sample_id.shape)
with tf.Session() as sess:
    fill(sess)
    feed = {ids: [[0, 1, 2, 3], [2, 3, 0, 0]], lengths: [3, 1]}
    for value in sess.run([taught.rnn_output, state.h, steps, free.sample_id], feed):
        print(value.ravel())
    for _ in range(3):
        print(sess.run(loss, feed), *sess.run([said.sample_id, said_lengths], feed))
        for _ in range(15):
            sess.run(train, feed)
