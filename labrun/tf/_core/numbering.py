"""Keeping seeded random numbers in step with TensorFlow's.

Under a graph seed, a random op is seeded with the number of nodes built before it. Where
labrun does a job with fewer nodes than TensorFlow 1.15, the count is moved on by the rest.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from labrun.engine.graph import get_default_graph


def skip_nodes(count: int) -> None:
    get_default_graph().numbered += max(count, 0)


@contextmanager
def counted_as(count: int, even_if_more: bool = False) -> Iterator[None]:
    """Let what is built inside count as `count` nodes, if it has fewer."""
    graph = get_default_graph()
    end = graph.numbered + count
    yield
    graph.numbered = end if even_if_more else max(end, graph.numbered)
