"""Input producers and tf.train.batch, and the seeds of the random ops built after them."""

import numpy as np
import tensorflow as tf


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


def drain(label, batch):
    with tf.Session() as sess:
        sess.run(tf.local_variables_initializer())
        coord = tf.train.Coordinator()
        threads = tf.train.start_queue_runners(coord=coord)
        found = []
        try:
            while True:
                found.append(sess.run(batch))
        except tf.errors.OutOfRangeError:
            coord.request_stop()
        coord.join(threads)
        print(label, sess.run(tf.random_uniform([])))
    tf.reset_default_graph()
    tf.set_random_seed(1)
    return found


tf.set_random_seed(1)
x, y = tf.train.slice_input_producer([np.arange(10.0).reshape(5, 2), list("abcde")], num_epochs=2)
batch = tf.train.batch([x, y], batch_size=4, allow_smaller_final_batch=True)
print(batch, [summary.name for summary in tf.get_collection(tf.GraphKeys.SUMMARIES)])
print(drain("slices", batch))
n = tf.train.range_input_producer(7, 1, shuffle=False).dequeue()
print(drain("dict", tf.train.batch({"n": n}, 3)))
n = tf.train.input_producer([1, 3, 2], num_epochs=1, seed=4).dequeue()
print(drain("padded", tf.train.batch([tf.range(n)], 3, dynamic_pad=True)))
print(drain("many", tf.train.batch([tf.train.limit_epochs(tf.range(3), 2)], 2, enqueue_many=True)))
print(drain("names", tf.train.string_input_producer(["a", "b", "c"], 2).dequeue()))
n = tf.train.range_input_producer(12, 1).dequeue()
mixed = tf.train.shuffle_batch([n], 4, capacity=9, min_after_dequeue=3, num_threads=1)
print(np.sort(drain("shuffled", mixed), None))
queue = tf.train.range_input_producer(6, 1)
print(
    np.sort(drain("joined", tf.train.batch_join([[queue.dequeue()], [queue.dequeue()]], 2)), None)
)
queue = tf.train.range_input_producer(6, 1)
mixed = tf.train.shuffle_batch_join([[queue.dequeue()], [queue.dequeue()]], 2, 9, 1)
print(np.sort(drain("both", mixed), None))
attempt("no shape", lambda: tf.train.batch([tf.placeholder(tf.float32, [None])], 2))
attempt("no names", lambda: tf.train.string_input_producer([]))
