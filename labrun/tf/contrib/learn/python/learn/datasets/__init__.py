"""tensorflow.contrib.learn.python.learn.datasets."""

from labrun.tf.contrib.learn.python.learn.datasets import base, mnist
