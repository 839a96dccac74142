"""A graph as a GraphDef message."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from tensorboard.compat.proto.graph_pb2 import GraphDef

from labrun.engine import dtypes
from labrun.engine.dtypes import DType
from labrun.engine.graph import Operation
from labrun.engine.shapes import Dims
from labrun.engine.tensor_shape import TensorShape

_PRODUCER = 134  # the GraphDef version of TensorFlow 1.15
_FIELDS: dict[Any, str] = {bool: "b", int: "i", float: "f", bytes: "s", DType: "type"}
# Where a TensorProto keeps one value that fills the whole tensor.
_REPEATED = {
    "float32": "float_val",
    "float64": "double_val",
    "int32": "int_val",
    "int64": "int64_val",
    "bool": "bool_val",
}


def _write_shape(proto: Any, dims: Dims) -> None:
    proto.SetInParent()
    proto.unknown_rank = dims is None
    for size in dims or ():
        proto.dim.add(size=-1 if size is None else size)


def write_tensor(proto: Any, array: Any) -> None:
    dtype = dtypes.as_dtype(array.dtype)
    proto.dtype = dtype.as_datatype_enum
    _write_shape(proto.tensor_shape, array.shape)
    if dtype is dtypes.string:
        proto.string_val.extend(array.flat)
    elif dtype.name in _REPEATED and array.size and (array.size == 1 or not any(array.strides)):
        getattr(proto, _REPEATED[dtype.name]).append(array.flat[0].item())
    else:
        proto.tensor_content = array.tobytes()


def _plain(value: Any) -> tuple[str | None, Any]:
    """The AttrValue field for a number, a text or a dtype, and what to put there."""
    value = value.item() if isinstance(value, np.generic) else value
    value = value.encode() if isinstance(value, str) else value
    field = _FIELDS.get(type(value))
    return field, value.as_datatype_enum if field == "type" else value


def _write_attr(attrs: Any, key: str, value: Any) -> None:
    if isinstance(value, np.ndarray):
        write_tensor(attrs[key].tensor, value)
    elif isinstance(value, TensorShape):
        _write_shape(attrs[key].shape, value.sizes)
    elif type(value) in (list, tuple):
        listed = attrs[key].list
        listed.SetInParent()
        for item in value:
            field, plain = _plain(item)
            if isinstance(item, TensorShape):
                _write_shape(listed.shape.add(), item.sizes)
            elif field is not None:
                getattr(listed, field).append(plain)
    else:
        field, plain = _plain(value)
        if field is not None:
            setattr(attrs[key], field, plain)


def graph_def(ops: Iterable[Operation], add_shapes: bool) -> Any:
    graph = GraphDef()
    graph.versions.producer = _PRODUCER
    for op in ops:
        inputs = [x.name if x.value_index else x.op.name for x in op.inputs]
        inputs += [f"^{before.name}" for before in op.control_inputs]
        node = graph.node.add(name=op.name, op=op.type, input=inputs, device=op.device)
        shared = [*op.definition.marked(""), *op.definition.marked("ref")]
        if shared:
            _write_attr(node.attr, "T", op.inputs[shared[0]].dtype.base_dtype)
        for key, value in op.attrs.items():
            _write_attr(node.attr, key, value)
        if add_shapes and op.outputs:
            _write_attr(node.attr, "_output_shapes", [output.shape for output in op.outputs])
    return graph
