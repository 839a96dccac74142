"""tf.print's layout."""

import sys

import tensorflow as tf

sess = tf.Session()
table = tf.reshape(tf.range(16.0) / 3, [2, 8])
for inputs in [
    (tf.constant("alone"),),
    ("sum:", tf.constant(0.1), 3, [1, tf.constant([2, 3])]),
    (table, tf.constant([True, False])),
    (tf.ones([2, 1, 2]), tf.constant("text"), tf.constant(["a", "b"])),
]:
    sess.run(tf.print(*inputs, output_stream=sys.stdout))
sess.run(tf.print(table, table[0, 0], output_stream=sys.stdout, summarize=-1, sep="; "))
