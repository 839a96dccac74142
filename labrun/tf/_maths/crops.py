"""A random part of a tensor."""

from __future__ import annotations

from typing import Any

from labrun.engine import dtypes
from labrun.engine.graph import Tensor, graph_of, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops import slicing
from labrun.engine.ops.checks import assert_that
from labrun.engine.ops.random import random_uniform
from labrun.engine.ops.reduce import reduce_all
from labrun.engine.ops.shape import identity, shape


def random_crop(value: Any, size: Any, seed: int | None = None, name: str | None = None) -> Tensor:
    # As many nodes as TensorFlow builds, since their count is the draw's seed.
    with name_scope(name, "random_crop", [value, size]) as scope:
        value = convert_to_tensor(value, name="value")
        size = convert_to_tensor(size, dtypes.int32, "size")
        whole, complaint = shape(value), "The crop is larger than the tensor:"
        fits = assert_that(reduce_all(whole >= size), [complaint, size, whole], summarize=-1)
        with graph_of([value]).control_dependencies([fits]):
            choices = identity(whole) - size + 1
        drawn = random_uniform(shape(whole), 0, dtypes.int32.max, dtypes.int32, seed)
        return slicing.slice(value, drawn % choices, size, scope)
