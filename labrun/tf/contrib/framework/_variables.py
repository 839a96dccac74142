"""Making model variables, finding variables by name, and restoring some of them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any

from labrun.engine.graph import get_default_graph
from labrun.tf._core.graphs import GraphKeys, add_to_collection, get_collection
from labrun.tf._core.scopes import VariableScope, get_variable
from labrun.tf._core.variables import Variable
from labrun.tf.contrib.framework._arg_scope import add_arg_scope


@add_arg_scope
def variable(
    name: str,
    shape: Any = None,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    trainable: bool = True,
    collections: Iterable[str] | None = None,
    *,
    device: str | None = None,
) -> Variable:
    with get_default_graph().device(device or ""):
        return get_variable(name, shape, dtype, initializer, regularizer, trainable, collections)


def model_collections(collections: Iterable[str] | None) -> list[str]:
    return [*(collections or ()), GraphKeys.GLOBAL_VARIABLES, GraphKeys.MODEL_VARIABLES]


@add_arg_scope
def model_variable(name: str, *args: Any, **options: Any) -> Variable:
    options["collections"] = model_collections(options.get("collections"))
    return variable(name, *args, **options)


def collect_once(collection: str, item: Any) -> None:
    if item not in get_collection(collection):
        add_to_collection(collection, item)


def add_model_variable(var: Variable) -> None:
    collect_once(GraphKeys.MODEL_VARIABLES, var)


def get_variables(
    scope: Any = None, suffix: str | None = None, collection: str = GraphKeys.GLOBAL_VARIABLES
) -> list[Variable]:
    pattern = scope.name if isinstance(scope, VariableScope) else scope
    if suffix is not None:
        pattern = f"{pattern or ''}.*{suffix}{'' if ':' in suffix else ':'}"
    return get_collection(collection, pattern)


def _lister(collection: str) -> Callable[..., list[Variable]]:
    return lambda scope=None, suffix=None: get_variables(scope, suffix, collection)


get_model_variables = _lister(GraphKeys.MODEL_VARIABLES)
get_local_variables = _lister(GraphKeys.LOCAL_VARIABLES)
get_trainable_variables = _lister(GraphKeys.TRAINABLE_VARIABLES)


def get_variables_by_suffix(suffix: str, scope: Any = None) -> list[Variable]:
    return get_variables(scope, suffix)


def get_variables_by_name(given_name: str, scope: Any = None) -> list[Variable]:
    return [v for v in get_variables(scope) if re.search(f"(^|/){given_name}:", v.name)]


def get_variables_to_restore(include: Any = None, exclude: Any = None) -> list[Variable]:
    for scopes in (include, exclude):
        if not isinstance(scopes, list | tuple | None):
            raise TypeError(f"Expected a list of scopes, found {scopes!r}.")
    unwanted = {v for scope in exclude or () for v in get_variables(scope)}
    wanted = [None] if include is None else include
    return [v for scope in wanted for v in get_variables(scope) if v not in unwanted]


def assign_from_checkpoint_fn(
    model_path: str, var_list: Any, ignore_missing_vars: bool = False
) -> Callable[[Any], None] | None:
    """A function that restores the variables into a session, or None if there are none."""
    from labrun.tf import train  # the Saver loads protobuf

    if not var_list:
        raise ValueError("Expected variables to restore, found none.")
    by_name = var_list if isinstance(var_list, dict) else {v.op.name: v for v in var_list}
    if ignore_missing_vars:
        saved = train.NewCheckpointReader(model_path)
        by_name = {name: v for name, v in by_name.items() if saved.has_tensor(name)}
    if not by_name:
        return None
    saver = train.Saver(by_name)
    return lambda session: saver.restore(session, model_path)
