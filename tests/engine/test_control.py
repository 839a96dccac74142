import numpy as np

import labrun.tf as tf
from labrun.engine.control.cond import cond
from labrun.engine.control.loop import loop
from tests.engine.harness import Case, table


def recurrence(xs, h, w, reverse=False):
    def step(state, rows):
        after = tf.tanh(tf.matmul(state[0], w) + rows[0])
        return [after], [after * 2]

    final, stacked = loop(step, [h], [xs], reverse=reverse)
    return final + stacked


def unrolled(xs, h, w):
    rows = [(h := np.tanh(h @ w + x)) * 2 for x in xs]
    return [h, np.array(rows).reshape(len(xs), *h.shape)]


def power(x, n):
    start = [tf.constant(0), tf.ones_like(x)]
    return loop(lambda s, _: ([s[0] + 1, s[1] * x], []), start, test=lambda s: s[0] < n)[0][1]


def nested(xs, n):
    return loop(lambda _, rows: ([], [power(rows[0], n)]), [], [xs])[1]


def choose(flag, x, y):
    return cond(flag, lambda: [tf.sin(x) * x], lambda: [x * tf.exp(y)])[0]


def choose_in_loop(xs, y):
    return loop(lambda _, rows: ([], [choose(rows[0] > 0, rows[0], y)]), [], [xs])[1]


def chosen(flag, x, y):
    return np.where(flag, np.sin(x) * x, x * np.exp(y))


RNN, THREE = [(4, 2, 3), (2, 3), (3, 3)], np.int32(3)

test_control_flow = table(
    Case("recurrence", recurrence, unrolled, RNN),
    Case(
        "reversed",
        lambda *a: recurrence(*a, True)[1],
        lambda xs, *a: unrolled(xs[::-1], *a)[1][::-1],
        RNN,
    ),
    Case("while", power, np.power, [(2,), THREE]),
    Case("loop in a loop", nested, np.power, [(3, 2), THREE]),
    Case(
        "second derivative",
        lambda x, n: tf.gradients(power(x, n), x),
        lambda x, n: 3 * x**2,
        [(2,), THREE],
    ),
    Case("then", choose, chosen, [True, (2,), (2,)]),
    Case("else", choose, chosen, [False, (2,), (2,)]),
    Case(
        "known choice",
        lambda x, y: choose(tf.constant(False), x, y),
        lambda *a: chosen(False, *a),
        [(2,), (2,)],
    ),
    Case("branch in a loop", choose_in_loop, lambda xs, y: chosen(xs > 0, xs, y), [(5,), ()]),
)


def test_a_loop_of_no_steps_passes_its_state_and_gradient_through():
    with tf.Graph().as_default(), tf.Session() as session:
        inputs = [tf.ones(shape) for shape in [(0, 2, 3), (2, 3), (3, 3)]]
        final, stacked = recurrence(*inputs)
        assert session.run(stacked).shape == (0, 2, 3)
        xs, h, w = session.run(tf.gradients(final, inputs))
    assert (xs.shape, h.tolist(), w.tolist()) == ((0, 2, 3), [[1] * 3] * 2, [[0] * 3] * 3)
