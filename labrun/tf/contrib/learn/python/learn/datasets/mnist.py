"""The MNIST loader under its original name, with its parts."""

from labrun.tf.examples.tutorials.mnist._dataset import DataSet
from labrun.tf.examples.tutorials.mnist._loader import (
    dense_to_one_hot,
    extract_images,
    extract_labels,
    load_mnist,
    read_data_sets,
)
