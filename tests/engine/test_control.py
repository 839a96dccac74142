import numpy as np
import pytest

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


def growing(x, w, n):
    """The state gains a row at each step."""

    def step(state, _):
        return [state[0] + 1, tf.concat([tf.tanh(tf.matmul(state[1], w)), x], 0)], []

    start, dims = [tf.constant(0), x], [(), (None, x.dims[1])]
    return loop(step, start, test=lambda s: s[0] < n, state_dims=dims)[0][1]


def grown(x, w, n):
    return np.vstack([np.tanh(grown(x, w, n - 1) @ w), x]) if n else x


def looked_up(table, ids):
    def step(state, rows):
        return [state[0] * tf.gather(table, rows[0]) + tf.gather(table, 0)], []

    return loop(step, [table[1]], [ids])[0]


def loop_in_branch(flag, x, n):
    return cond(flag, lambda: [power(x, n)], lambda: [tf.reduce_sum(x) * x])


def wide_or_narrow(flag, x):
    """The tensors that the gradient needs differ in shape and dtype from all that is captured."""

    def wide():
        square = tf.cast(x[:, None] * x, tf.float64)
        return [tf.cast(tf.reduce_sum(tf.where(square > 0, square, square**2), 0), x.dtype)]

    return cond(flag, wide, lambda: [tf.exp(x)])


def decided_in_loop(xs):
    return loop(lambda _, rows: ([], wide_or_narrow(tf.less(2, 1), rows[0])), [], [xs])[1]


def branch_in_branch(a, b, x, y):
    return cond(a, lambda: [choose(b, x, y) * y], lambda: [y])


def swapped(xs, a, b):
    """Parameters, captured tensors and constants are handed on as they are."""
    one = tf.ones([], a.dtype)
    final, stacked = loop(lambda s, r: ([s[1], s[0], r[0], b], [s[0], a, one]), [a, b, a, a], [xs])
    return final + stacked


def lookup_in_inner_loop(table, ids):
    return loop(lambda _, rows: ([], looked_up(table, rows[0])), [], [ids])[1]


def folded(table, ids):
    return folded(table, ids[:-1]) * table[ids[-1]] + table[0] if len(ids) else table[1]


IDS = np.int32([2, 0, 2])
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
    Case("changing shapes", growing, grown, [(1, 2), (2, 2), THREE], static=False),
    Case("lookups", looked_up, folded, [(3, 2), IDS]),
    Case("no lookups", looked_up, folded, [(3, 2), IDS[:0]]),
    Case(
        "lookups in an inner loop",
        lookup_in_inner_loop,
        lambda table, ids: np.array([folded(table, row) for row in ids]),
        [(3, 2), np.array([IDS, IDS - IDS])],
    ),
    Case("loop in a branch", loop_in_branch, lambda _, x, n: x**n, [True, (2,), THREE]),
    Case("loop not taken", loop_in_branch, lambda _, x, n: x.sum() * x, [False, (2,), THREE]),
    Case("unlike branches", wide_or_narrow, lambda _, x: np.exp(x), [False, (3,)]),
    Case("unlike, known", lambda x: wide_or_narrow(tf.constant(False), x), np.exp, [(3,)]),
    Case("unlike, known in a loop", decided_in_loop, np.exp, [(2, 3)]),
    *[
        Case(
            f"branch in a branch, {a} {b}",
            branch_in_branch,
            lambda a, b, x, y: chosen(b, x, y) * y if a else y,
            [a, b, (2,), (2,)],
        )
        for a, b in [(True, True), (True, False), (False, True)]
    ],
    Case(
        "second derivative of a branch",
        lambda flag, x, y: tf.gradients(choose(flag, x, y), x),
        lambda _, x, y: np.sin(x) + x * np.cos(x),
        [True, (2,), (2,)],
    ),
    Case(
        "values handed on",
        swapped,
        lambda xs, a, b: [b, a, xs[2], b, np.array([a, b, a]), np.array([a] * 3), np.ones(3)],
        [(3, 2), (2,), (2,)],
    ),
)


@pytest.fixture(params=[True, False], ids=["rewritten", "as built"])
def session(request):
    with tf.Graph().as_default(), tf.Session() as session:
        session.rewrite = request.param
        yield session


def repeat(times, body, *start):
    return tf.while_loop(lambda i, *_: i < times, lambda i, *s: [i + 1, *body(*s)], [0, *start])


def test_a_loop_of_no_steps_passes_its_state_and_gradient_through(session):
    inputs = [tf.ones(shape) for shape in [(0, 2, 3), (2, 3), (3, 3)]]
    final, stacked = recurrence(*inputs)
    assert session.run(stacked).shape == (0, 2, 3)
    xs, h, w = session.run(tf.gradients(final, inputs))
    assert (xs.shape, h.tolist(), w.tolist()) == ((0, 2, 3), [[1] * 3] * 2, [[0] * 3] * 3)


def test_each_step_reads_what_the_last_one_assigned(session):
    v = tf.Variable([1.0, 2.0])
    doubled = tf.map_fn(lambda _: v.assign_add(v), tf.zeros(3))
    session.run(v.initializer)
    assert session.run(doubled).tolist() == [[2, 4], [4, 8], [8, 16]]
    assert session.run(v).tolist() == [8, 16]


