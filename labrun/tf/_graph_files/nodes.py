"""The nodes of a GraphDef as plain Python values, and the order to build them in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from labrun.engine import dtypes
from labrun.engine.tensor_shape import TensorShape
from labrun.engine.values import Array, fit

FRAME = "_frame"  # the attribute that names the loop body or branch that a node is in
UNSAVED = "_unsaved"  # the attribute that lists those that could not be written

_REPEATED = {
    "float32": "float_val",
    "float64": "double_val",
    "float16": "half_val",
    "complex64": "scomplex_val",
    "complex128": "dcomplex_val",
    "int64": "int64_val",
    "uint32": "uint32_val",
    "uint64": "uint64_val",
    "bool": "bool_val",
    "string": "string_val",
}


def repeated_field(dtype: dtypes.DType) -> str:
    """Where a TensorProto lists values. The last one listed fills the rest of the tensor."""
    return _REPEATED.get(dtype.name, "int_val")


class Body(NamedTuple):
    """A Subgraph, by the names of its tensors and operations."""

    frame: str
    params: list[str]
    results: list[str]
    targets: list[str]


@dataclass
class Node:
    name: str
    type: str
    inputs: list[str]  # each with its output's number, as in "x:0"
    controls: list[str]
    attrs: dict[str, Any]
    device: str = ""
    problem: str = ""  # why it cannot run, if that is known already

    def tensors(self) -> list[str]:
        """All that it refers to, its bodies' included."""
        return self.inputs + [x for body in self._bodies() for x in body.params + body.results]

    def dependencies(self) -> Iterator[str]:
        targets = [name for body in self._bodies() for name in body.targets]
        return map(node_of, self.tensors() + self.controls + targets)

    def _bodies(self) -> list[Body]:
        return [value for value in self.attrs.values() if isinstance(value, Body)]


def node_of(tensor: str) -> str:
    return tensor.partition(":")[0]


def tensor_name(name: str) -> str:
    return name if ":" in name else f"{name}:0"


def read_nodes(graph_def: Any) -> dict[str, Node]:
    if type(graph_def).__name__ != "GraphDef":
        raise TypeError(f"Expected a tf.GraphDef, found {type(graph_def).__name__}.")
    nodes = {proto.name: _read_node(proto) for proto in graph_def.node}
    if len(nodes) < len(graph_def.node):
        raise ValueError("Two nodes of the GraphDef have one name.")
    return nodes


def in_order(nodes: Mapping[str, Node], wanted: Iterable[str]) -> Iterator[Node]:
    """The wanted nodes and all that they need, each after what it needs unless in a cycle."""
    seen: set[str] = set()
    path: list[tuple[Node | None, Iterator[str]]] = [(None, iter(wanted))]
    while path:
        node, needs = path[-1]
        name = next((name for name in needs if name not in seen), None)
        if name is None:
            path.pop()
            yield from [node] if node else []
        elif name in nodes:
            seen.add(name)
            path.append((nodes[name], nodes[name].dependencies()))
        else:
            raise ValueError(f"The GraphDef refers to the node '{name}', and lacks it.")


def _read_node(proto: Any) -> Node:
    inputs = [tensor_name(name) for name in proto.input if not name.startswith("^")]
    controls = [name[1:] for name in proto.input if name.startswith("^")]
    node = Node(proto.name, proto.op, inputs, controls, {}, proto.device)
    for key, value in proto.attr.items():
        try:
            node.attrs[key] = _read_attr(value)
        except (TypeError, ValueError) as error:
            node.problem = f"labrun cannot use its attribute {key} ({error})"
    if UNSAVED in node.attrs:
        node.problem = "it needs Python code or a dataset's function, which the file lacks"
    return node


def _read_attr(attr: Any) -> Any:
    field = attr.WhichOneof("value")
    if field == "list":
        listed = attr.list.ListFields()
        return [_read_value(kind.name, item) for kind, items in listed for item in items]
    return field and _read_value(field, getattr(attr, field))


def _read_value(field: str, value: Any) -> Any:
    match field:
        case "s":
            return value.decode(errors="surrogateescape")
        case "type":
            return dtypes.as_dtype(value)
        case "shape":
            return _read_shape(value)
        case "tensor":
            return read_tensor(value)
        case "func":
            if "results" not in value.attr:
                raise ValueError("it is a function that TensorFlow saved")
            parts = (value.attr[key].list.s for key in Body._fields[1:])
            return Body(value.name, *([name.decode() for name in part] for part in parts))
    return value


def _read_shape(proto: Any) -> TensorShape:
    sizes = [None if dimension.size < 0 else dimension.size for dimension in proto.dim]
    return TensorShape(None if proto.unknown_rank else sizes)


def read_tensor(proto: Any) -> Array:
    dtype, shape = dtypes.as_dtype(proto.dtype), tuple(d.size for d in proto.tensor_shape.dim)
    if content := proto.tensor_content:
        return np.frombuffer(content, dtype.numpy).reshape(shape)
    # Halves are listed as their bits, and complex numbers as pairs.
    listed_as = np.uint16 if dtype is dtypes.float16 else dtype.real_dtype.numpy
    values = np.array(list(getattr(proto, repeated_field(dtype))), listed_as)
    array = fit(values if values.dtype == dtype.numpy else values.view(dtype.numpy), shape)
    array.flags.writeable = False
    return array
