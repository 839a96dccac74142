"""Help TensorBoard draw the smallest graphs.

It draws a constant as a mark on the op that uses it, not as a node. A graph that is then left
with no edge comes out as a grey wedge, or blank. One more node after each result mends that.
"""

from __future__ import annotations

from typing import Any

RESULT_NAME = "result (labrun)"


def drawable(graph_def: Any) -> Any:
    """The GraphDef itself, or a copy with labelled result nodes where it would have no edge."""
    drawn = {node.name for node in graph_def.node if node.op != "Const"}
    inputs = [name.partition(":")[0] for node in graph_def.node for name in node.input]
    if not drawn.isdisjoint(inputs):
        return graph_def
    copy = type(graph_def)()
    copy.CopyFrom(graph_def)
    used = set(inputs)
    results = [node for node in graph_def.node if node.name not in used and _shapes(node)]
    for number, node in enumerate(results):
        name = f"{RESULT_NAME} {number + 1}" if len(results) > 1 else RESULT_NAME
        added = copy.node.add(name=name, op="Identity", input=[node.name])
        added.attr["_output_shapes"].list.shape.append(_shapes(node)[0])
    return copy


def _shapes(node: Any) -> Any:
    return node.attr["_output_shapes"].list.shape if "_output_shapes" in node.attr else ()
