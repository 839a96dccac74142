"""Looking into a checkpoint, starting from one, and keeping its state file by hand."""

import os

import tensorflow as tf
from tensorflow.python import pywrap_tensorflow
from tensorflow.python.tools import inspect_checkpoint


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


with tf.variable_scope("old"):
    tf.get_variable("w", initializer=[[1.0, 2.0]])
    tf.get_variable("b", initializer=3)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    path = tf.train.Saver().save(sess, "model/net")

reader = pywrap_tensorflow.NewCheckpointReader(path)
print(sorted(reader.get_variable_to_shape_map().items()), reader.has_tensor("w"))
print(sorted(reader.get_variable_to_dtype_map().items()), reader.debug_string())
print(tf.train.load_variable("model", "old/w:0"), type(reader.get_tensor("old/b")))
print(tf.train.load_checkpoint("model").get_tensor("old/b"))
attempt("no such key", lambda: reader.get_tensor("w"))
attempt("no such checkpoint", lambda: tf.train.list_variables("model/other"))
attempt("an empty folder", lambda: tf.train.load_checkpoint("."))
inspect_checkpoint.print_tensors_in_checkpoint_file(path, "", False)
inspect_checkpoint.print_tensors_in_checkpoint_file(path, "old/b", False)
inspect_checkpoint.print_tensors_in_checkpoint_file(path, None, True)
inspect_checkpoint.print_tensors_in_checkpoint_file(path, "", False, True, "/b")

tf.reset_default_graph()
with tf.variable_scope("new"):
    w, b = tf.get_variable("w", [1, 2]), tf.get_variable("b", [], tf.int32)
other, named = tf.Variable(0), tf.get_variable("named", [1, 2])
tf.train.init_from_checkpoint("model", {"old/": "new/", "old/b": other, "old/w": "named"})
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(sess.run([w, b, other, named]))
attempt("another shape", lambda: tf.train.init_from_checkpoint(path, {"old/b": w}))
attempt("another name", lambda: tf.train.init_from_checkpoint(path, {"/": "new/"}))

print(tf.train.generate_checkpoint_state_proto("model", "model/b", ["model/a"]))
tf.train.update_checkpoint_state("model", "model/gone", [path])
print(tf.train.get_checkpoint_state("model"), tf.train.latest_checkpoint("model"))
print(len(tf.train.get_checkpoint_mtimes([path, "none"])), tf.train.checkpoint_exists("model/n*"))
tf.train.remove_checkpoint(path)
print(os.listdir("model"))
