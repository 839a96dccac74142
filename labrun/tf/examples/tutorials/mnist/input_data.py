"""The MNIST loader of TensorFlow's tutorials."""

from labrun.tf import _namespace
from labrun.tf.examples.tutorials.mnist._loader import read_data_sets

__getattr__, __dir__ = _namespace.public(__name__)
