"""slim.learning"""

from labrun.tf import _namespace
from labrun.tf.contrib.layers._training import create_train_op
from labrun.tf.contrib.slim._loop import train

__getattr__, __dir__ = _namespace.public(__name__)
