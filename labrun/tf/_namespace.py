"""How a public module finds a name on first use, and what it says of a name that it lacks."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

_OUT_OF_SCOPE = {
    "Keras": ("keras",),
    "Estimators": ("estimator", "feature_column", "tensor_forest", "factorization"),
    "eager execution": ("enable_eager_execution", "eager", "GradientTape", "function"),
    "clusters": ("distribute", "ClusterSpec", "Server", "replica_device_setter"),
}
# Names from before TensorFlow 1.0, which 1.15 lacks too. Their spelling says little of the new one.
_RENAMED = {
    "mul": "multiply",
    "sub": "subtract",
    "neg": "negative",
    "pack": "stack",
    "unpack": "unstack",
    "select": "where",
    "batch_matmul": "matmul",
    "scalar_summary": "summary.scalar",
    "histogram_summary": "summary.histogram",
    "image_summary": "summary.image",
    "merge_summary": "summary.merge",
    "merge_all_summaries": "summary.merge_all",
    "SummaryWriter": "summary.FileWriter",
}


def _listed(module: ModuleType) -> Iterable[str]:
    return (name for name in vars(module) if name[0] != "_" and name != "annotations")


def _why_missing(module: str, name: str, known: list[str]) -> str:
    import difflib

    prefix = module.replace("labrun.", "", 1)
    for topic, names in _OUT_OF_SCOPE.items():
        if name in names:
            return (
                f"labrun runs graphs and sessions, and not {topic}, so there is no {prefix}.{name}."
            )
    if name in _RENAMED:
        return f"{prefix}.{name} is from before TensorFlow 1.0; it is now tf.{_RENAMED[name]}."
    nearest = difflib.get_close_matches(name, known, 1)
    hint = f"; the nearest name is {prefix}.{nearest[0]}" if nearest else ""
    return f"labrun does not provide {prefix}.{name}{hint}."


def public(module: str, *lists: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """The `__getattr__` and `__dir__` of a public module.

    Besides its own names it then has its submodules and the names in the modules `lists`, each
    imported only when a program asks for it. That is what keeps a small lab's start quick.
    """
    own = sys.modules[module]

    def names() -> list[str]:
        import pkgutil

        found = {info.name for info in pkgutil.iter_modules(vars(own).get("__path__", []))}
        for listing in [own, *map(importlib.import_module, lists)]:
            found.update(_listed(listing))
        return sorted(name for name in found if name[0] != "_")

    def find(name: str) -> Any:
        if name == "__all__":
            return names()
        if name.startswith("__") or not name.isidentifier():
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        if "__path__" in vars(own) and importlib.util.find_spec(f"{module}.{name}"):
            return importlib.import_module(f"{module}.{name}")
        for listing in map(importlib.import_module, lists):
            if name in vars(listing) and name[0] != "_":
                return vars(own).setdefault(name, vars(listing)[name])
        # Without `name`, Python would add a suggestion of its own.
        raise AttributeError(_why_missing(module, name, names()), name="")

    return find, names
