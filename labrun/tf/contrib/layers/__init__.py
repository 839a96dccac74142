"""tf.contrib.layers"""

from labrun.tf import _namespace
from labrun.tf.contrib.layers._initializers import variance_scaling_initializer, xavier_initializer
from labrun.tf.contrib.layers._initializers import xavier_initializer as xavier_initializer_conv2d
from labrun.tf.contrib.layers._regularizers import (
    apply_regularization,
    l1_l2_regularizer,
    l1_regularizer,
    l2_regularizer,
    sum_regularizer,
)

__getattr__, __dir__ = _namespace.public(__name__, "labrun.tf.contrib.layers._names_layers")
