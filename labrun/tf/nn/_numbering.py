"""Keeping seeded random numbers in step with TensorFlow's.

Under a graph seed, a random op is seeded with the number of nodes built before it. Where
labrun does a job with fewer nodes than TensorFlow 1.15, empty nodes make up the difference.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from labrun.engine.graph import get_default_graph
from labrun.engine.ops.state import no_op


def skip_nodes(count: int) -> None:
    if get_default_graph().seed is not None:
        for _ in range(count):
            no_op("seed_spacer")


@contextmanager
def counted_as(count: int) -> Iterator[None]:
    """Let what is built inside count as `count` nodes, if it has fewer."""
    graph = get_default_graph()
    end = graph.version + count
    yield
    skip_nodes(end - graph.version)
