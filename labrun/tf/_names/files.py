"""Graph files and logging."""

from labrun.tf._graph_files.rebuild import import_graph_def
from labrun.tf._graph_files.tensors import make_ndarray, make_tensor_proto
from labrun.tf._platform.logger import get_logger
