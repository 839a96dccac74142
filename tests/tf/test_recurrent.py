import numpy as np
import pytest

import labrun.tf as tf
from tests.engine.harness import Case, table

rnn = tf.nn.rnn_cell


class RunningSum(rnn.RNNCell):
    state_size = output_size = 2

    def call(self, inputs, state):
        return inputs * state, inputs + state


def summed(x, lengths):
    live = (np.arange(x.shape[1]) < lengths[:, None])[..., None]
    return [x * (np.cumsum(x, 1) - x) * live, (x * live).sum(1)]


def looped(x, lengths):
    return tf.nn.dynamic_rnn(RunningSum(), x, lengths, dtype=x.dtype)


test_lengths = table(
    *[
        Case(f"lengths {lengths}", looped, summed, [(3, 4, 2), np.int64(lengths)])
        for lengths in ([4, 1, 0], [2, 1, 2], [0, 0, 0], [9, 4, 4])
    ]
)


@pytest.fixture
def session():
    with tf.Graph().as_default(), tf.Session() as session:
        yield session


def test_the_fused_gates_agree_with_the_composed_ones(session):
    tf.set_random_seed(1)
    x = tf.random_normal([3, 4, 2])
    results = []
    with tf.variable_scope("net", reuse=tf.AUTO_REUSE):
        for activation in (tf.tanh, lambda x: tf.tanh(x)):
            outputs, state = tf.nn.dynamic_rnn(
                rnn.LSTMCell(5, activation=activation), x, dtype="float32"
            )
            results.append(
                [outputs, *tf.gradients([outputs, state.c], [x, *tf.trainable_variables()])]
            )
    assert [op.type for op in session.graph.get_operations()].count("LSTMGates") == 1
    session.run(tf.global_variables_initializer())
    for fused, composed in zip(*session.run(results), strict=True):
        np.testing.assert_allclose(fused, composed, atol=1e-5)


def test_an_encoder_and_decoder_share_a_fed_keep_prob_but_no_weights(session):
    keep, steps = tf.placeholder(tf.float32), [tf.ones([1, 2])]
    cell = rnn.DropoutWrapper(rnn.BasicRNNCell(2), keep)
    outputs, _ = tf.contrib.legacy_seq2seq.basic_rnn_seq2seq(steps, steps, cell)
    session.run(tf.global_variables_initializer())
    assert len(tf.trainable_variables()) == 4
    assert session.run(outputs[0], {keep: 0.5}).shape == (1, 2)


def start(shape, cell=None, **options):
    cell = cell or rnn.BasicLSTMCell(2)
    return tf.nn.dynamic_rnn(cell, tf.placeholder(tf.float32, shape), **options)


@pytest.mark.parametrize(
    ("mistake", "kind", "words"),
    [
        (lambda: start([2, 3, 1]), ValueError, "dtype=tf.float32"),
        (lambda: start([2, 3], dtype=tf.float32), ValueError, "expand_dims"),
        (lambda: start([2, 3, None], dtype=tf.float32), ValueError, "features must be known"),
        (lambda: start([2, 3, 1], [rnn.GRUCell(2)]), TypeError, "MultiRNNCell"),
        (lambda: start([2, 3, 1], rnn.GRUCell), TypeError, "Make a cell first"),
        (lambda: start([2, 3, 1], initial_state=tf.zeros([2, 2])), TypeError, r"pair \(c, h\)"),
        (
            lambda: start([2, 3, 1], rnn.MultiRNNCell([rnn.LSTMCell(2)] * 2), dtype=tf.float32),
            ValueError,
            "a new cell for each layer",
        ),
        (lambda: start([2, 3, 1], dtype=tf.float32, sequence_length=3), ValueError, "rank 1"),
        (lambda: tf.nn.static_rnn(rnn.GRUCell(2), tf.ones([2, 3, 1])), TypeError, "tf.unstack"),
        (lambda: rnn.LSTMCell(2, num_unit_shards=2), ValueError, "shards"),
        (lambda: rnn.GRUCell(2).zero_state(None, tf.float32), ValueError, r"tf.shape\(x\)\[0\]"),
    ],
)
def test_a_mistake_is_explained(session, mistake, kind, words):
    with pytest.raises(kind, match=words):
        mistake()
