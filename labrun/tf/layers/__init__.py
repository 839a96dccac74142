"""tf.layers"""

from labrun.tf import _namespace
from labrun.tf.layers._base import Layer

__getattr__, __dir__ = _namespace.public(__name__, "labrun.tf.layers._names_layers")
