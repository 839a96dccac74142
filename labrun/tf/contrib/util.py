"""tf.contrib.util"""

from labrun.tf import _namespace
from labrun.tf import get_static_value as constant_value
from labrun.tf._graph_files.tensors import make_ndarray, make_tensor_proto

__getattr__, __dir__ = _namespace.public(__name__)
