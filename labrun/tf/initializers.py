"""tf.initializers"""

from labrun.tf import _namespace
from labrun.tf._core.initializers import Constant as constant
from labrun.tf._core.initializers import Identity as identity
from labrun.tf._core.initializers import Ones as ones
from labrun.tf._core.initializers import Orthogonal as orthogonal
from labrun.tf._core.initializers import RandomNormal as random_normal
from labrun.tf._core.initializers import RandomUniform as random_uniform
from labrun.tf._core.initializers import TruncatedNormal as truncated_normal
from labrun.tf._core.initializers import UniformUnitScaling as uniform_unit_scaling
from labrun.tf._core.initializers import VarianceScaling as variance_scaling
from labrun.tf._core.initializers import Zeros as zeros
from labrun.tf._core.initializers import (
    glorot_normal,
    glorot_uniform,
    he_normal,
    he_uniform,
    lecun_normal,
    lecun_uniform,
)
from labrun.tf._core.variables import global_variables_initializer as global_variables
from labrun.tf._core.variables import local_variables_initializer as local_variables
from labrun.tf._core.variables import variables_initializer as variables

__getattr__, __dir__ = _namespace.public(__name__)
