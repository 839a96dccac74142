"""tf.contrib.training"""

from labrun.tf import _namespace
from labrun.tf.contrib.training._hparams import HParams

__getattr__, __dir__ = _namespace.public(__name__)
