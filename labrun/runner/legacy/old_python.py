"""The standard library as it was in Python 3.7."""

from __future__ import annotations

import collections
import collections.abc
import importlib
import time
import urllib
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from labrun.runner.patches import replaced

_COLLECTIONS_NAMES = {
    name: getattr(collections.abc, name)
    for name in ("Callable", "Iterable", "Iterator", "Mapping", "MutableMapping", "Sequence")
}


def _part_of_urllib(name: str) -> ModuleType:
    """TensorFlow imported these, so a bare `import urllib` was enough."""
    if name not in ("error", "parse", "request"):
        raise AttributeError(f"module 'urllib' has no attribute {name!r}")
    return importlib.import_module(f"urllib.{name}")


@contextmanager
def restored() -> Iterator[None]:
    with (
        replaced(time, clock=time.perf_counter),
        replaced(collections, **_COLLECTIONS_NAMES),
        replaced(urllib, __getattr__=_part_of_urllib),
    ):
        yield
