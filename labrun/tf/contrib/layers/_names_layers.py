"""The layers themselves. Many programs want only an initializer or a regularizer."""

from labrun.tf.contrib.layers._normalizers import batch_norm, instance_norm, layer_norm
from labrun.tf.contrib.layers._plain import (
    avg_pool2d,
    dropout,
    embed_sequence,
    flatten,
    max_pool2d,
    one_hot_encoding,
    repeat,
    softmax,
    stack,
)
from labrun.tf.contrib.layers._training import optimize_loss
from labrun.tf.contrib.layers._weighted import (
    conv1d,
    conv2d,
    conv2d_transpose,
    convolution,
    fully_connected,
    linear,
    separable_conv2d,
)
from labrun.tf.contrib.layers._weighted import conv1d as convolution1d
from labrun.tf.contrib.layers._weighted import conv2d as convolution2d
from labrun.tf.contrib.layers._weighted import conv2d_transpose as convolution2d_transpose
from labrun.tf.contrib.layers._weighted import separable_conv2d as separable_convolution2d
