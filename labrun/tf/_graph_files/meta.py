"""A MetaGraphDef: a GraphDef with the graph's collections and the names of its Saver's nodes."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from tensorboard.compat.proto.meta_graph_pb2 import MetaGraphDef
from tensorboard.compat.proto.variable_pb2 import VariableDef

import labrun
from labrun import tf
from labrun.engine.graph import Graph, Operation, get_default_graph
from labrun.engine.node import Operand
from labrun.formats.files import AnyPath
from labrun.tf._core.variables import Variable
from labrun.tf._graph_files.export import write_nodes
from labrun.tf._graph_files.messages import write_message
from labrun.tf.compat._text import as_bytes

# In these, a variable is stored as a whole. In any other it is stored as its tensor's name.
_OF_VARIABLES = {
    "variables",
    "trainable_variables",
    "local_variables",
    "model_variables",
    "moving_average_variables",
    "metric_variables",
    "global_step",
}
# In these, TensorFlow stores objects of its own.
_OF_OBJECTS = {"cond_context", "while_context", "queue_runners", "savers"}


def export_meta_graph(
    filename: AnyPath | None = None,
    *,
    graph_def: Any = None,
    saver_def: Any = None,
    collection_list: Sequence[str] | None = None,
    as_text: bool = False,
    graph: Graph | None = None,
    clear_devices: bool = False,
) -> Any:
    graph = graph or get_default_graph()
    meta = MetaGraphDef(graph_def=graph_def, saver_def=saver_def)
    meta.meta_info_def.tensorflow_version = tf.VERSION  # which TensorFlow parses as numbers
    meta.meta_info_def.tensorflow_git_version = f"labrun {labrun.__version__}"
    if graph_def is None:
        write_nodes(meta.graph_def, graph.get_operations(), add_shapes=True)
    if clear_devices:
        forget_devices(meta.graph_def)
    for key in graph.get_all_collection_keys() if collection_list is None else collection_list:
        if items := graph.get_collection(key):
            _write_collection(meta.collection_def, key, items)
    if filename:
        write_message(meta, os.fsdecode(filename), as_text)
    return meta


def forget_devices(graph_def: Any) -> None:
    for node in graph_def.node:
        node.device = ""


def _write_collection(protos: Any, key: str, items: list[Any]) -> None:
    """As in TensorFlow, a collection of other Python objects is left out."""

    def all_are(kind: Any) -> bool:
        return all(isinstance(item, kind) for item in items)

    if key in _OF_VARIABLES and all_are(Variable):
        protos[key].bytes_list.value.extend(_describe(v).SerializeToString() for v in items)
    elif all_are(Operand | Operation):
        protos[key].node_list.value.extend(item.name for item in items)
    elif all_are(str | bytes):
        protos[key].bytes_list.value.extend(map(as_bytes, items))
    elif all_are(int):
        protos[key].int64_list.value.extend(map(int, items))
    elif all_are(int | float):
        protos[key].float_list.value.extend(items)


def _describe(variable: Variable) -> Any:
    return VariableDef(
        variable_name=variable.name,
        initial_value_name=variable.initial_value.name,
        initializer_name=variable.initializer.name,
        snapshot_name=variable.value().name,
        trainable=variable.trainable,
    )


def import_collections(protos: Mapping[str, Any], prefix: str) -> None:
    """Fill the default graph's collections with the nodes that were imported under `prefix`."""
    graph = get_default_graph()
    variables: dict[str, Variable] = {}

    def element(name: str) -> Any:
        return graph.as_graph_element(prefix + name)

    def variable(content: bytes) -> Variable:
        proto = VariableDef.FromString(content)
        if proto.variable_name not in variables:
            nodes = element(proto.initializer_name), element(proto.snapshot_name)
            variables[proto.variable_name] = Variable.from_nodes(*nodes, proto.trainable)
        return variables[proto.variable_name]

    for key in sorted(protos.keys() - _OF_OBJECTS):
        kind = protos[key].WhichOneof("kind")
        items = getattr(protos[key], kind).value if kind else []
        if kind == "node_list":
            items = map(element, items)
        elif key in _OF_VARIABLES:
            items = map(variable, items)
        graph.get_collection_ref(key).extend(items)
