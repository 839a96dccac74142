"""What a plan must preserve: the order of reads and updates, and who owns each array."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import labrun.tf as tf
from labrun.engine import memory


@pytest.fixture(params=[True, False], ids=["rewritten", "plain"])
def run(session, request):
    session.rewrite = request.param

    def initialise_and_run(*args):
        session.run(tf.global_variables_initializer())
        return session.run(*args)

    return initialise_and_run


def test_two_variables_swap_their_values(run):
    a, b = tf.Variable([1, 2]), tf.Variable([3, 4])
    assert np.array(run([a.assign(b), b.assign(a)])).tolist() == [[3, 4], [1, 2]]


def test_a_gradient_that_is_another_variable_is_read_before_any_update(run):
    a, b = tf.Variable([1.0, 2.0]), tf.Variable([3.0, 4.0])
    train = tf.train.GradientDescentOptimizer(1.0).minimize(tf.reduce_sum(a * b))
    assert np.array(run([a, b, train])[:2]).tolist() == [[-2, -2], [2, 2]]


def test_a_view_of_a_variable_is_from_before_the_update(run):
    w = tf.Variable([[1.0, 2.0]])
    view, after = run([tf.transpose(w)[1:], w.assign_add([[10.0, 10.0]])])
    assert (view.tolist(), after.tolist()) == ([[2]], [[11, 12]])


def test_an_update_waits_for_a_reader_that_follows_another_update(run):
    w, count = tf.Variable(1.0), tf.Variable(0.0)
    assert run([w.assign(100.0), w + count.assign_add(1.0)]) == [100, 2]


def test_a_control_dependency_orders_a_read_after_the_update(run):
    w = tf.Variable(1.0)
    before = w * 2
    with tf.control_dependencies([w.assign(5.0)]):
        after = w * 2
    assert run([before, after]) == [2, 10]


def test_an_initial_value_may_read_another_variable(run):
    first = tf.Variable(tf.random_normal([3]))
    values = run([first, tf.Variable(tf.Variable(first * 2) + 1)])
    np.testing.assert_allclose(values[1], values[0] * 2 + 1)


def test_a_variable_may_change_its_shape_when_asked_to(run, session):
    w = tf.Variable([1.0])
    total = tf.reduce_mean(w)
    assert run(total) == 1
    session.run(tf.assign(w, [2.0, 4.0], validate_shape=False))
    assert session.run(total) == 3


@pytest.mark.parametrize("size", [4, memory.POOLED_FROM])
def test_results_belong_to_the_caller(run, session, size):
    x, w, c = tf.placeholder(tf.float32), tf.Variable(tf.ones([size])), tf.ones([size])
    fetches, fed = [tf.identity(x), w, c, x + 1, tf.reshape(x + 1, [-1, 1])], np.ones(size, "f")
    first = run(fetches, {x: fed})
    for result in first:
        result += 7
    again = session.run(fetches, {x: fed})
    assert [result.mean() for result in first] == [8, 8, 8, 9, 9]
    assert [result.mean() for result in again] == [1, 1, 1, 2, 2]


def test_feeds_of_many_shapes_give_right_results_from_few_plans(session):
    x = tf.placeholder(tf.float32, [None, None])
    (grad,) = tf.gradients(tf.reduce_mean(tf.square(x - tf.reduce_mean(x, 0))), x)
    for rows in range(1, 40):
        value = np.random.default_rng(rows).normal(size=(rows, 3))
        expected = 2 * (value - value.mean(0)) / value.size
        np.testing.assert_allclose(session.run(grad, {x: value}), expected, atol=1e-6)
    assert [len(call._plans) for call in set(session._calls.values())] == [5]


def test_a_chain_of_100_000_ops_builds_differentiates_and_runs(session):
    x = y = tf.placeholder(tf.float64, [])
    for _ in range(50_000):
        y = tf.negative(y + x)
    assert session.run([y, *tf.gradients(y, x)], {x: 3}) == [3, 1]


def test_one_session_runs_from_several_threads(session):
    x, count = tf.placeholder(tf.float32, [None, 200]), tf.Variable(0)
    fetches = [tf.nn.relu(tf.matmul(x + 1, tf.eye(200))) * 2, count.assign_add(1).op]
    session.run(count.initializer)

    def work(n):
        return np.unique(session.run(fetches, {x: np.full((200 + n % 7, 200), n)})[0]).tolist()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(400))) == [[2 * n + 2] for n in range(400)]
    assert session.run(count) == 400


def test_a_long_decay_never_reaches_the_slow_subnormal_floats(session):
    w, slope = tf.Variable(tf.ones([4])), tf.placeholder(tf.float32, [])
    optimizer = tf.train.AdamOptimizer()
    train = optimizer.minimize(w * slope)
    session.run(tf.global_variables_initializer())
    for step in range(1200):
        session.run(train, {slope: step == 0})
    assert not session.run(optimizer.get_slot(w, "m")).any()


def test_a_batch_is_drawn_once_and_planned_for_by_its_shape(session):
    batch = tf.data.Dataset.range(5).batch(2).make_one_shot_iterator().get_next()
    fetches = [batch, tf.size(batch), tf.reduce_sum(batch)]
    results = [session.run(fetches) for _ in range(3)]
    assert [(a.tolist(), n, s) for a, n, s in results] == [
        ([0, 1], 2, 1),
        ([2, 3], 2, 5),
        ([4], 1, 4),
    ]
    (call,) = set(session._calls.values())
    assert list(call._plans) == [((2,),), ((1,),)]


def test_the_values_of_a_dict_serve_as_a_list_of_variables(run):
    weights = {"w": tf.Variable(1.0)}
    train = tf.train.GradientDescentOptimizer(0.5).minimize(
        weights["w"] ** 2, var_list=weights.values()
    )
    assert run([weights.values(), train])[0] == [0]


def after_a_step(variable):
    with tf.control_dependencies([variable.assign_add([1.0, 1.0])]):
        return tf.identity(variable)


def test_a_branch_writes_a_changing_variable_to_a_tensor_array(run):
    variable = tf.Variable([1.0, 2.0])

    def step(i, items):
        value = after_a_step(variable)
        return i + 1, tf.cond(i > 0, lambda: items.write(i, value), lambda: items.write(i, -value))

    _, items = tf.while_loop(lambda i, _: i < 2, step, [0, tf.TensorArray(tf.float32, 2)])
    assert run(items.stack()).tolist() == [[-2, -3], [3, 4]]


def test_an_inner_loops_gradient_sees_a_variable_as_it_was_at_that_step(run):
    variable, x = tf.Variable([1.0, 2.0]), tf.placeholder(tf.float32, [2, 2])
    y = tf.map_fn(lambda row: tf.scan(tf.multiply, row, after_a_step(variable))[-1], x)
    (grad,) = run(tf.gradients(y, x), {x: [[1, 2], [3, 4]]})
    assert grad.tolist() == [[2 * 5, 1 * 5], [4 * 7, 3 * 7]]


def test_integers_wrap_around_before_they_are_pooled(run):
    images = tf.placeholder(tf.uint8, [1, 2, 2, 1])
    pooled = tf.nn.max_pool(images + 100, 2, 2, "VALID")
    assert run(pooled, {images: np.reshape([1, 50, 200, 3], (1, 2, 2, 1))}).item() == 150
