import numpy as np
import pytest

import labrun.tf as tf
from labrun.engine.ops.lstm import LSTMGates
from labrun.engine.ops.sequences import ZeroPastEnd, hold_rows
from tests.engine.harness import Case, table

LENGTHS, FINISHED = np.int32([3, 0, 2]), np.array([False, True, False])


def gates(z, c):
    i, j, f, o = np.split(z, 4, 1)
    c = c / (1 + np.exp(-f - 0.7)) + np.tanh(j) / (1 + np.exp(-i))
    return [c, np.tanh(c) / (1 + np.exp(-o))]


def fused(z, c):
    return LSTMGates.apply_all(z, c, forget_bias=0.7)[:2]


def reversed_rows(x, lengths):
    return np.array([[*row[:n][::-1], *row[n:]] for row, n in zip(x, lengths, strict=True)])


def masked(x, lengths, steps):
    result = np.zeros((steps, *x.shape[1:]))
    for row, n in enumerate(np.minimum(lengths, min(steps, len(x)))):
        result[:n, row] = x[:n, row]
    return result


test_ops = table(
    Case("LSTM gates", fused, gates, [(3, 8), (3, 2)]),
    Case("LSTM gates, h alone", lambda *a: fused(*a)[1], lambda *a: gates(*a)[1], [(1, 4), (1, 1)]),
    Case("saturated LSTM gates", fused, gates, [np.full((1, 4), -60.0), (1, 1)]),
    Case("reverse", lambda x, n: tf.reverse_sequence(x, n, 1), reversed_rows, [(3, 4, 2), LENGTHS]),
    Case(
        "reverse, batch last",
        lambda x, n: tf.reverse_sequence(x, n, 0, 2),
        lambda x, n: reversed_rows(x.transpose(2, 0, 1), n).transpose(1, 2, 0),
        [(4, 2, 3), LENGTHS],
    ),
    Case("hold", hold_rows, lambda f, a, b: np.where(f[:, None], b, a), [FINISHED, (3, 2), (3, 2)]),
    Case("hold none", hold_rows, lambda f, a, b: a, [np.zeros(3, bool), (3, 2), (3, 2)]),
    Case("hold at zero", hold_rows, lambda f, a: a * ~f, [FINISHED, (3,)]),
    *[
        Case(
            f"zero past the end of {steps} steps",
            lambda x, n, steps=steps: ZeroPastEnd.apply(x, n, steps),
            lambda x, n, steps=steps: masked(x, n, steps),
            [(3, 3, 2), LENGTHS + 1],
        )
        for steps in (2, 5)
    ],
)


@pytest.mark.parametrize("lengths", [[3, 1], [-1, 1], [1]])
def test_reversing_refuses_lengths_that_do_not_fit(lengths):
    with tf.Graph().as_default(), tf.Session() as session:
        fed = tf.placeholder(tf.int32)
        with pytest.raises(tf.errors.InvalidArgumentError, match="length"):
            session.run(tf.reverse_sequence(tf.eye(2), fed, 1), {fed: lengths})
