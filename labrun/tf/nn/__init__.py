"""tf.nn"""

from labrun.engine.ops.activations import (
    elu,
    leaky_relu,
    relu,
    relu6,
    selu,
    sigmoid,
    softplus,
    softsign,
    tanh,
)
from labrun.engine.ops.reduce import l2_loss
from labrun.tf import _namespace
from labrun.tf.nn._composed import bias_add, crelu, relu_layer, swish, xw_plus_b, zero_fraction
from labrun.tf.nn._dropout import dropout
from labrun.tf.nn._softmax import (
    log_softmax,
    sigmoid_cross_entropy_with_logits,
    softmax,
    softmax_cross_entropy_with_logits,
    softmax_cross_entropy_with_logits_v2,
    sparse_softmax_cross_entropy_with_logits,
    weighted_cross_entropy_with_logits,
)

__getattr__, __dir__ = _namespace.public(
    __name__, "labrun.tf.nn._names_layers", "labrun.tf.nn._names_recurrent"
)
