"""Between arrays and TensorProto messages."""

from typing import Any

from tensorboard.compat.proto.tensor_pb2 import TensorProto

from labrun.engine import dtypes
from labrun.engine.tensor_shape import TensorShape
from labrun.engine.values import Array, fit, to_array
from labrun.tf._graph_files.export import write_tensor
from labrun.tf._graph_files.nodes import read_tensor


def make_tensor_proto(values: Any, dtype: Any = None, shape: Any = None) -> Any:
    array = to_array(values, None if dtype is None else dtypes.as_dtype(dtype))
    if shape is not None:
        array = fit(array, tuple(TensorShape(shape).as_list()))
    proto = TensorProto()
    write_tensor(proto, array)
    return proto


def make_ndarray(tensor: Any) -> Array:
    return read_tensor(tensor).copy()
