"""A training graph that TensorFlow 1.15 saved."""

import json
from pathlib import Path

import numpy as np
import pytest

import labrun.tf as tf

FOLDER = Path(__file__).with_name("written_by_tensorflow")
RUNS = json.loads((FOLDER / "runs.json").read_text(encoding="utf-8"))


@pytest.fixture
def sess():
    with tf.Graph().as_default(), tf.Session() as sess:
        tf.train.import_meta_graph(FOLDER / "model.meta").restore(sess, FOLDER / "model")
        yield sess


def check_runs(sess):
    for rows, training, *expected in RUNS:
        found = sess.run(["y:0", "branches:0"], {"x:0": rows, "training:0": training})
        for ours, theirs in zip([*found, sess.run("calls:0")], expected, strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=1e-6)


def test_the_forward_graph_gives_tensorflows_numbers(sess):
    check_runs(sess)


def test_it_can_be_saved_again(sess, tmp_path):
    tf.train.Saver().save(sess, tmp_path / "again")
    with tf.Graph().as_default(), tf.Session() as other:
        tf.train.import_meta_graph(tmp_path / "again.meta").restore(other, tmp_path / "again")
        check_runs(other)


def test_a_new_optimizer_trains_it(sess):
    loss = tf.reduce_sum(sess.graph.get_tensor_by_name("y:0") ** 2)
    train, feed = tf.train.GradientDescentOptimizer(0.001).minimize(loss), {"x:0": RUNS[0][0]}
    before = sess.run([loss, train], feed)[0]
    assert sess.run(loss, feed) < before


def test_constants_of_rarer_types(sess):
    values = sess.run(["half:0", "complex:0", "byte:0"])
    assert [value.tolist() for value in values] == [[1.5, 1.5], [2j, 2j], [7, 7]]


@pytest.mark.parametrize(
    ("fetch", "message"),
    [
        ("after_loop:0", "Enter 'doubling/Enter'.*a loop that TensorFlow saved"),
        ("channels_first:0", "BiasAdd 'channels_first'.*data_format"),
        ("train", "Cannot run .* 'gradients/"),
    ],
)
def test_what_cannot_run_is_named_when_it_is_needed(sess, fetch, message):
    with pytest.raises(tf.errors.UnimplementedError, match=message):
        sess.run(fetch, {"x:0": RUNS[0][0]})


def test_what_cannot_run_can_be_fed_and_drawn(sess):
    assert sess.run("after_loop:0", {"doubling/Exit:0": 16}) == 17
    assert {node.name: node.op for node in sess.graph_def.node}["doubling/Exit"] == "Exit"
