"""A graph as a GraphDef message."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from tensorboard.compat.proto.graph_pb2 import GraphDef

from labrun.engine import dtypes
from labrun.engine.dtypes import DType
from labrun.engine.graph import Operation
from labrun.engine.plan.subgraph import Subgraph
from labrun.engine.shapes import Dims
from labrun.engine.tensor_shape import TensorShape
from labrun.tf._graph_files.attributes import saved_attributes, saved_shapes
from labrun.tf._graph_files.nodes import FRAME, UNSAVED, repeated_field

_PRODUCER = 134  # the GraphDef version of TensorFlow 1.15
_FIELDS: dict[Any, str] = {bool: "b", int: "i", float: "f", bytes: "s", DType: "type"}
_LISTED = {"float32", "float64", "int32", "int64", "bool"}  # one value stands for a uniform tensor


def write_shape(proto: Any, dims: Dims) -> None:
    proto.SetInParent()
    proto.unknown_rank = dims is None
    for size in dims or ():
        proto.dim.add(size=-1 if size is None else size)


def write_tensor(proto: Any, array: Any) -> None:
    dtype = dtypes.as_dtype(array.dtype)
    proto.dtype = dtype.as_datatype_enum
    write_shape(proto.tensor_shape, array.shape)
    if dtype is dtypes.string:
        proto.string_val.extend(array.flat)
    elif dtype.name in _LISTED and array.size and (array.size == 1 or not any(array.strides)):
        getattr(proto, repeated_field(dtype)).append(array.flat[0].item())
    else:
        proto.tensor_content = array.tobytes()


def _plain(value: Any) -> tuple[str | None, Any]:
    """The AttrValue field for a number, a text or a dtype, and what to put there."""
    value = value.item() if isinstance(value, np.generic) else value
    value = value.encode(errors="surrogateescape") if isinstance(value, str) else value
    field = _FIELDS.get(type(value))
    return field, value.as_datatype_enum if field == "type" else value


def _write_list(listed: Any, items: Any) -> bool:
    listed.SetInParent()
    if all(isinstance(item, TensorShape) for item in items):
        for item in items:
            write_shape(listed.shape.add(), item.sizes)
        return True
    fields, values = zip(*map(_plain, items), strict=True)
    field = "f" if set(fields) == {"i", "f"} else fields[0] if len(set(fields)) == 1 else None
    if field is not None:
        getattr(listed, field).extend(values)
    return field is not None


def _write_subgraph(proto: Any, subgraph: Subgraph) -> None:
    """A body's nodes are in the graph like any other, so their names are enough."""
    proto.name = subgraph.frame
    for part in ("params", "results", "targets"):
        _write_list(proto.attr[part].list, [element.name for element in getattr(subgraph, part)])


def _write_attr(attr: Any, value: Any) -> bool:
    """False for what is not plain data, such as a Python function."""
    field, plain = _plain(value)
    if field is not None:
        setattr(attr, field, plain)
    elif isinstance(value, np.ndarray):
        write_tensor(attr.tensor, value)
    elif isinstance(value, TensorShape):
        write_shape(attr.shape, value.sizes)
    elif isinstance(value, Subgraph) and value.frame:  # a dataset's function is in another graph
        _write_subgraph(attr.func, value)
    elif isinstance(value, list | tuple) and not isinstance(value, Subgraph):
        return _write_list(attr.list, value)
    else:
        return value is None
    return True


def write_nodes(graph: Any, ops: Iterable[Operation], add_shapes: bool) -> None:
    graph.versions.producer = _PRODUCER
    for op in ops:
        inputs = [x.name if x.value_index else x.op.name for x in op.inputs]
        inputs += [f"^{before.name}" for before in op.control_inputs]
        attrs = graph.node.add(name=op.name, op=op.type, input=inputs, device=op.device).attr
        given = saved_attributes(op)
        if unsaved := [key for key, value in given.items() if not _write_attr(attrs[key], value)]:
            _write_attr(attrs[UNSAVED], unsaved)
        if op.frame is not None:
            _write_attr(attrs[FRAME], op.frame)
        if add_shapes and op.outputs:
            shapes = attrs["_output_shapes"].list.shape
            for dims in saved_shapes(op):
                write_shape(shapes.add(), dims)


def graph_def(ops: Iterable[Operation], add_shapes: bool) -> Any:
    graph = GraphDef()
    write_nodes(graph, ops, add_shapes)
    return graph
