"""The names that nearly every program uses."""

from labrun.engine.autodiff import gradients
from labrun.engine.dtypes import (
    DType,
    as_dtype,
    complex64,
    complex128,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    string,
    uint8,
    uint16,
    uint32,
    uint64,
)
from labrun.engine.dtypes import bool_ as bool
from labrun.engine.dtypes import float16 as half
from labrun.engine.dtypes import float64 as double
from labrun.engine.errors import OpError
from labrun.engine.graph import (
    Graph,
    Operation,
    Tensor,
    get_default_graph,
    get_default_session,
    name_scope,
    reset_default_graph,
)
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.activations import sigmoid, tanh
from labrun.engine.ops.arithmetic import (
    abs,
    add,
    add_n,
    div,
    div_no_nan,
    divide,
    floor_div,
    floordiv,
    floormod,
    maximum,
    minimum,
    multiply,
    negative,
    pow,
    realdiv,
    square,
    squared_difference,
    subtract,
    truediv,
    truncatediv,
    truncatemod,
)
from labrun.engine.ops.arithmetic import floormod as mod
from labrun.engine.ops.broadcast import broadcast_to
from labrun.engine.ops.cast import cast, to_double, to_float, to_int32, to_int64
from labrun.engine.ops.create import (
    constant,
    fill,
    linspace,
    ones,
    ones_like,
    placeholder,
    placeholder_with_default,
    range,
    zeros,
    zeros_like,
)
from labrun.engine.ops.create import linspace as lin_space
from labrun.engine.ops.functions import (
    ceil,
    cos,
    exp,
    floor,
    log,
    log1p,
    reciprocal,
    round,
    rsqrt,
    sign,
    sin,
    sqrt,
)
from labrun.engine.ops.gather import (
    IndexedSlices,
    boolean_mask,
    gather,
    gather_nd,
    one_hot,
    scatter_nd,
    unsorted_segment_sum,
)
from labrun.engine.ops.layout import (
    concat,
    invert_permutation,
    reverse,
    split,
    stack,
    tile,
    transpose,
    unstack,
)
from labrun.engine.ops.layout import reverse as reverse_v2
from labrun.engine.ops.logic import (
    equal,
    greater,
    greater_equal,
    is_finite,
    is_inf,
    is_nan,
    less,
    less_equal,
    logical_and,
    logical_not,
    logical_or,
    logical_xor,
    not_equal,
    where,
    where_v2,
)
from labrun.engine.ops.matmul import matmul
from labrun.engine.ops.pad import pad
from labrun.engine.ops.random import (
    get_seed,
    random_normal,
    random_uniform,
    set_random_seed,
    truncated_normal,
)
from labrun.engine.ops.reduce import (
    argmax,
    argmin,
    cumsum,
    reduce_all,
    reduce_any,
    reduce_max,
    reduce_mean,
    reduce_min,
    reduce_prod,
    reduce_sum,
)
from labrun.engine.ops.reduce import argmax as arg_max
from labrun.engine.ops.reduce import argmin as arg_min
from labrun.engine.ops.shape import (
    expand_dims,
    identity,
    rank,
    reshape,
    shape,
    size,
    squeeze,
    stop_gradient,
)
from labrun.engine.ops.slicing import slice, strided_slice
from labrun.engine.ops.state import (
    assign,
    assign_add,
    assign_sub,
    group,
    is_variable_initialized,
    no_op,
    scatter_add,
    scatter_sub,
    scatter_update,
)
from labrun.engine.session import InteractiveSession, Session
from labrun.engine.tensor_shape import Dimension, TensorShape, dimension_value
from labrun.tf._core import methods as _methods
from labrun.tf._core.clipping import (
    clip_by_global_norm,
    clip_by_norm,
    clip_by_value,
    global_norm,
)
from labrun.tf._core.graphs import (
    GraphKeys,
    add_to_collection,
    add_to_collections,
    colocate_with,
    control_dependencies,
    device,
    disable_v2_behavior,
    executing_eagerly,
    get_collection,
    get_collection_ref,
    init_scope,
)
from labrun.tf._core.graphs import disable_v2_behavior as disable_eager_execution
from labrun.tf._core.graphs import disable_v2_behavior as disable_resource_variables
from labrun.tf._core.graphs import disable_v2_behavior as disable_v2_tensorshape
from labrun.tf._core.initializers import Constant as constant_initializer
from labrun.tf._core.initializers import Ones as ones_initializer
from labrun.tf._core.initializers import Orthogonal as orthogonal_initializer
from labrun.tf._core.initializers import RandomNormal as random_normal_initializer
from labrun.tf._core.initializers import RandomUniform as random_uniform_initializer
from labrun.tf._core.initializers import TruncatedNormal as truncated_normal_initializer
from labrun.tf._core.initializers import UniformUnitScaling as uniform_unit_scaling_initializer
from labrun.tf._core.initializers import VarianceScaling as variance_scaling_initializer
from labrun.tf._core.initializers import Zeros as zeros_initializer
from labrun.tf._core.initializers import glorot_normal as glorot_normal_initializer
from labrun.tf._core.initializers import glorot_uniform as glorot_uniform_initializer
from labrun.tf._core.scopes import (
    AUTO_REUSE,
    VariableScope,
    get_local_variable,
    get_variable,
    get_variable_scope,
    make_template,
    variable_scope,
)
from labrun.tf._core.variables import (
    Variable,
    global_variables,
    global_variables_initializer,
    local_variables,
    local_variables_initializer,
    model_variables,
    moving_average_variables,
    report_uninitialized_variables,
    tables_initializer,
    trainable_variables,
    variables_initializer,
)
from labrun.tf._core.variables import global_variables as all_variables
from labrun.tf._core.variables import global_variables_initializer as initialize_all_variables
from labrun.tf._core.variables import local_variables_initializer as initialize_local_variables
from labrun.tf._core.variables import tables_initializer as initialize_all_tables
from labrun.tf._core.variables import variables_initializer as initialize_variables

newaxis = None
_methods.bind()
