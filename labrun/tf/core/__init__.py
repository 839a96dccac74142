"""tensorflow.core: the modules of TensorFlow's protocol buffer messages."""

from labrun.tf import _namespace
from labrun.tf.python import _paths

_SHIPPED_BY_TENSORBOARD = [
    "framework.attr_value_pb2",
    "framework.graph_pb2",
    "framework.node_def_pb2",
    "framework.summary_pb2",
    "protobuf.config_pb2",
    "protobuf.meta_graph_pb2",
    "protobuf.saver_pb2",
    "util.event_pb2",
]

_paths.add_paths(
    __name__,
    {f"tensorboard.compat.proto.{path.split('.')[1]}": [path] for path in _SHIPPED_BY_TENSORBOARD}
    | {"labrun.formats.example": ["example.example_pb2", "example.feature_pb2"]},
)

__getattr__, __dir__ = _namespace.public(__name__)
