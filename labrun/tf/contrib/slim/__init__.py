"""tf.contrib.slim, which gathers the names of its neighbours."""

from labrun.tf import _namespace
from labrun.tf.contrib import layers, losses, metrics

__getattr__, __dir__ = _namespace.public(
    __name__,
    "labrun.tf.contrib.framework",
    "labrun.tf.contrib.layers",
    "labrun.tf.contrib.layers._names_layers",
)
