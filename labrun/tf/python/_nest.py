"""tensorflow.python.util.nest."""

from collections.abc import Sequence
from typing import Any

from labrun.engine import nest
from labrun.engine.nest import (
    assert_same_structure,
    flatten,
    flatten_up_to,
    is_nested,
    map_structure,
)

__all__ = [
    "assert_same_structure",
    "flatten",
    "flatten_up_to",
    "is_nested",
    "is_sequence",
    "map_structure",
    "pack_sequence_as",
]

is_sequence = is_nested


def pack_sequence_as(structure: Any, flat_sequence: Sequence[Any]) -> Any:
    places = len(flatten(structure))
    if places != len(flat_sequence):
        raise ValueError(f"The structure has {places} places, found {len(flat_sequence)} values.")
    return nest.pack_sequence_as(structure, flat_sequence)
