"""The Saver's nodes, the forms of var_list, and its options."""

import os

import numpy as np
import tensorflow as tf


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


with tf.name_scope("layer"):
    w = tf.Variable([[1.0, 2.0]], name="w")
word = tf.Variable("text", name="word")
saver = tf.train.Saver(max_to_keep=None, pad_step_number=True)
print([op.name for op in w.graph.get_operations() if op.name.startswith("save")])
names = saver.saver_def
print(names.filename_tensor_name, names.save_tensor_name, names.restore_op_name, names.max_to_keep)
print(names.keep_checkpoint_every_n_hours, saver.as_saver_def().version == tf.train.SaverDef.V2)
attempt("not a variable", lambda: tf.train.Saver([tf.constant(1.0)]))
attempt("one variable", lambda: tf.train.Saver(w))
attempt("empty", lambda: tf.train.Saver([]))
sess = tf.Session()
attempt("not initialised", lambda: saver.save(sess, "./model"))
sess.run(tf.global_variables_initializer())
print(saver.save(sess, "a/model", np.int64(3), "latest", "graph"), saver.last_checkpoints)
print(sorted(os.listdir("a")), tf.train.latest_checkpoint("a", "latest"))
attempt("named as the state file", lambda: saver.save(sess, "a/checkpoint"))
attempt("state file elsewhere", lambda: saver.save(sess, "a/model", latest_filename="b/c"))
attempt("no session", lambda: saver.save(None, "a/model"))
print(tf.train.Saver([], allow_empty=True).save(sess, "./empty", write_meta_graph=False))
print(tf.train.Saver({w, word}, name="both").save(sess, "b/", write_state=False))
print(sorted(os.listdir("b")))
tf.train.Saver((w,), save_relative_paths=True).save(sess, os.path.abspath("c/model"))
print(open("c/checkpoint").read(), tf.train.list_variables("c"))

flat = tf.Variable([0.0, 0.0])
tf.train.Saver({"layer/w": flat}, reshape=True).restore(sess, "c/model")
print(sess.run(flat))
later = tf.train.Saver(defer_build=True, max_to_keep=2)
attempt("not built", lambda: later.save(sess, "d/model"))
later.build()
later.save(sess, "d/model", 1)
later.save(sess, "d/model", 2)
later.save(sess, "d/model", 1)
resumed = tf.train.Saver(max_to_keep=2, sharded=True, restore_sequentially=True)
resumed.recover_last_checkpoints(tf.train.get_checkpoint_state("d").all_model_checkpoint_paths)
resumed.save(sess, "d/model", 3)
print(resumed.last_checkpoints, tf.train.checkpoint_exists("d/model-2"))
hourly = tf.train.Saver(max_to_keep=1, keep_checkpoint_every_n_hours=1e-9)
hourly.set_last_checkpoints([])
paths = [hourly.save(sess, "e/model", step) for step in range(2)]
print(hourly.last_checkpoints, [tf.train.checkpoint_exists(path) for path in paths])
