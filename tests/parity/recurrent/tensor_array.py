"""A TensorArray is written once at each index, may grow, and carries gradients through loops."""

import tensorflow as tf


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


xs = tf.placeholder(tf.float32, [None, 2])
w = tf.constant([0.5, -2.0])
steps = tf.shape(xs)[0]
rows = tf.TensorArray(tf.float32, steps, clear_after_read=False).unstack(xs)


def body(i, h, history):
    h = h * w + rows.read(i) * rows.read(0)
    return i + 1, h, history.write(i, h)


start = [0, tf.zeros([2]), tf.TensorArray(tf.float32, 0, dynamic_size=True)]
_, _, history = tf.while_loop(lambda i, *_: i < steps, body, start)
stacked = history.stack()
picked = rows.gather([2, 0, 2])
ragged = tf.TensorArray(tf.float32, 2, infer_shape=False).split(xs, [1, 2])
swapped = (
    tf.TensorArray(tf.float32, 2, infer_shape=False).write(1, xs).write(0, xs[:1] * 3).concat()
)
scattered = tf.TensorArray(tf.float32, 3).scatter([2, 0, 1], xs).identity().stack()
empty = tf.TensorArray(tf.int32, 2, element_shape=[])
chosen = tf.cond(steps > 1, lambda: empty.write(0, 5), lambda: empty.write(1, 6))
print(stacked.shape, picked.shape[1:], history.dtype)
with tf.Session() as sess:
    feed = {xs: [[1, 2], [3, 4], [5, 6]]}
    print(sess.run(history.size(), feed), sess.run(tf.gradients(stacked, w)[0], feed))
    for result in [stacked, picked, ragged.read(1), swapped, scattered]:
        gradient = tf.gradients(result * result, xs)[0]
        print(*[value.tolist() for value in sess.run([result, gradient], feed)])
    print(sess.run(chosen.stack(), feed))
    attempt("twice", lambda: sess.run(empty.write(0, 1).write(0, 2).stack()))
    attempt("past the end", lambda: sess.run(empty.write(2, 1).stack()))
    attempt("read past the end", lambda: sess.run(rows.read(3), feed))
attempt("another shape", lambda: empty.write(0, [1, 2]))
