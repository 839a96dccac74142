"""The logging functions that decide whether to log."""

import logging

import tensorflow as tf


class Echo(logging.Handler):
    def emit(self, record):
        if record.getMessage().startswith("lab:"):
            print(record.levelname, record.getMessage())


tf.get_logger().addHandler(Echo())
print(tf.logging.get_verbosity(), tf.logging.DEBUG, tf.logging.WARN, tf.logging.FATAL)
tf.get_logger().setLevel("INFO")
for step in range(4):
    tf.logging.log_first_n(tf.logging.INFO, "lab: first %d", 2, step)
for step in range(5):
    tf.logging.log_every_n(tf.logging.INFO, "lab: every %d", 2, step)
    tf.logging.log_if(tf.logging.WARN, "lab: if %d", step == 3, step)
tf.logging.log(tf.logging.INFO, "lab: %s", "log")
tf.logging.vlog(tf.logging.INFO, "lab: vlog")
tf.logging.warn("lab: warn")
tf.logging.fatal("lab: fatal")
