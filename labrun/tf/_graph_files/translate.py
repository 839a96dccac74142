"""Where TensorFlow's graphs say the same as labrun's in other ops."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from labrun.engine.tensor_shape import TensorShape
from labrun.tf._graph_files.nodes import FRAME, Body, Node, in_order, node_of

Place = tuple[tuple[str, int], ...]  # the predicate and side of each branch around, outer first

BRANCHING = "TensorFlow cond"  # a node that has yet to find what its branches capture

_SAME_OPS = {
    "Variable": "VariableV2",
    "VarHandleOp": "VariableV2",
    "ReadVariableOp": "Identity",
    "AssignVariableOp": "Assign",
    "AssignAddVariableOp": "AssignAdd",
    "AssignSubVariableOp": "AssignSub",
    "VarIsInitializedOp": "IsVariableInitialized",
    "BatchMatMul": "BatchMatMulV2",
    "FusedBatchNorm": "FusedBatchNormV3",
    "FusedBatchNormV2": "FusedBatchNormV3",
}
_OF_LOOPS = {"Enter", "RefEnter", "LoopCond", "NextIteration", "Exit", "TensorArrayV3"}
# Attributes that change a result, and the one value that labrun's ops assume of each.
_ASSUMED = {"data_format": "NHWC", "batch_dims": 0, "update_slots": True}
_SCALAR_PLACEHOLDERS_SINCE = 22  # before this GraphDef version, shape [] meant any shape


def translate(nodes: dict[str, Node], version: int) -> dict[str, Node]:
    ways_back = {node.name for node in nodes.values() if node.type.endswith("NextIteration")}
    for node in nodes.values():
        node.type = _SAME_OPS.get(node.type, node.type)
        if node.type in _OF_LOOPS:
            node.problem = "labrun cannot rebuild a loop that TensorFlow saved, such as an RNN's"
        if node.type == "Merge":  # a graph here has no cycles, so a loop's way back is cut
            node.inputs = [name for name in node.inputs if node_of(name) not in ways_back]
        assumed = _ASSUMED | ({"use_nesterov": False} if node.type == "ApplyAdam" else {})
        for key in assumed.keys() & node.attrs.keys():
            if node.attrs[key] != assumed[key]:
                node.problem = f"labrun has that op only with {key}={assumed[key]!r}"
        old = node.type == "Placeholder" and 0 < version < _SCALAR_PLACEHOLDERS_SINCE
        if old and node.attrs.get("shape", TensorShape(None)).sizes == ():
            node.attrs["shape"] = TensorShape(None)
    if not any(node.type == "Merge" for node in nodes.values()):
        return nodes
    return {node.name: node for node in _Branches(nodes).rewritten()}


class _Branches:
    """Switch ... Merge  ->  nodes in the frames of a Cond.

    TensorFlow sends each value into a branch through a Switch, whose output 0 is alive if the
    predicate is false and output 1 if it is true. A Merge takes whichever input is alive.
    """

    def __init__(self, nodes: dict[str, Node]) -> None:
        self._nodes = nodes
        self._passed_on: dict[str, str] = {}  # the tensor behind each output of a Switch
        self._within: dict[str, Place] = {}
        self._conds: dict[tuple[str, str], Node] = {}

    def rewritten(self) -> Iterator[Node]:
        for node in list(in_order(self._nodes, self._nodes)):
            places = [self._place(name) for name in [*node.inputs, *node.controls]]
            place = max(places, key=len, default=())
            node.inputs = [self._passed_on.get(name, name) for name in node.inputs]
            if node.type in ("Switch", "RefSwitch") and (predicate := self._predicate(node)):
                for side in (0, 1):
                    self._passed_on[f"{node.name}:{side}"] = node.inputs[0]
                    self._within[f"{node.name}:{side}"] = (*place, (predicate, side))
                node.type, node.inputs = "Identity", node.inputs[:1]
            elif node.type == "Merge" and _are_two_sides(places):
                place = place[:-1]
                if re.search(r"(^|/)Merge(_\d+)?$", node.name):
                    yield from self._merge(node, places)
                else:  # a gradient's, which as a second Cond would draw random numbers anew
                    node.inputs, node.problem = (
                        [],
                        "it is the gradient of a cond that TensorFlow saved",
                    )
            self._within[node.name] = place
            yield _placed(node, place)

    def _place(self, name: str) -> Place:
        return self._within.get(name) or self._within.get(node_of(name), ())

    def _predicate(self, switch: Node) -> str | None:
        """The tensor that decides, behind its copies. None if the Switch is a loop's."""
        tensor = switch.inputs[1]
        while (source := self._nodes[node_of(tensor)]).type == "Identity" and not source.controls:
            tensor = source.inputs[0]
        return None if source.type == "LoopCond" else tensor

    def _merge(self, merge: Node, places: list[Place]) -> Iterator[Node]:
        """The Merges of one tf.cond share a Cond, so that a branch runs once for all of them."""
        *outer, (predicate, _) = places[0]
        scope = posixpath.dirname(merge.name)
        if (scope, predicate) not in self._conds:
            frames = [_frame((*outer, (predicate, side))) for side in (0, 1)]
            bodies = {str(side): Body(frame, [], [], []) for side, frame in enumerate(frames)}
            cond = Node(f"{merge.name}/Cond", BRANCHING, [predicate], [], bodies)
            self._conds[scope, predicate] = cond
            yield _placed(cond, tuple(outer))
        cond = self._conds[scope, predicate]
        position = len(cond.attrs["0"].results)
        for tensor, place in zip(merge.inputs, places, strict=True):
            cond.attrs[str(place[-1][1])].results.append(tensor)
        merge.type, merge.inputs, merge.attrs = "Identity", [f"{cond.name}:{position}"], {}


def _are_two_sides(places: list[Place]) -> bool:
    if len(places) != 2 or not all(places):
        return False
    *outer, (predicate, side) = places[0]
    return places[1] == (*outer, (predicate, 1 - side))


def _frame(place: Place) -> str:
    return "/".join(f"{node_of(name)}_{name.partition(':')[2]}_is_{side}" for name, side in place)


def _placed(node: Node, place: Place) -> Node:
    if place:
        node.attrs[FRAME] = _frame(place)
    return node
