"""Devices are chosen by a function, or taken from another node."""

import tensorflow as tf


def variables_on_cpu(op):
    return "/cpu:0" if op.node_def.op == "VariableV2" else "/gpu:1"


with tf.device(variables_on_cpu):
    weight = tf.get_variable("weight", initializer=lambda: tf.ones([2]), caching_device=None)
    doubled = weight * 2
    with tf.colocate_with(weight):
        print(tf.square(doubled).device)
    with tf.device(None):
        print(repr(tf.square(doubled).device))
print(weight.device, doubled.device)

with tf.Session(config=tf.ConfigProto(allow_soft_placement=True)) as sess:
    sess.run([tf.global_variables_initializer(), tf.tables_initializer()])
    print(sess.run(doubled), sess.list_devices()[0].name, tf.version.VERSION)
