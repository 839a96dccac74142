"""Modules that exist only as other paths to names that labrun keeps elsewhere."""

import importlib
import sys
from collections.abc import Mapping
from types import ModuleType

from labrun.tf import _namespace


def add_paths(package: str, homes: Mapping[str, list[str]]) -> None:
    """For each module in `homes`, give `package` the listed submodules, which have its names."""
    for home, paths in homes.items():
        for path in paths:
            _lend(_module(f"{package}.{path}"), home)


def _module(name: str) -> ModuleType:
    if name not in sys.modules:
        parent, _, child = name.rpartition(".")
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(__path__=[], __getattr__=_namespace.public(name)[0])
        setattr(_module(parent), child, module)
    return sys.modules[name]


def _lend(module: ModuleType, home: str) -> None:
    """`home` is imported only when one of its names is used."""

    def find(name: str) -> object:
        if name == "__all__":
            return [name for name in dir(importlib.import_module(home)) if name[0] != "_"]
        if name.startswith("_"):
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(home), name)

    vars(module)["__getattr__"] = find
