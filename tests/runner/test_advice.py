"""Slips that beginners make, and the words that must be in the answer."""

from pathlib import Path

import pytest

from labrun.runner.failure import describe
from tests.runner.programs import run

MODEL = """
import numpy
x, w = tf.placeholder(tf.float32, [None, 10]), tf.Variable([1.0])
loss = tf.reduce_mean(x * w)
optimizer = tf.train.GradientDescentOptimizer(0.1)
train = optimizer.minimize(loss)
data, sess = numpy.ones([2, 10]), tf.Session()
sess.run(w.initializer)
"""
NO_VALUE, BRACKETS = "value = sess.run(tensor)", "brackets is missing"


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        ("print('%.3f' % loss)", NO_VALUE),
        ("print('%d' % w)", NO_VALUE),
        ("print(f'{loss:.3f}')", NO_VALUE),
        ("float(loss)", NO_VALUE),
        ("range(tf.constant(3))", NO_VALUE),
        ("loss.numpy()", NO_VALUE),
        ("w[0] = 3", "v[0].assign(3)"),
        ("x.shape()", "x.get_shape()"),
        ("with tf.Session as sess: pass", BRACKETS),
        ("with tf.Graph().as_default: pass", BRACKETS),
        ("sess = tf.Session\nsess.run(loss)", BRACKETS),
        ("sess.run(train, loss, feed_dict={x: data})", "put them in a list"),
        ("_, cost = sess.run(train, {x: data})", "one result for each"),
        ("x = data\nsess.run(loss, {x: x})", "gave a placeholder's name to its values"),
        ("plt.plot([1])", "import matplotlib.pyplot as plt"),
        ("open('marks.csv')", "starts at the current folder"),
        ("sess.run(optimizer)", "optimizer.minimize(loss)"),
        ("sess.run(loss, {x: numpy.arange(100) % 10})", "np.eye(10)[labels]"),
        ("sess.run(loss, {x: [[1] * 10, [1]]})", "Every row must have the same length"),
    ],
)
def test_a_slip_is_answered_with_its_cure(slip, advice):
    assert advice in describe(run(MODEL + slip).failure)


@pytest.mark.parametrize("slip", ["with int: pass", "{data: 1}", "a, b = None", "sess.run()"])
def test_the_same_words_from_python_for_another_cause_get_no_advice(slip):
    assert run(MODEL + slip).failure.advice == ()


def test_one_row_without_its_batch_axis_is_not_taken_for_class_numbers():
    (advice,) = run(MODEL + "sess.run(loss, {x: data[0]})").failure.advice
    assert "np.reshape(value, [-1, 10])" in advice


def test_data_that_lies_beside_a_program_in_another_folder():
    Path("week1").mkdir()
    Path("week1/marks.csv").touch()
    assert "It is beside the program" in run("open('marks.csv')", "week1/lab.py").failure.advice[1]
