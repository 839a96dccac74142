"""The ready-made layers. A recurrent cell needs only the base class, and so does not load them."""

from labrun.tf.layers._affine import Dense
from labrun.tf.layers._batch_norm import BatchNormalization
from labrun.tf.layers._convolutional import (
    AveragePooling1D,
    AveragePooling2D,
    Conv1D,
    Conv2D,
    Conv2DTranspose,
    MaxPooling1D,
    MaxPooling2D,
    SeparableConv2D,
)
from labrun.tf.layers._functional import (
    average_pooling1d,
    average_pooling2d,
    batch_normalization,
    conv1d,
    conv2d,
    conv2d_transpose,
    dense,
    dropout,
    flatten,
    max_pooling1d,
    max_pooling2d,
    separable_conv2d,
)
from labrun.tf.layers._plain import Dropout, Flatten
