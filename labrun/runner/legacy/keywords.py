"""Arguments that a library has renamed."""

import functools
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from labrun.runner.patches import replaced

Patch = AbstractContextManager[None]


def renamed(owner: Any, method: str, **new_names: str) -> Patch:
    """Let a method take each of these keywords for the one that has replaced it."""
    function: Callable[..., Any] = getattr(owner, method)

    @functools.wraps(function)
    def call(*args: Any, **options: Any) -> Any:
        return function(*args, **{new_names.get(key, key): options[key] for key in options})

    return replaced(owner, **{method: call})
