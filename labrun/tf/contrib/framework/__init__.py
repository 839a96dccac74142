"""tf.contrib.framework"""

from labrun.tf import _namespace
from labrun.tf.contrib.framework._arg_scope import (
    add_arg_scope,
    arg_scope,
    current_arg_scope,
    has_arg_scope,
)
from labrun.tf.contrib.framework._variables import (
    add_model_variable,
    assign_from_checkpoint_fn,
    get_local_variables,
    get_model_variables,
    get_trainable_variables,
    get_variables,
    get_variables_by_name,
    get_variables_by_suffix,
    get_variables_to_restore,
    model_variable,
    variable,
)
from labrun.tf.python import _nest as nest
from labrun.tf.train._global_step import (
    create_global_step,
    get_global_step,
    get_or_create_global_step,
)

__getattr__, __dir__ = _namespace.public(__name__)
