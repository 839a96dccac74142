"""What the data loaders return."""

from labrun.tf.examples.tutorials.mnist._dataset import Datasets
