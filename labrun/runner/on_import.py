"""Act on a module as soon as the program has imported it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from labrun.runner.patches import replaced

Actions = Mapping[str, Callable[[ModuleType], None]]


class _Watcher:
    def __init__(self, actions: Actions) -> None:
        self._actions = actions

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self._actions:
            return None
        # Through the finders after this one, of which another may be watching the same module.
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next(filter(None, (finder.find_spec(name, path) for finder in later)), None)
        # A student's own pandas.py is no package, and is left alone.
        if spec is None or spec.loader is None or not spec.parent:
            return None
        loader: Any = spec.loader
        load = loader.exec_module

        def load_and_act(module: ModuleType) -> None:
            load(module)
            self._actions[name](module)

        loader.exec_module = load_and_act
        return spec


@contextmanager
def after_import(actions: Actions) -> Iterator[None]:
    """Call each action with the module of its name: now if that is loaded, else when it is."""
    for name in actions.keys() & sys.modules.keys():
        actions[name](sys.modules[name])
    with replaced(sys, meta_path=[_Watcher(actions), *sys.meta_path]):
        yield
