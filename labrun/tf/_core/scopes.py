"""Sharing variables by name: variable_scope and get_variable."""

from __future__ import annotations

import copy
import enum
import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from types import FunctionType
from typing import Any, ParamSpec

from labrun.engine import dtypes, shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, get_default_graph, graph_of, name_scope
from labrun.engine.origin import show_origin
from labrun.engine.tensor_shape import as_dims
from labrun.tf._core import initializers
from labrun.tf._core.graphs import GraphKeys, add_to_collection, get_collection, init_scope
from labrun.tf._core.variables import Variable

P = ParamSpec("P")


class _ReuseMode(enum.Enum):
    AUTO_REUSE = 1


AUTO_REUSE = _ReuseMode.AUTO_REUSE


class VariableScope:
    """A prefix for variables' names, with the defaults that get_variable uses under it."""

    def __init__(self, reuse: Any = False, name: str = "") -> None:
        self.reuse = reuse
        self.name = name
        self.original_name_scope = ""
        self.initializer: Any = None
        self.regularizer: Any = None
        self.constraint: Any = None
        self.custom_getter: Any = None
        self.dtype: Any = dtypes.float32

    def reuse_variables(self) -> None:
        self.reuse = True

    def set_initializer(self, initializer: Any) -> None:
        self.initializer = initializer

    def set_regularizer(self, regularizer: Any) -> None:
        self.regularizer = regularizer

    def set_dtype(self, dtype: Any) -> None:
        self.dtype = dtype

    def get_collection(self, name: str) -> list[Any]:
        return get_collection(name, self.name + "/" if self.name else None)

    def global_variables(self) -> list[Variable]:
        return self.get_collection(GraphKeys.GLOBAL_VARIABLES)

    def local_variables(self) -> list[Variable]:
        return self.get_collection(GraphKeys.LOCAL_VARIABLES)

    def trainable_variables(self) -> list[Variable]:
        return self.get_collection(GraphKeys.TRAINABLE_VARIABLES)

    def inner_name(self, name: str) -> str:
        return f"{self.name}/{name}" if self.name else name


class Store:
    """One graph's shared variables, and the scopes that have been opened in it."""

    def __init__(self) -> None:
        self.variables: dict[str, Variable] = {}
        self.scope = VariableScope()
        self.opened: Counter[str] = Counter()

    def unused(self, prefix: str) -> str:
        names = (f"{prefix}_{n}" if n else prefix for n in itertools.count())
        return next(name for name in names if not self.opened[self.scope.inner_name(name)])


def current_store() -> Store:
    kept = get_default_graph().get_collection_ref(Store)
    if not kept:
        kept.append(Store())
    store: Store = kept[0]
    return store


def get_variable_scope() -> VariableScope:
    return current_store().scope


class _Visits:
    """Unlike a generator's context, it can be kept and entered again, as models do with a scope."""

    def __init__(self, visit: Callable[[], AbstractContextManager[VariableScope]]) -> None:
        self._visit = visit
        self._open: list[AbstractContextManager[VariableScope]] = []

    def __enter__(self) -> VariableScope:
        visit = self._visit()
        scope = visit.__enter__()
        self._open.append(visit)
        return scope

    def __exit__(self, *error: Any) -> bool | None:
        return self._open.pop().__exit__(*error)


def _reusable(generator: Callable[P, Iterator[VariableScope]]) -> Callable[P, _Visits]:
    visit = contextmanager(generator)
    return functools.wraps(generator)(lambda *args, **named: _Visits(lambda: visit(*args, **named)))


@_reusable
def variable_scope(
    name_or_scope: str | VariableScope | None,
    default_name: str | None = None,
    values: Any = None,
    initializer: Any = None,
    regularizer: Any = None,
    caching_device: Any = None,  # concerns clusters only
    *,
    custom_getter: Any = None,
    reuse: Any = None,
    dtype: Any = None,
    use_resource: bool | None = None,
    constraint: Any = None,
    auxiliary_name_scope: bool = True,
) -> Iterator[VariableScope]:
    given = name_or_scope
    if not isinstance(default_name if given is None else given, str | VariableScope):
        raise TypeError(f"variable_scope needs a name or a scope, found {given!r}.")
    if given is None and reuse:
        raise ValueError("reuse=True needs the name of the scope to reuse.")
    with graph_of(values or ()).as_default() as graph, ExitStack() as stack:
        store = current_store()
        outer, reentered = store.scope, isinstance(given, VariableScope)
        scope = copy.copy(given if isinstance(given, VariableScope) else outer)
        if isinstance(given, VariableScope):
            label = given.name.rpartition("/")[2]
        else:
            label = str(default_name) if given is None else given
            scope.name = outer.inner_name(store.unused(label) if given is None else label)
        if label and auxiliary_name_scope:
            stack.enter_context(name_scope(label))
        if not reentered:
            scope.original_name_scope = graph.scope and graph.scope + "/"
        scope.reuse = reuse or scope.reuse
        settings = {"initializer": initializer, "regularizer": regularizer, "dtype": dtype}
        settings |= {"constraint": constraint, "custom_getter": _chain(custom_getter, scope)}
        vars(scope).update({key: value for key, value in settings.items() if value is not None})
        store.opened[scope.name] += 1
        counts_before = store.opened.copy() if reentered else None
        store.scope = scope
        try:
            yield scope
        finally:
            store.scope = outer
            # Default names start again in each visit, so that a second visit finds the first's.
            if counts_before is not None:
                store.opened = counts_before
            else:
                for inner in [name for name in store.opened if name.startswith(scope.name + "/")]:
                    del store.opened[inner]


