"""HParams: a model's settings, as attributes of one object."""

import json
from collections.abc import Mapping
from typing import Any, Self


class HParams:
    def __init__(self, **kwargs: Any) -> None:
        vars(self).update(kwargs)

    def add_hparam(self, name: str, value: Any) -> None:
        if hasattr(self, name):
            raise ValueError(f"The name {name} is taken. To change its value, use set_hparam.")
        setattr(self, name, value)

    def set_hparam(self, name: str, value: Any) -> None:
        """A setting keeps its type: a whole number given for a float becomes a float."""
        kind = type(vars(self)[name])
        if kind is float and type(value) is int:
            value = float(value)
        if kind in (bool, int, float, str) and not isinstance(value, kind):
            raise ValueError(f"Expected a {kind.__name__} for {name}, found {value!r}.")
        setattr(self, name, value)

    def override_from_dict(self, values_dict: Mapping[str, Any]) -> Self:
        for name, value in values_dict.items():
            self.set_hparam(name, value)
        return self

    def get(self, key: str, default: Any = None) -> Any:
        return vars(self).get(key, default)

    def values(self) -> dict[str, Any]:
        return dict(vars(self))

    def to_json(self, indent: Any = None, separators: Any = None, sort_keys: bool = False) -> str:
        return json.dumps(vars(self), indent=indent, separators=separators, sort_keys=sort_keys)

    def __contains__(self, key: str) -> bool:
        return key in vars(self)

    def __str__(self) -> str:
        return ",".join(f"{name}={value}" for name, value in vars(self).items())

    def __repr__(self) -> str:
        return f"HParams({sorted(vars(self).items())})"
