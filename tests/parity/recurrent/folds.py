"""scan, map_fn and the folds take nested rows, run from either end and have gradients."""

import collections

import tensorflow as tf


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


xs = tf.placeholder(tf.float32, [None, 2])
scale = tf.constant(0.5)
Pair = collections.namedtuple("Pair", "a b")
results = [
    tf.scan(lambda a, x: a * scale + x, xs),
    tf.scan(lambda a, x: a * scale + x, xs, reverse=True),
    tf.scan(lambda a, x: (a[1], a[0] + x[0] * x[1]), (xs, xs * scale), (xs[0], xs[1]))[1],
    tf.foldl(lambda a, x: a * x + scale, xs),
    tf.foldr(lambda a, x: a * scale - x, xs, initializer=tf.ones([2])),
    tf.map_fn(lambda x: x[0] * x[1] * scale, (xs, xs + 1), dtype=tf.float32),
    tf.map_fn(
        lambda row: tf.map_fn(lambda x: tf.cond(x > 2, lambda: x * scale, lambda: -x), row), xs
    ),
]
pair = tf.while_loop(
    lambda i, p: i < 4, lambda i, p: (i + 1, Pair(p.b, p.a + p.b)), (0, Pair(0, 1))
)
with tf.Session() as sess:
    feed = {xs: [[1, 2], [3, 4], [5, 6]]}
    for result in results:
        print(result.shape, sess.run(result, feed).tolist())
        print(*[g.tolist() for g in sess.run(tf.gradients(result, [xs, scale]), feed)])
    print(type(pair).__name__, sess.run(pair[1]))
    print(sess.run(tf.map_fn(lambda s: s + "!", tf.constant(["a", "bc"]))))
    print(*sess.run(tf.map_fn(lambda x: (x > 1, x), tf.range(3), dtype=(tf.bool, tf.int32))))
    print(tf.gradients(tf.map_fn(tf.square, xs, back_prop=False), xs))
attempt("scalar", lambda: tf.map_fn(tf.square, tf.constant(1.0)))
attempt("too few returned", lambda: tf.while_loop(lambda i, j: i < 1, lambda i, j: i, [0, 0]))
