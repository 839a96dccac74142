"""arg_scope, model variables, end points, and restoring a part of a network."""

import numpy as np
import tensorflow as tf
import tensorflow.contrib.slim as slim
from tensorflow.contrib import framework
from tensorflow.contrib.layers.python.layers import batch_norm, regularizers


def names(variables):
    return [v.op.name for v in variables]


@slim.add_arg_scope
def describe(colour="none", size=0):
    return colour, size


with slim.arg_scope([describe], colour="red", size=1) as saved:
    with framework.arg_scope([describe], size=2):
        print(describe(), describe(colour="blue"), len(framework.current_arg_scope()))
    print(describe())
print(describe(), framework.has_arg_scope(describe), framework.has_arg_scope(names))
with slim.arg_scope(saved):
    print(describe())


def network(images, reuse=None):
    shared = dict(weights_regularizer=regularizers.l2_regularizer(0.01), outputs_collections="ends")
    with tf.variable_scope("net", reuse=reuse):
        with slim.arg_scope([slim.conv2d, slim.fully_connected], **shared):
            with slim.arg_scope([slim.conv2d], normalizer_fn=batch_norm):
                net = slim.repeat(images, 2, slim.conv2d, 2, [3, 3], scope="conv")
            net = slim.max_pool2d(net, [2, 2], scope="pool", outputs_collections="ends")
            groups = {"weights": ["kept"], "biases": []}
            return slim.fully_connected(slim.flatten(net), 2, None, variables_collections=groups)


tf.set_random_seed(2)
images = tf.constant(np.random.RandomState(0).randn(3, 4, 4, 1), tf.float32)
logits = network(images)
print(list(slim.utils.convert_collection_to_dict("ends", clear_collection=True)))
again = network(images, reuse=True)
print(len(tf.losses.get_regularization_losses()), names(tf.get_collection("kept")))
slim.utils.collect_named_outputs("last", "logits", again)
print(list(slim.utils.convert_collection_to_dict("last")))
extra = slim.variable("extra", [2], initializer=tf.ones_initializer(), device="/cpu:0")
slim.model_variable("part", [1], initializer=tf.zeros_initializer())
print(names(slim.get_model_variables()))
slim.add_model_variable(extra)
print(names(slim.get_model_variables()[-2:]), names(slim.get_local_variables()))
print(names(slim.get_variables("net/conv/conv_2")), names(slim.get_trainable_variables("net/f")))
print(names(slim.get_variables_by_name("beta")), names(slim.get_variables_by_suffix("ses")))
trunk = slim.get_variables_to_restore(include=["net"], exclude=["net/fully"])
print(names(trunk), framework.nest.flatten([1, (2, 3)]))
print(slim.model_analyzer.analyze_vars(trunk[:2], print_info=True))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    print(*sess.run([logits, again]))
    path = tf.train.Saver(trunk).save(sess, "./trunk")
    trunk[0].load(np.zeros([3, 3, 1, 2]))
    slim.assign_from_checkpoint_fn(path, trunk + [extra], ignore_missing_vars=True)(sess)
    print(sess.run(logits))
