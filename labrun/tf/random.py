"""tf.random"""

from labrun.engine.ops.random import get_seed, set_random_seed, truncated_normal
from labrun.engine.ops.random import random_normal as normal
from labrun.engine.ops.random import random_uniform as uniform
from labrun.tf import _namespace

__getattr__, __dir__ = _namespace.public(__name__)
