"""Each mistake raises TensorFlow's class, says what was expected and found, and what to do."""

import subprocess
import sys

import numpy as np
import pytest

import labrun.tf as tf


def told(kind, action):
    with pytest.raises(kind) as caught:
        action()
    return "\n".join([str(caught.value), *getattr(caught.value, "__notes__", [])])


def test_an_unfed_placeholder_is_named_with_the_fetch_that_needs_it(session):
    x, y = tf.placeholder(tf.float32, [None, 2], "x"), tf.placeholder(tf.float32, [], "y")
    fetches = [tf.square(y, "fine"), tf.reduce_sum(x + y, name="loss")]
    message = told(tf.errors.InvalidArgumentError, lambda: session.run(fetches, {y: 1}))
    assert "placeholder tensor 'x' with dtype float32 and shape [?, 2]" in message
    assert "Fetching 'loss:0'" in message and "feed_dict" in message


def test_a_merge_that_pulls_in_another_model_names_the_summary_and_the_cure(session):
    inputs = {}
    for role in ("Train", "Valid"):
        with tf.name_scope(role):
            inputs[role] = tf.placeholder(tf.float32, [], "x")
            tf.summary.scalar("loss", inputs[role])
    merged = tf.summary.merge_all()
    message = told(tf.errors.InvalidArgumentError, lambda: merged.eval({inputs["Valid"]: 1}))
    assert "the summary 'Train/loss'" in message
    assert "tf.summary.merge(tf.get_collection(tf.GraphKeys.SUMMARIES, 'Valid'))" in message


def test_a_variable_that_exists_shows_its_line_and_reuse(session):
    line = tf.get_variable("w", [2]).op.origin[1]
    message = told(ValueError, lambda: tf.get_variable("w", [2]))
    assert f"test_errors.py:{line}" in message and "reuse=True" in message


def test_a_variable_that_does_not_exist_shows_the_nearest_names(session):
    tf.get_variable("net/weights", [2])
    with tf.variable_scope("net", reuse=True):
        assert "nearest names are: net/weights" in told(
            ValueError, lambda: tf.get_variable("wieghts")
        )


@pytest.mark.parametrize("kind", ["global", "local"])
def test_an_uninitialised_variable_names_its_initializer(session, kind):
    key = {"global": tf.GraphKeys.GLOBAL_VARIABLES, "local": tf.GraphKeys.LOCAL_VARIABLES}[kind]
    w = tf.Variable(1.0, name="w", collections=[key])
    message = told(tf.errors.FailedPreconditionError, (w * 2).eval)
    assert "uninitialized value w" in message and f"tf.{kind}_variables_initializer()" in message


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda x: x + tf.ones([4]), ["[2, 3]", "[4]"]),
        (lambda x: tf.matmul(x, x), ["[2, 3] by [2, 3]", "3 and 2"]),
        (lambda x: tf.reshape(x, [2, 2, 2]), ["6 values", "needs 8"]),
        (lambda x: tf.concat([x, tf.ones([1, 2])], 0), ["[2, 3], [1, 2]"]),
    ],
)
@pytest.mark.parametrize("earlier_shapes", [0, 10])
def test_shapes_that_do_not_fit_are_shown_while_building_and_running(
    session, build, words, earlier_shapes
):
    x = tf.placeholder(tf.float32)
    y = build(x)
    for size in range(earlier_shapes):  # so that the plan is the one for any shape
        told(tf.errors.InvalidArgumentError, lambda size=size: y.eval({x: np.ones((7, 9 + size))}))
    building = told(ValueError, lambda: build(tf.ones([2, 3])))
    running = told(tf.errors.InvalidArgumentError, lambda: y.eval({x: np.ones((2, 3))}))
    assert all(word in building and word in running for word in words)


def test_an_error_at_run_time_carries_the_line_that_built_the_op(session):
    ids = tf.placeholder(tf.int32)
    picked, line = tf.gather([1, 2], ids), sys._getframe().f_lineno
    with pytest.raises(
        tf.errors.InvalidArgumentError, match=r"Index 5 is not in \[0, 2\)"
    ) as caught:
        picked.eval({ids: 5})
    assert caught.value.op.origin == (__file__, line)


