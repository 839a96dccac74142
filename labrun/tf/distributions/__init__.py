"""tf.distributions"""

from labrun.tf import _namespace
from labrun.tf.distributions._base import Distribution, kl_divergence
from labrun.tf.distributions._continuous import Normal, Uniform
from labrun.tf.distributions._discrete import Bernoulli, Categorical

__getattr__, __dir__ = _namespace.public(__name__)
