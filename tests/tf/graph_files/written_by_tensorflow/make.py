"""Writes this folder's models and what they compute. Run it here, with TensorFlow 1.15."""

import json

import tensorflow as tf

tf.set_random_seed(1)
x = tf.placeholder(tf.float32, [None, 3], name="x")
training = tf.placeholder_with_default(False, [], name="training")
calls = tf.Variable(0.0, name="calls", trainable=False)
scale = tf.Variable(2.0, name="scale", use_resource=True, trainable=False)
hidden = tf.layers.batch_normalization(tf.layers.dense(x, 4, tf.nn.relu), training=training)
tf.identity(tf.layers.dropout(hidden, 0.5, training=training, seed=3) * scale, name="y")


def counted():
    with tf.control_dependencies([calls.assign_add(1)]):
        return tf.cond(x[0, 0] > 0, lambda: x * 2, lambda: -x), x + 1


first, second = tf.cond(training, counted, lambda: (x, tf.zeros_like(x)))
tf.add(first, second, name="branches")
tf.add(tf.while_loop(lambda n: n < 10, lambda n: n * 2, [1], name="doubling"), 1, name="after_loop")
tf.nn.bias_add(tf.ones([1, 2, 2, 2]), [1.0, 2.0], data_format="NCHW", name="channels_first")
for name, value, dtype in [
    ("half", 1.5, "half"),
    ("complex", 2j, "complex64"),
    ("byte", 7, "uint8"),
]:
    tf.constant(value, dtype, [2], name)
tf.train.GradientDescentOptimizer(0.1).minimize(tf.reduce_sum(hidden), name="train")

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    tf.train.Saver().save(sess, "./model", write_state=False)
    runs = []
    for rows, mode in [([[1, 2, 3], [0, -1, 1]], m) for m in (False, True)] + [
        ([[-1, 2, 0]], True)
    ]:
        y, branches = sess.run(["y:0", "branches:0"], {x: rows, training: mode})
        runs.append([rows, mode, y.tolist(), branches.tolist(), float(sess.run(calls))])
with open("runs.json", "w", encoding="utf-8") as file:
    json.dump(runs, file)
