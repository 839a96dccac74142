"""tf.random"""

from labrun.engine.ops.candidates import log_uniform_candidate_sampler, uniform_candidate_sampler
from labrun.engine.ops.random import get_seed, set_random_seed, truncated_normal
from labrun.engine.ops.random import random_normal as normal
from labrun.engine.ops.random import random_uniform as uniform
from labrun.engine.ops.sampling import categorical, multinomial
from labrun.engine.ops.sampling import random_gamma as gamma
from labrun.engine.ops.sampling import random_poisson as poisson
from labrun.engine.ops.sampling import random_shuffle as shuffle
from labrun.tf import _namespace

__getattr__, __dir__ = _namespace.public(__name__)
