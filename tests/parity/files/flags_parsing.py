"""Reading a flag parses the command line; every kind of flag, and the older keywords."""

import sys

import tensorflow as tf


def attempt(label, action):
    try:
        print(label, action())
    except Exception as error:
        print(label, type(error).__name__)


flags, FLAGS = tf.flags, tf.flags.FLAGS
flags.DEFINE_string(flag_name="folder", default_value="data", docstring="Where the data is.")
flags.DEFINE_bool("train", False, "Whether to train.")
flags.DEFINE_integer("batch", 8, "Examples in a step.", lower_bound=1)
flags.DEFINE_enum("model", "small", ["small", "large"], "Which model.")
flags.DEFINE_list("layers", "3,4", "Widths.")
flags.DEFINE_spaceseplist("words", "a b", "Words.")
flags.DEFINE_multi_integer("size", [1], "Sizes.")
flags.DEFINE_multi_float("rate", [0.5], "Rates.")
flags.DEFINE_multi_string("tag", [], "Tags.")
flags.DEFINE_alias("b", "batch")
flags.register_validator("folder", lambda value: value != "bad")
flags.mark_flag_as_required("model")
attempt("twice", lambda: flags.DEFINE_float("batch", 1.0, "Again."))
sys.argv += ["--train", "--b=16", "--size=2", "--size=3", "--tag=x"]
print(FLAGS.is_parsed(), FLAGS.folder, FLAGS.is_parsed(), FLAGS.train, FLAGS.batch, FLAGS.model)
print(FLAGS.layers, FLAGS.words, FLAGS.size, FLAGS.rate, FLAGS.tag)
print("batch" in FLAGS, FLAGS["batch"].default, FLAGS.flag_values_dict()["batch"])
print(FLAGS.__flags["folder"].value, "folder" in dir(FLAGS))
attempt("unknown", lambda: FLAGS.epochs)
attempt("set an unknown", lambda: setattr(FLAGS, "epochs", 3))
attempt("invalid", lambda: setattr(FLAGS, "folder", "bad"))
attempt("out of range", lambda: FLAGS(["program", "--batch=0"]))
delattr(FLAGS, "tag")
print("tag" in FLAGS)
FLAGS.folder, FLAGS.batch = "data", 1
try:
    tf.app.run(lambda argv: len(argv), ["program", "--unknown=1", "file"])
except SystemExit as stop:
    print("exit", stop.code)
