"""tensorflow.examples.tutorials.mnist."""

from labrun.tf import _namespace
from labrun.tf.examples.tutorials.mnist import input_data

__getattr__, __dir__ = _namespace.public(__name__)
