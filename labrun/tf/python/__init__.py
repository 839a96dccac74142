"""tensorflow.python: the paths inside TensorFlow from which course scripts import."""

from labrun.tf import _namespace
from labrun.tf.python import _paths

_paths.add_paths(
    __name__,
    {
        "labrun.tf": [
            "client.session",
            "framework.constant_op",
            "framework.dtypes",
            "framework.importer",
            "framework.ops",
            "framework.random_seed",
            "framework.tensor_shape",
            "ops.array_ops",
            "ops.clip_ops",
            "ops.control_flow_ops",
            "ops.functional_ops",
            "ops.gradients",
            "ops.init_ops",
            "ops.math_ops",
            "ops.random_ops",
            "ops.state_ops",
            "ops.variable_scope",
            "ops.variables",
        ],
        "labrun.tf.app": ["platform.app"],
        "labrun.tf.compat": ["util.compat"],
        "labrun.tf.errors": ["framework.errors"],
        "labrun.tf.flags": ["platform.flags"],
        "labrun.tf.gfile": ["platform.gfile"],
        "labrun.tf.graph_util": ["framework.graph_util"],
        "labrun.tf.logging": ["platform.tf_logging"],
        "labrun.tf.nn": ["ops.embedding_ops", "ops.nn", "ops.nn_ops", "ops.rnn"],
        "labrun.tf.nn.rnn_cell": ["ops.rnn_cell", "ops.rnn_cell_impl"],
        "labrun.tf.python._devices": ["client.device_lib"],
        "labrun.tf.python._nest": ["util.nest"],
        "labrun.tf.train": [
            "training.adam",
            "training.checkpoint_utils",
            "training.gradient_descent",
            "training.optimizer",
            "training.saver",
            "training.session_run_hook",
            "training.training",
            "training.training_util",
        ],
        "labrun.tf.train._checkpoint_reader": ["pywrap_tensorflow", "tools.inspect_checkpoint"],
        "labrun.tf.train._moving_average": ["training.moving_averages"],
    },
)

__getattr__, __dir__ = _namespace.public(__name__)
