"""The variable that counts a graph's training steps."""

from __future__ import annotations

from typing import Any

from labrun.engine import dtypes
from labrun.engine.graph import Graph, get_default_graph
from labrun.tf._core.graphs import GraphKeys
from labrun.tf._core.initializers import Zeros
from labrun.tf._core.scopes import get_variable
from labrun.tf._core.variables import Variable


def get_global_step(graph: Graph | None = None) -> Any:
    graph = graph or get_default_graph()
    collected = graph.get_collection(GraphKeys.GLOBAL_STEP)
    if collected:
        return collected[0]
    try:
        return graph.get_tensor_by_name("global_step:0")
    except KeyError:
        return None


def create_global_step(graph: Graph | None = None) -> Variable:
    graph = graph or get_default_graph()
    if get_global_step(graph) is not None:
        raise ValueError("The graph has a global step already: use get_or_create_global_step().")
    keys = [GraphKeys.GLOBAL_VARIABLES, GraphKeys.GLOBAL_STEP]
    with graph.as_default():
        return get_variable("global_step", [], dtypes.int64, Zeros(), None, False, keys)


def get_or_create_global_step(graph: Graph | None = None) -> Any:
    step = get_global_step(graph)
    return create_global_step(graph) if step is None else step


def global_step(sess: Any, global_step_tensor: Any) -> int:
    return int(sess.run(global_step_tensor))
