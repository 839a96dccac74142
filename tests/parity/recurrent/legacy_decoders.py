"""legacy_seq2seq's decoders and losses work on lists of steps."""

import numpy as np
import tensorflow as tf

legacy, rnn = tf.contrib.legacy_seq2seq, tf.contrib.rnn


def fill(sess):
    """Give each variable values that depend on its shape alone, and print its name."""
    for variable in tf.trainable_variables():
        print(" ", variable.name, variable.shape)
        shape = variable.shape.as_list()
        variable.load(np.random.RandomState(sum(shape)).uniform(-1, 1, shape), sess)


def stack():
    inner = rnn.DropoutWrapper(rnn.BasicLSTMCell(2), 1.0)
    return rnn.OutputProjectionWrapper(rnn.MultiRNNCell([inner]), 2)


steps = [tf.constant(x, tf.float32) for x in np.random.RandomState(4).randn(3, 2, 2)]
basic, _ = legacy.basic_rnn_seq2seq(steps, steps[:2], stack())
tied, _ = legacy.tied_rnn_seq2seq(steps, steps[:2], rnn.BasicRNNCell(2))
fed_back, _ = legacy.rnn_decoder(steps, steps[0], rnn.GRUCell(2), lambda last, i: last * i)
targets, weights = [tf.constant([0, 1])] * 2, [tf.constant([1.0, 0.5]), tf.constant([1.0, 0.0])]
with tf.Session() as sess:
    fill(sess)
    for outputs in [basic, tied, fed_back]:
        print(np.ravel(sess.run(outputs)))
    for options in [{}, {"average_across_timesteps": False, "average_across_batch": False}]:
        print(sess.run(legacy.sequence_loss(basic, targets, weights, **options)))
    own = lambda labels, logits: tf.square(logits[:, 0] - tf.to_float(labels))  # noqa: E731
    print(sess.run(legacy.sequence_loss_by_example(basic, targets, weights, True, own)))
    batch = [tf.stack(each, 1) for each in (basic, targets, weights)]
    for sums in [(True, True), (True, False), (False, True)]:
        print(sess.run(tf.contrib.seq2seq.sequence_loss(*batch, False, False, *sums)))
