"""Serve `import tensorflow` from `labrun.tf`, and let the program import from its own folder."""

from __future__ import annotations

import importlib
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from labrun.runner.patches import replaced

_TENSORFLOW = re.compile(r"tensorflow(\.compat\.v1)*(?=\.|$)")
_FOR_WORKERS = str(Path(__file__).with_name("for_workers"))


class TensorFlowFinder:
    """Makes `tensorflow.x` the very module `labrun.tf.x`, so that no class is loaded twice."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not _TENSORFLOW.match(name):
            return None
        # Python's own loaders must not see these names: they would find labrun.tf's files by
        # the parent's path and run them again.
        return ModuleSpec(name, self, loader_state=_resolve(name))  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, stand_in: ModuleType) -> None:
        # An import returns whatever is left in sys.modules, so the real module stays untouched.
        assert stand_in.__spec__ is not None
        sys.modules[stand_in.__name__] = stand_in.__spec__.loader_state


def _resolve(name: str) -> ModuleType:
    ours = _TENSORFLOW.sub("labrun.tf", name, count=1)
    try:
        return importlib.import_module(ours)
    except ModuleNotFoundError as error:
        if error.name != ours:
            raise
    parent, _, child = name.rpartition(".")
    module = getattr(sys.modules[parent], child, None)  # such as one module under two names
    if not isinstance(module, ModuleType):
        raise ModuleNotFoundError(why_missing(parent, child), name=name)
    return module


def why_missing(module: str, name: str) -> str:
    """The sentence that `labrun.tf` has for a name that one of its modules lacks."""
    try:
        getattr(sys.modules[module], name)
    except AttributeError as error:
        if "has no attribute" not in str(error):
            return str(error)
    except (KeyError, ImportError):
        pass
    return f"labrun does not provide {module.replace('labrun.tf', 'tensorflow')}.{name}."


@contextmanager
def tensorflow_served() -> Iterator[None]:
    loaded, finder = set(sys.modules), TensorFlowFinder()
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        for name in filter(_TENSORFLOW.match, set(sys.modules) - loaded):
            del sys.modules[name]


@contextmanager
def program_imports(folder: Path) -> Iterator[None]:
    """Import as a script in `folder` would, and afterwards forget the modules that it holds."""
    # Students name their file tensorboard.py; the real one has to be found first.
    elsewhere = [entry for entry in sys.path if os.path.realpath(entry) != str(folder)]
    with replaced(sys, path=elsewhere):
        importlib.import_module("tensorboard")

    loaded = set(sys.modules)
    try:
        with tensorflow_served(), replaced(sys, path=[str(folder), _FOR_WORKERS, *sys.path]):
            yield
    finally:
        for name in set(sys.modules) - loaded:
            file = getattr(sys.modules[name], "__file__", None) or ""
            if _is_from(folder, name.partition(".")[0], file):
                del sys.modules[name]


def _is_from(folder: Path, package: str, file: str) -> bool:
    return file.startswith(tuple(os.path.join(folder, package) + end for end in (".py", os.sep)))
