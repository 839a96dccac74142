"""The CSV loaders, and what the data loaders return."""

from labrun.tf import _namespace
from labrun.tf.contrib.learn.python.learn.datasets._loading import (
    Dataset,
    load_csv_with_header,
    load_csv_without_header,
)
from labrun.tf.examples.tutorials.mnist._dataset import Datasets

__getattr__, __dir__ = _namespace.public(__name__)
