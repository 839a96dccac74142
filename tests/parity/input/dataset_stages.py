"""Each way to start and to change a dataset."""

import collections

import tensorflow as tf

Dataset, experimental = tf.data.Dataset, tf.data.experimental


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


def show(label, dataset):
    item = tf.data.make_one_shot_iterator(dataset).get_next()
    print(label, tf.data.get_output_types(dataset), tf.data.get_output_shapes(dataset))
    with tf.Session() as sess:
        while True:
            try:
                print(" ", sess.run(item))
            except tf.errors.OutOfRangeError:
                return


def pairs(count, word):
    for i in range(count):
        yield list(range(i + 1)), word


five = Dataset.range(5)
Point = collections.namedtuple("Point", "x y")
table = Dataset.from_tensor_slices({"b": ["p", "q", "r"], "a": ([1, 2, 3], [[0.5], [1.5], [2.5]])})
print(five, table.batch(2))
show("nested", table.batch(2).map(lambda row: [row["a"][0] * 2, row["b"]]))
show("named", Dataset.from_tensors(Point(1, [2.0, 3.0])).map(lambda p: p.y * 2).repeat(2))
show("list", Dataset.from_tensor_slices([[1, 2], [3, 4]]))
show("range", Dataset.range(7, 1, -2).concatenate(Dataset.range(2, 4)).batch(9))
show("zip", Dataset.zip((five, Dataset.zip((five.skip(2), five.shard(2, 0))))).batch(2))
show("filter", five.filter(lambda x: tf.equal(x % 2, 0)).map(tf.square, num_parallel_calls=2))
show("flat", five.flat_map(lambda n: Dataset.range(n)).batch(20))
show("woven", five.interleave(lambda n: Dataset.from_tensors(n).repeat(n), 3, 2).batch(20))
show("unbatch", five.batch(3).unbatch().batch(2).apply(experimental.unbatch()).batch(9))
show("fused", five.apply(experimental.map_and_batch(lambda x: -x, 2, drop_remainder=True)))
show("nothing", five.take(0).repeat().prefetch(experimental.AUTOTUNE))
offset = tf.constant(10, tf.int64) + 1
show("captured", five.map(lambda x: tf.cond(x > 2, lambda: offset + x, lambda: x)).batch(5))
show("python", five.map(lambda x: tf.py_func(lambda v: v * v, [x], tf.int64)).batch(5))
made = Dataset.from_generator(pairs, (tf.int32, tf.string), ([None], []), args=(3, "w"))
show("generator", made.repeat(2).skip(2).take(2))
show("padded", made.padded_batch(2, ([None], [])))
show("padded with", made.padded_batch(3, ([4], []), (-1, ""), drop_remainder=True))
numbers = Dataset.from_tensor_slices(["1", "x", "3"]).map(tf.string_to_number)
show("ignored", numbers.apply(experimental.ignore_errors()))
item = numbers.make_one_shot_iterator().get_next()
with tf.Session() as sess:
    for _ in range(4):
        attempt("after an error", lambda: sess.run(item))
attempt("ragged", lambda: show("", made.batch(2)))
attempt("wrong shape", lambda: show("", Dataset.from_generator(lambda: [[1]], tf.int32, [])))
attempt("raises", lambda: show("", Dataset.from_generator(lambda: [1 / 0], tf.int32)))
attempt("other types", lambda: five.concatenate(numbers))
attempt("no bool", lambda: five.filter(lambda x: x))
attempt("no dataset", lambda: five.flat_map(lambda x: x))
attempt("scalar", lambda: Dataset.from_tensor_slices(3))
attempt("loop", lambda: list(five))
