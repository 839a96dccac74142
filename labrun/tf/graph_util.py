"""tf.graph_util"""

from labrun.tf import _namespace
from labrun.tf._graph_files.freeze import convert_variables_to_constants, extract_sub_graph
from labrun.tf._graph_files.rebuild import import_graph_def

__getattr__, __dir__ = _namespace.public(__name__)
