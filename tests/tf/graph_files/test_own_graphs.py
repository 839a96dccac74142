import numpy as np
import pytest
from google.protobuf import text_format

import labrun.tf as tf
from labrun.engine.opdef import OpDef


@pytest.fixture(autouse=True)
def graph():
    with tf.Graph().as_default() as graph:
        yield graph


def imported(graph_def, name):
    with tf.Graph().as_default(), tf.Session() as sess:
        return sess.run(tf.import_graph_def(graph_def, return_elements=[name])[0])


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "i1", "i4", "i8", "u1", "u8", "c8", "?", "S"])
@pytest.mark.parametrize("shape", [(), (1,), (2, 3), (0, 2)])
def test_constants_come_back(graph, dtype, shape):
    tensor = tf.constant(np.random.default_rng(0).integers(1, 99, shape).astype(dtype))
    with tf.Session() as sess:
        expected = sess.run(tensor)
    np.testing.assert_array_equal(
        imported(graph.as_graph_def(), tensor.name), expected, strict=True
    )


def test_a_long_chain_listed_backwards(graph):
    x = tf.constant(1)
    for _ in range(3000):
        x = -x
    backwards = tf.GraphDef(node=reversed(graph.as_graph_def().node))
    assert imported(backwards, x.name) == 1


def test_names_that_differ_in_case_alone_are_kept(graph):
    nodes = 'node { name: "Add" op: "NoOp" } node { name: "add" op: "NoOp" }'
    tf.import_graph_def(text_format.Parse(nodes, tf.GraphDef()), name="")
    assert [op.name for op in graph.get_operations()] == ["Add", "add"]


def test_python_code_is_not_in_the_file(graph):
    class Calling(OpDef, family=True):
        def infer(self):
            return [(tf.float32, ())]

    result = Calling.apply(function=print)
    with pytest.raises(tf.errors.UnimplementedError, match="Python code"):
        imported(graph.as_graph_def(), result.name)


def test_a_missing_node_is_named_before_any_is_added(graph):
    nodes = 'node { name: "a" op: "NoOp" } node { name: "b" op: "Neg" input: "gone" }'
    with pytest.raises(ValueError, match="'gone'"):
        tf.import_graph_def(text_format.Parse(nodes, tf.GraphDef()))
    assert graph.get_operations() == []


def test_a_truncated_meta_graph_is_named(tmp_path):
    tf.Variable(np.ones(50))
    content = tf.train.export_meta_graph().SerializeToString()
    for size in (0, 1, len(content) // 2, len(content) - 1):
        (tmp_path / "m.meta").write_bytes(content[:size])
        with pytest.raises(OSError, match=r"m\.meta is damaged"):
            tf.train.import_meta_graph(tmp_path / "m.meta")


def test_a_meta_graph_states_nothing_that_tensorflow_refuses():
    y = tf.nn.fused_batch_norm(tf.ones([1, 2, 2, 3]), tf.ones(3), tf.ones(3))[0]
    meta = tf.train.export_meta_graph()
    [node] = [node for node in meta.graph_def.node if node.name == y.op.name]
    unknown = [shape.unknown_rank for shape in node.attr["_output_shapes"].list.shape]
    assert unknown == [False] * 3 + [True] * 3
    assert meta.meta_info_def.tensorflow_version == "1.15.5"


def test_a_datasets_batches_can_be_fed_instead(graph):
    doubled = tf.data.Dataset.range(4).map(lambda number: number * 2).batch(3)
    batch = doubled.make_one_shot_iterator().get_next()
    total = tf.reduce_sum(batch)
    with tf.Graph().as_default(), tf.Session() as sess:
        tf.import_graph_def(graph.as_graph_def(), name="")
        with pytest.raises(tf.errors.UnimplementedError, match="dataset's function"):
            sess.run(total.name)
        assert sess.run(total.name, {batch.name: [1, 2]}) == 3


def test_a_recurrent_net_goes_on_training_with_the_same_numbers(tmp_path):
    x = tf.placeholder(tf.float32, [2, None, 3], name="x")
    cell = tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.LSTMCell(4), tf.nn.rnn_cell.GRUCell(2)])
    outputs, _ = tf.nn.dynamic_rnn(cell, x, sequence_length=[5, 3], dtype=tf.float32)
    tf.train.AdamOptimizer(0.1).minimize(tf.reduce_sum(outputs**2, name="loss"), name="train")
    feed = {"x:0": np.random.default_rng(0).random((2, 5, 3))}

    def losses(sess):
        return [sess.run(["loss:0", "train"], feed)[0] for _ in range(3)]

    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        losses(sess)
        path = tf.train.Saver().save(sess, tmp_path / "model")
        expected = losses(sess)
    with tf.Graph().as_default(), tf.Session() as sess:
        tf.train.import_meta_graph(f"{path}.meta").restore(sess, path)
        np.testing.assert_allclose(losses(sess), expected, rtol=1e-5)
    assert len(set(expected)) == 3
