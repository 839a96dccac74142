"""Default arguments for several layer functions at once."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar, cast

Defaults = dict[Callable[..., Any], dict[str, Any]]
F = TypeVar("F", bound=Callable[..., Any])

_current: ContextVar[Defaults | None] = ContextVar("arg_scope", default=None)


def current_arg_scope() -> Defaults:
    return _current.get() or {}


def add_arg_scope(func: F) -> F:
    @functools.wraps(func)
    def with_defaults(*args: Any, **named: Any) -> Any:
        return func(*args, **current_arg_scope().get(func, {}) | named)

    vars(with_defaults)["_scoped"] = func
    return cast(F, with_defaults)


def has_arg_scope(func: Callable[..., Any]) -> bool:
    return hasattr(func, "_scoped")


@contextmanager
def arg_scope(list_ops_or_scope: Any, **kwargs: Any) -> Iterator[Defaults]:
    if isinstance(list_ops_or_scope, dict):
        if kwargs:
            raise ValueError("A saved arg_scope is entered as it is, without more arguments.")
        scope = dict(list_ops_or_scope)
    elif isinstance(list_ops_or_scope, list | tuple):
        scope = dict(current_arg_scope())
        for function in list_ops_or_scope:
            if not has_arg_scope(function):
                raise ValueError(
                    f"{function!r} takes no arg_scope: decorate it with add_arg_scope."
                )
            scope[function._scoped] = scope.get(function._scoped, {}) | kwargs
    else:
        raise TypeError(f"arg_scope takes a list of functions, found {list_ops_or_scope!r}.")
    token = _current.set(scope)
    try:
        yield scope
    finally:
        _current.reset(token)