def test_mixed_dtypes_and_a_wrong_feed_show_both_sides(session):
    message = told(TypeError, lambda: tf.constant(1) + tf.constant(1.0))
    assert "int32 and then float32" in message and "tf.cast" in message
    x = tf.placeholder(tf.float32, [None, 1], "x")
    message = told(ValueError, lambda: x.eval({x: [1, 2, 3]}))
    assert "shape [3] to 'x:0', which has shape [?, 1]" in message
    assert "np.reshape(value, [-1, 1])" in message


def test_misused_tensors_and_sessions_say_what_to_do(session):
    x = tf.constant(1.0)
    assert "tf.cond" in told(TypeError, lambda: 1 if x > 0 else 0)
    assert "another name" in told(TypeError, lambda: session.run(session.run(x)))
    assert "`_, cost = ...`" in told(TypeError, lambda: session.run(session.run(x.op)))
    with tf.Graph().as_default():
        assert "another graph" in told(ValueError, lambda: tf.constant(1.0) + x)
    loss = tf.to_float(tf.argmax(tf.Variable([1.0], name="w")))
    message = told(ValueError, lambda: tf.train.AdamOptimizer().minimize(loss))
    assert "No gradients provided for any variable (w)" in message and "tf.argmax" in message
    session.close()
    assert "`with` block" in told(RuntimeError, lambda: session.run(x))


def test_a_missing_name_gets_one_sentence():
    assert told(AttributeError, lambda: tf.reduce_meen).endswith("nearest name is tf.reduce_mean.")
    assert "not Keras" in told(AttributeError, lambda: tf.keras)
    assert "tf.multiply" in told(AttributeError, lambda: tf.mul)


def test_a_tensor_too_large_for_memory_names_its_op_and_shape(tmp_path):
    pytest.importorskip("resource")
    program = tmp_path / "huge.py"
    program.write_text(
        "import resource, tensorflow as tf\n"
        "resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))\n"
        "tf.Session().run(tf.reduce_sum(tf.ones([50000, 1]) + tf.ones([50000]), name='total'))\n",
        encoding="utf-8",
    )
    command = [sys.executable, "-m", "labrun", "run", program]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "ResourceExhaustedError" in done.stderr
    assert "AddV2 'add': out of memory for float32 [50000, 50000]" in done.stderr


def test_forgotten_brackets_and_braces_in_a_run_are_named(session):
    x, y = tf.placeholder(tf.float32), tf.constant(1.0)
    assert "sess.run([a, b])" in told(TypeError, lambda: session.run(y, y))
    for feeds in ([np.ones(2), np.ones(2)], {x, y}, np.ones(2)):
        assert "{x: values}" in told(AttributeError, lambda feeds=feeds: session.run(y, feeds))


@pytest.mark.parametrize("other", [tf.int32, tf.float64])
def test_mixed_dtypes_are_steered_to_float32_in_either_order(session, other):
    a, b = tf.ones([2]), tf.ones([2], other)
    for action in (lambda: a * b, lambda: b * a):
        assert "tf.cast(x, tf.float32)" in told(TypeError, action)


def test_arguments_in_the_wrong_place_show_the_right_call(session):
    assert "tf.constant([1, 2, 3])" in told(TypeError, lambda: tf.constant(1, 2, 3))
    message = told(TypeError, lambda: tf.placeholder([None, 4], tf.float32))
    assert "tf.placeholder(tf.float32, [None, 4])" in message


def test_flat_images_are_told_how_to_reshape(session):
    flat, filters = tf.ones([5, 784]), tf.ones([3, 3, 1, 2])
    message = told(ValueError, lambda: tf.nn.conv2d(flat, filters, [1, 1, 1, 1], "SAME"))
    assert "[5, 784]" in message and "[-1, 28, 28, 1]" in message


def test_advice_survives_an_error_found_while_planning(session):
    summary = tf.summary.scalar("loss", tf.ones([3]))
    assert "reduce_mean" in told(tf.errors.InvalidArgumentError, summary.eval)


def test_labels_of_other_classes_than_the_logits_are_told_what_to_change(session):
    x, y = tf.placeholder(tf.float32, [None, 3]), tf.placeholder(tf.float32, [None, 2])
    loss = tf.nn.softmax_cross_entropy_with_logits(labels=y, logits=x)
    message = told(tf.errors.InvalidArgumentError, lambda: loss.eval({x: [[0] * 3], y: [[0] * 2]}))
    assert "[1, 3] and [1, 2]" in message and "one unit for each class" in message
