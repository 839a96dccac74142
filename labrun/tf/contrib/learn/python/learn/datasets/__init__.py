"""tensorflow.contrib.learn.python.learn.datasets."""

from labrun.tf import _namespace
from labrun.tf.contrib.learn.python.learn.datasets import base, mnist
from labrun.tf.contrib.learn.python.learn.datasets._loading import load_dataset

__getattr__, __dir__ = _namespace.public(__name__)