def _chain(getter: Any, scope: VariableScope) -> Any:
    outer = scope.custom_getter
    if getter is None or outer is None:
        return getter
    return lambda plain, *args, **named: getter(functools.partial(outer, plain), *args, **named)


def get_variable(
    name: str,
    shape: Any = None,
    dtype: Any = None,
    initializer: Any = None,
    regularizer: Callable[[Tensor], Tensor | None] | None = None,
    trainable: bool | None = None,
    collections: Iterable[str] | None = None,
    caching_device: Any = None,
    *,
    validate_shape: bool = True,
    use_resource: bool | None = None,
    custom_getter: Any = None,
    constraint: Any = None,
) -> Variable:
    scope = get_variable_scope()
    if not isinstance(name, str):
        raise TypeError(f"get_variable takes the variable's name first, found {name!r:.80}.")
    if initializer is not None and not callable(initializer):
        if shape is not None:
            raise ValueError("An initial value has its own shape: leave out `shape`.")
        dtype = dtype or getattr(initializer, "dtype", None)
    else:
        dtype = dtype or scope.dtype
    getter = custom_getter or scope.custom_getter
    return (functools.partial(getter, _find_or_create) if getter else _find_or_create)(
        scope.inner_name(name),
        shape=shape,
        dtype=dtype and dtypes.as_dtype(dtype).base_dtype,
        initializer=scope.initializer if initializer is None else initializer,
        regularizer=regularizer or scope.regularizer,
        reuse=scope.reuse,
        trainable=trainable,
        collections=collections,
        validate_shape=validate_shape,
        constraint=constraint or scope.constraint,
    )


def _find_or_create(
    name: str,
    shape: Any = None,
    dtype: Any = dtypes.float32,
    initializer: Any = None,
    regularizer: Any = None,
    reuse: Any = None,
    **options: Any,
) -> Variable:
    """A custom getter is given this function, and may leave out all but the name."""
    variables, dims = current_store().variables, as_dims(shape)
    if name in variables:
        return _shared(variables[name], dims, dtype, reuse)
    if reuse and reuse is not AUTO_REUSE:
        raise _does_not_exist(name, list(variables))
    if initializer is None:
        initializer = initializers.glorot_uniform() if dtype.is_floating else initializers.Zeros()
    initial = initializer() if isinstance(initializer, type) else initializer
    if callable(initial) and not (dims is None and _takes_no_shape(initial)):
        if not shapes.is_known(dims):
            raise ValueError(
                f"The new variable {name} needs a full shape, found {shapes.show(dims)}."
            )
        initial = functools.partial(initial, list(dims), dtype=dtype, partition_info=None)
    with name_scope(None), init_scope():
        variable = variables[name] = Variable(initial, name=name, dtype=dtype, **options)
        if regularizer is not None:
            with name_scope(f"{name}/Regularizer/"):
                penalty = regularizer(variable)
            if penalty is not None:
                add_to_collection(GraphKeys.REGULARIZATION_LOSSES, penalty)
    return variable


def _takes_no_shape(initializer: Callable[..., Any]) -> bool:
    return isinstance(initializer, FunctionType) and not initializer.__code__.co_argcount


def _shared(variable: Variable, dims: shapes.Dims, dtype: Any, reuse: Any) -> Variable:
    name, made = variable.op.name, show_origin(variable.op.origin)
    if not reuse:
        raise advised(
            ValueError(f"Variable {name} already exists: it was created at {made}."),
            "To share it, open its scope with reuse=True or reuse=tf.AUTO_REUSE. For a second "
            "variable, choose another name. If a notebook cell is being run again, start it "
            "with tf.reset_default_graph().",
        )
    if not variable.shape.is_compatible_with(dims):
        raise ValueError(
            f"Cannot share variable {name} ({made}): it has shape "
            f"{shapes.show(variable.shape.sizes)}, and {shapes.show(dims)} was asked for."
        )
    if dtype is not None and dtype is not variable.dtype.base_dtype:
        raise ValueError(
            f"Cannot share variable {name} ({made}): it is {variable.dtype.base_dtype.name}, and "
            f"{dtype.name} was asked for."
        )
    return variable


def _does_not_exist(name: str, known: list[str]) -> ValueError:
    import difflib

    nearest = ", ".join(difflib.get_close_matches(name, known, cutoff=0.4))
    return advised(
        ValueError(
            f"Variable {name} does not exist, and its scope has reuse=True. "
            + (f"The nearest names are: {nearest}." if nearest else "No name is like it.")
        ),
        "Create it first in a scope without reuse, or use reuse=tf.AUTO_REUSE. A variable made "
        "by tf.Variable is never shared; only tf.get_variable's are.",
    )


def get_local_variable(name: str, *args: Any, **options: Any) -> Variable:
    keys = [*(options.get("collections") or ()), GraphKeys.LOCAL_VARIABLES]
    options.update(collections=keys, trainable=False)
    return get_variable(name, *args, **options)


def make_template(name_: str, func_: Callable[..., Any], **bound: Any) -> Callable[..., Any]:
    """A function that creates its variables at the first call and shares them afterwards."""
    scopes: list[VariableScope] = []

    def template(*args: Any, **named: Any) -> Any:
        if scopes:
            with variable_scope(scopes[0], reuse=True):
                return func_(*args, **bound | named)
        with variable_scope(None, name_) as scope:
            scopes.append(scope)
            return func_(*args, **bound | named)

    return template
