"""tf.graph_util: cutting a GraphDef down, and turning its variables into constants."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from labrun.engine.errors import advised
from labrun.tf._graph_files.export import write_tensor
from labrun.tf._graph_files.nodes import in_order, read_nodes


def extract_sub_graph(graph_def: Any, dest_nodes: Sequence[str]) -> Any:
    nodes = read_nodes(graph_def)
    if isinstance(dest_nodes, str):
        raise TypeError(f"Expected a list of names, such as [{dest_nodes!r}].")
    for name in dest_nodes:
        if name not in nodes:
            # AssertionError is what TensorFlow raises here.
            raise advised(
                AssertionError(f"The graph has no node named '{name}'."),
                "Give the output a name, as in tf.identity(y, name='output'), and leave out ':0'.",
            )
    kept = {node.name for node in in_order(nodes, dest_nodes)}
    protos = [proto for proto in graph_def.node if proto.name in kept]
    return type(graph_def)(node=protos, versions=graph_def.versions)


def convert_variables_to_constants(
    sess: Any,
    input_graph_def: Any,
    output_node_names: Sequence[str],
    variable_names_whitelist: Collection[str] | None = None,
    variable_names_blacklist: Collection[str] | None = None,
) -> Any:
    graph_def = extract_sub_graph(input_graph_def, output_node_names)
    variables = [
        node
        for node in graph_def.node
        if node.op == "VariableV2"
        and (variable_names_whitelist is None or node.name in variable_names_whitelist)
        and node.name not in (variable_names_blacklist or ())
    ]
    values = sess.run([f"{node.name}:0" for node in variables])
    for node, value in zip(variables, values, strict=True):
        node.op = "Const"
        node.attr.clear()
        write_tensor(node.attr["value"].tensor, np.asarray(value, getattr(value, "dtype", object)))
        node.attr["dtype"].type = node.attr["value"].tensor.dtype
    return graph_def
