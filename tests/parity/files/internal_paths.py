"""The paths inside TensorFlow that course scripts import from lead to the public names."""

import importlib

import tensorflow as tf
from tensorflow.python.client import device_lib
from tensorflow.python.framework import constant_op, dtypes, ops
from tensorflow.python.ops.math_ops import reduce_sum
from tensorflow.python.training import moving_averages
from tensorflow.python.util import nest

NAMES = """
python.client.session.Session
python.framework.errors.NotFoundError python.framework.importer.import_graph_def
python.framework.random_seed.set_random_seed python.framework.tensor_shape.TensorShape
python.ops.array_ops.concat python.ops.clip_ops.clip_by_norm python.ops.control_flow_ops.group
python.ops.gradients.gradients python.ops.init_ops.zeros_initializer
python.ops.random_ops.random_uniform python.ops.state_ops.assign
python.ops.variable_scope.get_variable python.ops.variables.global_variables
python.platform.app.run python.platform.flags.FLAGS python.platform.tf_logging.info
python.training.adam.AdamOptimizer python.training.checkpoint_utils.list_variables
python.training.gradient_descent.GradientDescentOptimizer python.training.optimizer.Optimizer
python.training.saver.Saver python.training.session_run_hook.SessionRunHook
python.training.training.latest_checkpoint python.training.training_util.get_global_step
python.util.compat.as_bytes core.example.example_pb2.Example core.example.feature_pb2.Feature
core.framework.attr_value_pb2.AttrValue core.framework.graph_pb2.GraphDef
core.framework.node_def_pb2.NodeDef core.framework.summary_pb2.Summary
core.protobuf.config_pb2.ConfigProto core.protobuf.meta_graph_pb2.MetaGraphDef
core.protobuf.saver_pb2.SaverDef core.util.event_pb2.Event
"""
for path in NAMES.split():
    module, name = ("tensorflow." + path).rsplit(".", 1)
    found = getattr(importlib.import_module(module), name)
    homes = [tf, tf.train, tf.errors, tf.app, tf.flags, tf.logging, tf.compat]
    print(name, any(getattr(home, name, None) is found for home in homes))

print(constant_op.constant([1, 2]))
ops.reset_default_graph()
print(tf.get_default_graph().get_operations(), dtypes.float32, ops.GraphKeys.UPDATE_OPS)
average = tf.Variable(1.0)
update = moving_averages.assign_moving_average(average, reduce_sum([1.0, 2.0]), 0.5, False)
with tf.Session() as sess:
    sess.run(average.initializer)
    print(sess.run(update))
device = device_lib.list_local_devices()[0]
print(device.name, device.device_type)
tree = {"b": (1, [2]), "a": 3}
print(nest.flatten(tree), nest.pack_sequence_as(tree, [4, 5, 6]), nest.is_sequence("text"))
print(nest.map_structure(str, tree), nest.flatten_up_to([0, 0], [1, [2]]), nest.is_nested([]))
for action in [nest.pack_sequence_as, nest.assert_same_structure]:
    try:
        action([0, 0], [1])
    except ValueError:
        print("ValueError")
