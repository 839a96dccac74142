"""Queues that a program fills itself, or with a QueueRunner."""

import numpy as np
import tensorflow as tf


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


numbers = tf.FIFOQueue(3, "float")
front = numbers.dequeue()
again = numbers.enqueue([front + 1])
named = tf.queue.FIFOQueue(9, [tf.int32, tf.string], [[2], []], names=["x", "word"])
ragged = tf.PaddingFIFOQueue(9, [tf.int32], [[None]])
mixed = tf.RandomShuffleQueue(20, 2, tf.int32, [[]], seed=2)
row = tf.placeholder(tf.int32)
print(front, again.name, named.dequeue_many(2)["x"], isinstance(mixed, tf.QueueBase))
with tf.Session() as sess:
    sess.run(numbers.enqueue_many(([0.1, 0.2, 0.3],)))
    for _ in range(2):
        sess.run(again)
    print([sess.run(front) for _ in range(sess.run(numbers.size()))])
    sess.run(named.enqueue_many({"x": [[1, 2], [3, 4], [5, 6]], "word": ["a", "b", "c"]}))
    attempt("wrong shape", lambda: sess.run(named.enqueue({"x": row, "word": ""}), {row: [1]}))
    print(sorted(sess.run(named.dequeue_many(2)).items()), sess.run(named.is_closed()))
    sess.run(named.close())
    attempt("too few", lambda: sess.run(named.dequeue_many(2)))
    attempt("the rest", lambda: sess.run(named.dequeue_up_to(2)["word"]))
    attempt("ended", lambda: sess.run(named.dequeue()))
    attempt("closed", lambda: sess.run(named.enqueue({"x": [0, 0], "word": ""})))
    for values in [[1], [2, 3, 4]]:
        sess.run(ragged.enqueue(row), {row: values})
    print(sess.run(ragged.dequeue_many(2)))
    sess.run(mixed.enqueue_many([np.arange(10)]))
    print(sess.run(mixed.dequeue()), sess.run(mixed.dequeue_many(7)))
    sess.run(mixed.close())
    print(sess.run(mixed.dequeue_up_to(7)))

counter = tf.Variable(0)
counted = tf.FIFOQueue(2, tf.int32, shapes=())
tf.train.add_queue_runner(
    tf.train.QueueRunner(counted, [counted.enqueue(tf.count_up_to(counter, 7))])
)
endless = tf.FIFOQueue(4, tf.int32, shapes=[()])
runner = tf.train.queue_runner.QueueRunner(endless, [endless.enqueue_many([[1] * 9])] * 3)
with tf.Session() as sess:
    sess.run(counter.initializer)
    coord = tf.train.Coordinator()
    threads = tf.train.start_queue_runners(sess=sess, coord=coord)
    threads += runner.create_threads(sess, coord=coord, start=True)
    for _ in range(3):
        attempt("counted", lambda: sess.run(counted.dequeue_many(3)))
    print(sess.run(endless.dequeue_many(50)).sum(), coord.should_stop(), coord.wait_for_stop(0.01))
    coord.request_stop()
    coord.join(threads)
    print(coord.should_stop(), coord.joined, any(thread.is_alive() for thread in threads))
coord.clear_stop()
with coord.stop_on_exception():
    raise KeyError("in a thread")
attempt("join", coord.join)
