import numpy as np
import pytest

import labrun.tf as tf
from labrun.tf._input import elements

Dataset = tf.data.Dataset


def first(dataset):
    return dataset.make_one_shot_iterator().get_next()


def test_shuffled_rows_are_gathered_and_never_taken_one_by_one(sess, monkeypatch):
    monkeypatch.setattr(elements, "components", None)
    table = np.arange(20).reshape(10, 2), np.arange(10)
    x, y = sess.run(first(Dataset.from_tensor_slices(table).shuffle(7).repeat().batch(20)))
    assert (x[:, 0] == 2 * y).all()
    assert sorted(y) == sorted([*range(10)] * 2)


def test_an_unseeded_shuffle_differs_between_epochs_unless_told_not_to(sess):
    for anew in (True, False):
        batch = first(Dataset.range(99).shuffle(99, None, anew).batch(99).repeat())
        assert (sess.run(batch) != sess.run(batch)).any() == anew


def test_a_function_is_traced_once_and_leaves_no_node_in_the_graph(sess):
    calls, numbers = [], Dataset.range(3)
    before = sess.graph.version
    doubled = numbers.map(lambda x: calls.append(x) or x * 2)
    assert sess.graph.version == before + 1
    assert sess.run(first(doubled.batch(3))).tolist() == [0, 2, 4]
    assert len(calls) == 1


def test_changing_a_fed_or_fetched_array_does_not_change_the_dataset(sess):
    data, source = np.ones((1, 2), np.float32), tf.placeholder(tf.float32)
    iterator = Dataset.from_tensor_slices(source).repeat().make_initializable_iterator()
    row = iterator.get_next()
    sess.run(iterator.initializer, {source: data})
    data[:] = 5
    sess.run(row)[:] = 7
    assert sess.run(row).tolist() == [1, 1]


@pytest.mark.parametrize(
    ("error", "later"),
    [(KeyboardInterrupt, tf.errors.CancelledError), (KeyError, tf.errors.UnknownError)],
)
def test_a_broken_pipeline_does_not_pass_for_the_end_of_the_data(sess, error, later):
    def generator():
        raise error

    item = first(Dataset.from_generator(generator, tf.int32))
    with pytest.raises((error, later)):
        sess.run(item)
    with pytest.raises(later):
        sess.run(item)


def test_a_wrongly_declared_shape_is_reported(sess):
    iterator = tf.data.Iterator.from_structure(tf.int64, [3])
    sess.run(iterator.make_initializer(Dataset.range(2).batch(3)))
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"\[3\], found \[2\]"):
        sess.run(iterator.get_next())


def test_what_a_function_may_not_do(sess):
    with pytest.raises(ValueError, match="cannot create a variable"):
        Dataset.range(2).map(lambda x: tf.Variable(1.0))
    with pytest.raises(TypeError, match="SparseTensor"):
        Dataset.from_tensors(["a b"]).map(tf.string_split)


def test_a_saved_graph_with_a_dataset_is_restored_and_can_be_fed(sess, tmp_path):
    x = first(Dataset.range(3).map(tf.square).shuffle(3).batch(2))
    tf.multiply(x, tf.Variable(np.int64(3)), name="y")
    sess.run(tf.global_variables_initializer())
    path = tf.train.Saver().save(sess, str(tmp_path / "model"))
    with tf.Graph().as_default(), tf.Session() as other:
        tf.train.import_meta_graph(path + ".meta").restore(other, path)
        assert other.run("y:0", {x.name: [1, 2]}).tolist() == [3, 6]
        with pytest.raises(tf.errors.UnimplementedError, match="imported graph"):
            other.run("y:0")