def test_a_variable_may_start_a_loop_that_changes_it(session):
    v = tf.Variable([1.0, 2.0])
    total = repeat(2, lambda total: [v.assign_add([10.0, 10.0]) + total], v)[1]
    session.run(v.initializer)
    assert session.run(total).tolist() == [33, 36]


def test_a_variable_may_choose_a_branch_that_changes_it(session):
    flag = tf.Variable(True)
    flip = tf.cond(flag, lambda: flag.assign(False), lambda: flag.assign(True))
    session.run(flag.initializer)
    assert [session.run(flip) for _ in range(3)] == [False, True, False]


def test_a_condition_sees_the_bodys_updates(session):
    v = tf.Variable(0)

    def body(i):
        with tf.control_dependencies([v.assign_add(2)]):
            return i + 1

    steps = tf.while_loop(lambda _: v < 7, body, [0])
    session.run(v.initializer)
    assert (session.run(steps), session.run(v)) == (4, 8)


def test_updates_reach_through_branches_and_inner_loops(session):
    v = tf.Variable(0)

    def inner(n):
        return [tf.cond(tf.equal(n % 2, 0), lambda: v.assign_add(1) * 0 + n + 1, lambda: n + 1)]

    count = repeat(2, lambda n: repeat(3, inner, n)[1:], 0)[1]
    with tf.control_dependencies([count]):
        after = v + 0
    before = v + 0
    session.run(v.initializer)
    assert session.run([after, before, count]) == [3, 0, 6]


def test_what_a_body_waits_for_outside_runs_once_and_first(session):
    v = tf.Variable(0)
    bump = v.assign_add(5)

    def body(total):
        with tf.control_dependencies([bump]):
            return [total + v]

    total = repeat(3, body, 0)[1]
    session.run(v.initializer)
    assert (session.run(total), session.run(v)) == (15, 5)


def test_a_branch_may_train(session):
    v, flag = tf.Variable(1.0), tf.placeholder(tf.bool, [])
    optimizer = tf.train.MomentumOptimizer(0.25, 0.0)
    step = tf.cond(flag, lambda: optimizer.minimize(v * v), tf.no_op)
    session.run(tf.global_variables_initializer())
    for value, expected in [(False, 1), (True, 0.5), (True, 0.25)]:
        session.run(step.op, {flag: value})
        assert session.run(v) == expected


def test_a_loops_gradient_uses_the_weights_from_before_the_update(session):
    w = tf.Variable([2.0, 3.0])
    loss = power(w, 3)
    step = tf.train.GradientDescentOptimizer(1.0).minimize(loss)
    session.run(w.initializer)
    assert session.run([loss, step])[0].tolist() == [8, 27]
    assert session.run(w).tolist() == [-10, -24]


def test_the_backward_loop_uses_the_numbers_that_each_step_drew(session):
    xs = tf.ones([4, 3])
    noisy = tf.map_fn(lambda x: x * tf.random_uniform([3]), xs)
    drawn, grad = session.run([noisy, tf.gradients(noisy, xs)[0]])
    assert len(np.unique(drawn, axis=0)) == 4
    np.testing.assert_array_equal(drawn, grad)


def test_the_branch_not_taken_may_be_impossible(session):
    x = tf.placeholder(tf.float32, [None])
    pair = tf.cond(tf.size(x) > 1, lambda: tf.reshape(x, [2]) * x[1], lambda: tf.tile(x, [2]))
    results = session.run([pair, tf.gradients(pair, x)[0]], {x: [3]})
    assert [value.tolist() for value in results] == [[3, 3], [2]]
    with pytest.raises(tf.errors.InvalidArgumentError, match="Cannot reshape 3 values"):
        session.run(pair, {x: [1, 2, 3]})


def test_a_tensor_of_a_body_cannot_be_fetched(session):
    inside = []
    tf.map_fn(lambda x: inside.append(x + 1) or x, tf.zeros(2))
    with pytest.raises(ValueError, match="inside a loop or a branch"):
        session.run(inside)


def test_a_loop_walks_strings(session):
    words = tf.constant(["a", "bc"])
    assert session.run(tf.map_fn(lambda word: word, words)).tolist() == [b"a", b"bc"]
    assert session.run(tf.foldr(lambda text, word: text + word, words)) == b"bca"


def test_sequences_of_unlike_lengths_are_refused(session):
    a, b = tf.placeholder(tf.float32), tf.placeholder(tf.float32)
    with pytest.raises(tf.errors.InvalidArgumentError, match="Expected 2 steps"):
        session.run(tf.map_fn(sum, (a, b), tf.float32), {a: [1, 2], b: [1, 2, 3]})


def test_tensor_arrays_made_from_one_do_not_see_each_others_items(session):
    x = tf.placeholder(tf.float32, [])
    start = tf.TensorArray(tf.float32, 3, element_shape=[]).write(0, x)
    stacks = [a.stack() for a in (start.write(1, 2 * x), start.write(1, 3 * x).write(2, x), start)]
    found, slope = session.run([stacks, tf.gradients(stacks, x)[0]], {x: 1})
    assert np.array_equal(found, [[1, 2, 0], [1, 3, 1], [1, 0, 0]]) and slope == 9
