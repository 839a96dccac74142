"""Nested lists, tuples and dicts, as fetches, loop states and dataset elements use them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, ValuesView
from typing import Any


def is_nested(value: Any) -> bool:
    return isinstance(value, list | tuple | Mapping)


def _keys(mapping: Mapping[Any, Any]) -> list[Any]:
    # Sorted, so that equal dicts flatten alike whatever their order.
    try:
        return sorted(mapping)
    except TypeError:
        return list(mapping)


def flatten(structure: Any) -> list[Any]:
    if isinstance(structure, list | tuple | ValuesView):
        return [leaf for item in structure for leaf in flatten(item)]
    if isinstance(structure, Mapping):
        return flatten([structure[key] for key in _keys(structure)])
    return [structure]


def _pack(structure: Any, leaves: Iterator[Any]) -> Any:
    kind: Any = list if isinstance(structure, ValuesView) else type(structure)
    if isinstance(structure, list | tuple | ValuesView):
        items = [_pack(item, leaves) for item in structure]
        return kind(*items) if hasattr(structure, "_fields") else kind(items)
    if isinstance(structure, Mapping):
        values = {key: _pack(structure[key], leaves) for key in _keys(structure)}
        factory = [structure.default_factory] if hasattr(structure, "default_factory") else []
        return kind(*factory, {key: values[key] for key in structure})
    return next(leaves)


def pack_sequence_as(structure: Any, flat_sequence: Iterable[Any]) -> Any:
    return _pack(structure, iter(flat_sequence))


def outline(structure: Any) -> Any:
    """The nesting alone, with lists and tuples alike."""
    if isinstance(structure, list | tuple):
        return [outline(item) for item in structure]
    if isinstance(structure, Mapping):
        return {key: outline(item) for key, item in structure.items()}
    return "*"


def assert_same_structure(first: Any, second: Any) -> None:
    if outline(first) != outline(second):
        found = f"{outline(first)} and {outline(second)}".replace("'*'", "*")
        raise ValueError(f"Expected the same nesting, found {found}.")


def map_structure(function: Callable[..., Any], *structures: Any) -> Any:
    for other in structures[1:]:
        assert_same_structure(structures[0], other)
    return pack_sequence_as(structures[0], list(map(function, *map(flatten, structures))))


def flatten_up_to(shallow: Any, deep: Any) -> list[Any]:
    """The parts of `deep` that stand where `shallow` has its leaves."""
    if not is_nested(shallow):
        return [deep]
    if not hasattr(deep, "__len__") or len(shallow) != len(deep):
        found = f"{len(deep)}" if hasattr(deep, "__len__") else f"a {type(deep).__name__}"
        raise ValueError(f"Expected {len(shallow)} items, found {found}.")
    keys = _keys(shallow) if isinstance(shallow, Mapping) else range(len(shallow))
    return [leaf for key in keys for leaf in flatten_up_to(shallow[key], deep[key])]
