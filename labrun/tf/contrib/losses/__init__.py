"""tf.contrib.losses"""

from labrun.tf import _namespace
from labrun.tf.contrib.losses._older import (
    absolute_difference,
    log_loss,
    mean_squared_error,
    sigmoid_cross_entropy,
    softmax_cross_entropy,
    sparse_softmax_cross_entropy,
)
from labrun.tf.losses._collected import (
    add_loss,
    get_losses,
    get_regularization_losses,
    get_total_loss,
)

__getattr__, __dir__ = _namespace.public(__name__)
