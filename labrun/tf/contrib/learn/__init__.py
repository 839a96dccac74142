"""Of tf.contrib.learn, only the MNIST loader: the rest is built on Estimator."""

from labrun.tf import _namespace
from labrun.tf.contrib.learn.python.learn import datasets

__getattr__, __dir__ = _namespace.public(__name__)
