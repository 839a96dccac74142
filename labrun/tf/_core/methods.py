"""The methods of graphs and nodes that need protocol buffers, which the engine does without."""

from __future__ import annotations

from typing import Any

from labrun.engine.graph import Graph, Operation
from labrun.engine.session import Session


def _as_graph_def(graph: Graph, from_version: int | None = None, add_shapes: bool = False) -> Any:
    from labrun.tf._graph_files.export import graph_def

    return graph_def(graph.get_operations(), add_shapes)


def _node_def(op: Operation) -> Any:
    from labrun.tf._graph_files.export import graph_def

    return graph_def([op], add_shapes=False).node[0]


def _list_devices(session: Session) -> list[Any]:
    from labrun.tf.python._devices import DeviceAttributes

    name = "/job:localhost/replica:0/task:0/device:CPU:0"
    return [DeviceAttributes(name=name, device_type="CPU")]


def bind() -> None:
    methods: list[tuple[type, str, Any]] = [
        (Graph, "as_graph_def", _as_graph_def),
        (Operation, "node_def", property(_node_def)),
        (Operation, "__str__", lambda op: str(_node_def(op))),
        (Session, "list_devices", _list_devices),
        (Session, "graph_def", property(lambda session: _as_graph_def(session.graph))),
    ]
    for owner, name, method in methods:
        setattr(owner, name, method)
