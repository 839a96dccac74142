"""Help TensorBoard draw the smallest graphs.

It draws a constant or a summary as a mark on another op, not as a node. A graph that is then left
with no edge comes out as a grey wedge, or blank. One more node after each result mends that.
"""

from __future__ import annotations

import itertools
from typing import Any

_SHAPES = "_output_shapes"


def drawable(graph_def: Any) -> Any:
    """The GraphDef itself, or a copy with labelled result nodes where it would have no edge."""
    nodes = [node for node in graph_def.node if not node.op.endswith("Summary")]
    used = {name.partition(":")[0] for node in nodes for name in node.input}
    if any(node.op != "Const" and node.name in used for node in nodes):
        return graph_def
    ends = [node for node in nodes if node.name not in used and _shapes(node)]
    copy = type(graph_def)()
    copy.CopyFrom(graph_def)
    taken = {node.name.partition("/")[0] for node in graph_def.node}
    for node in [node for node in ends if node.op != "Const"] or ends:
        if node.op == "Const":
            node = _follow(copy, node, "value", taken)
        _follow(copy, node, "result", taken)
    return copy


def _follow(graph_def: Any, node: Any, name: str, taken: set[str]) -> Any:
    names = itertools.chain([name], (f"{name}_{number}" for number in itertools.count(1)))
    name = next(name for name in names if name not in taken)
    taken.add(name)
    added = graph_def.node.add(name=name, op="Identity", input=[node.name])
    added.attr["added_by"].s = b"labrun, so that TensorBoard can draw this graph"
    added.attr[_SHAPES].list.shape.append(_shapes(node)[0])
    return added


def _shapes(node: Any) -> Any:
    return node.attr[_SHAPES].list.shape if _SHAPES in node.attr else ()
