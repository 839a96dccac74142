"""Loops and branches, and their gradients, survive a meta graph."""

import tensorflow as tf

x = tf.placeholder(tf.float32, [None], name="x")
double = tf.placeholder_with_default(False, [], name="double")
w = tf.Variable(0.5, name="w")
running = tf.scan(lambda total, item: total * w + item, x)
_, power = tf.while_loop(lambda i, p: i < 3, lambda i, p: (i + 1, p * w), [0, running[-1]])
y = tf.identity(tf.cond(double, lambda: power * 2, lambda: power + w), name="y")
tf.train.GradientDescentOptimizer(0.1).minimize(y, name="train")
with tf.Session() as sess:
    sess.run(w.initializer)
    tf.train.Saver().save(sess, "./model")
    frozen = tf.graph_util.convert_variables_to_constants(sess, sess.graph_def, ["y"])

with tf.Graph().as_default(), tf.Session() as sess:
    tf.train.import_meta_graph("model.meta").restore(sess, "./model")
    print(sess.run("y:0", {"x:0": [1, 2, 3]}), sess.run("y:0", {"x:0": [1], "double:0": True}))
    sess.run("train", {"x:0": [1, 2]})
    print(sess.run("w:0"))
with tf.Graph().as_default(), tf.Session() as sess:
    print(sess.run(tf.import_graph_def(frozen, {"x:0": tf.ones([4])}, ["y:0"])))
