"""A model frozen into one .pb file, and imported into another graph."""

import tensorflow as tf
from tensorflow.python.framework import graph_util


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


def nodes(graph_def):
    return [(node.name, node.op) for node in graph_def.node]


x = tf.placeholder(tf.float32, [None, 2], name="x")
w = tf.Variable([[2.0], [-1.0]], name="w")
b = tf.Variable(0.5, name="b")
y = tf.add(tf.matmul(x, w), b, name="y")
tf.square(y, name="unused")
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    frozen = graph_util.convert_variables_to_constants(sess, sess.graph_def, ["y"])
    partly = graph_util.convert_variables_to_constants(sess, sess.graph_def, ["y"], None, ["b"])
    attempt("unknown", lambda: graph_util.convert_variables_to_constants(sess, frozen, ["z"]))
print(nodes(frozen), nodes(partly))
print(nodes(tf.graph_util.extract_sub_graph(frozen, ["MatMul"])))
attempt("one name", lambda: tf.graph_util.extract_sub_graph(frozen, "y"))
print(tf.train.write_graph(frozen, "out", "model.pb", as_text=False))
print(open(tf.train.write_graph(x.graph, "out", "model.pbtxt")).read().split()[:6])

with tf.Graph().as_default() as graph, tf.Session() as sess:
    graph_def = tf.GraphDef()
    graph_def.ParseFromString(tf.gfile.GFile("out/model.pb", "rb").read())
    print(tf.import_graph_def(graph_def), [op.name for op in graph.get_operations()])
    print(sess.run("import/y:0", {"import/x:0": [[1, 1]]}))
    ones = tf.ones([3, 2])
    result, op = tf.import_graph_def(graph_def, {"x": ones}, ["y:0", "MatMul"])
    print(result, op.name, sess.run(result))
    print(tf.import_graph_def(graph_def, return_elements=["y:0"], name=""))
    print(tf.graph_util.import_graph_def(graph_def, return_elements=["y:0"], name=""))
    attempt("unknown element", lambda: tf.import_graph_def(graph_def, return_elements=["z:0"]))
    attempt("unknown input", lambda: tf.import_graph_def(graph_def, {"z:0": ones}))
    attempt("another dtype", lambda: tf.import_graph_def(graph_def, {"x:0": tf.constant([[1, 2]])}))
    attempt("not a GraphDef", lambda: tf.import_graph_def(b"bytes"))
