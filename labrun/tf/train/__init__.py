"""tf.train"""

from labrun.tf import _namespace

__getattr__, __dir__ = _namespace.public(
    __name__,
    "labrun.tf.train._names_training",
    "labrun.tf.train._names_saving",
    "labrun.tf.train._names_input",
    "labrun.tf.train._names_monitoring",
)
