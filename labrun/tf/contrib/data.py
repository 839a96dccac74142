"""tf.contrib.data"""

from labrun.tf import _namespace
from labrun.tf.data._dataset import AUTOTUNE
from labrun.tf.data._transformations import (
    ignore_errors,
    map_and_batch,
    shuffle_and_repeat,
    unbatch,
)

__getattr__, __dir__ = _namespace.public(__name__)
