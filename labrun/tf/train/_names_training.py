"""What tf.train has for training: optimizers, the global step, schedules and averages."""

from labrun.tf.train._global_step import (
    create_global_step,
    get_global_step,
    get_or_create_global_step,
    global_step,
)
from labrun.tf.train._moving_average import ExponentialMovingAverage
from labrun.tf.train._optimizer import Optimizer
from labrun.tf.train._optimizers import (
    AdadeltaOptimizer,
    AdagradOptimizer,
    AdamOptimizer,
    FtrlOptimizer,
    GradientDescentOptimizer,
    MomentumOptimizer,
    RMSPropOptimizer,
)
from labrun.tf.train._schedules import (
    cosine_decay,
    exponential_decay,
    inverse_time_decay,
    natural_exp_decay,
    piecewise_constant,
    polynomial_decay,
)
from labrun.tf.train._schedules import piecewise_constant as piecewise_constant_decay
