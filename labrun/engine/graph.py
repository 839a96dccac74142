"""The Graph: nodes, names and collections, and the defaults in force while one is built."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from labrun.engine.devices import merge_devices
from labrun.engine.errors import advised
from labrun.engine.node import Operand, Operation, Tensor
from labrun.engine.origin import find_origin

__all__ = ["Graph", "Operation", "Tensor", "get_default_graph", "reset_default_graph"]

_TOP_NAME = re.compile(r"[A-Za-z0-9.][A-Za-z0-9_.\-/]*")
_INNER_NAME = re.compile(r"[A-Za-z0-9_.\-/]*")


class Graph:
    is_plan = False  # whether this is a plan's copy of a graph

    as_graph_def: Any  # needs protobuf, so labrun.tf binds it

    def __init__(self) -> None:
        self.seed: int | None = None
        self.finalized = False
        self.version = 0  # the number of nodes
        self.numbered = 0  # how many TensorFlow would have built by now: the next random op's seed
        self.revision = 0  # grows when a node changes in a way that outdates compiled plans
        self._operations: dict[str, Operation] = {}
        self._name_counts: dict[str, int] = {}
        self._collections: dict[Any, list[Any]] = {}
        # What the enclosing `with` blocks give to each new node.
        self.scope = ""
        self.controls: list[Operation] = []
        self.default_device = ""
        self.device_chooser: Callable[[Operation], str | None] | None = None
        self.frame: str | None = None

    # Nodes

    def add_operation(
        self, kind: Any, inputs: list[Tensor], attrs: dict[str, Any], name: str
    ) -> Operation:
        """Add a node of the OpDef `kind`. A name that ends in a slash is taken as it is."""
        if self.finalized:
            raise advised(
                RuntimeError("The graph is finalized, so no operation can be added."),
                "Build every operation before graph.finalize(), outside the training loop.",
            )
        for tensor in inputs:
            self._check_own(tensor)
        name = name[:-1] if name.endswith("/") else self.unique_name(self._checked(name))
        if name in self._operations:
            raise ValueError(f"The graph already has an operation named '{name}'.")
        try:
            op = Operation(self, kind, name, inputs, attrs)
        except ValueError as error:
            error.args = (f"{kind.type} '{name}': {error}",)
            raise
        op.index, op.origin = self.version, find_origin()
        self.version += 1
        self.numbered += 1
        if self.controls:
            op.control_inputs = list(self.controls)
        if self.default_device:
            op.device = self.default_device
        if self.device_chooser:
            op.device = self.device_chooser(op) or ""
        if self.frame is not None and (self.controls or kind.type != "Const"):
            op.frame = self.frame  # a plain constant is the same at every step, so it is outside
        self._operations[name] = op
        return op

    def compute(
        self, kind: Any, inputs: list[Tensor], attrs: dict[str, Any], name: str
    ) -> Sequence[Tensor]:
        """The results of an op. A plan may find them without adding a node."""
        return self.add_operation(kind, inputs, attrs, name).outputs

    def _check_own(self, element: Tensor | Operation) -> None:
        if element.graph is not self:
            raise advised(
                ValueError(f"'{element.name}' belongs to another graph."),
                "Build all that one session runs inside one graph. A tensor made before "
                "tf.reset_default_graph() stays in the old graph.",
            )

    def finalize(self) -> None:
        self.finalized = True

    def get_operations(self) -> list[Operation]:
        return list(self._operations.values())

    def get_operation_by_name(self, name: str) -> Operation:
        op: Operation = self.as_graph_element(name, allow_tensor=False)
        return op

    def get_tensor_by_name(self, name: str) -> Tensor:
        tensor: Tensor = self.as_graph_element(name, allow_operation=False)
        return tensor

    def as_graph_element(
        self, obj: Any, allow_tensor: bool = True, allow_operation: bool = True
    ) -> Any:
        """The Tensor or Operation that a name, a variable or such an element stands for."""
        element = obj.decode() if isinstance(obj, bytes) else obj
        if isinstance(element, str):
            element = self._find(element)
        elif isinstance(element, Operand):
            element = element.as_graph_element()
        elif not isinstance(element, Operation):
            raise TypeError(f"Expected a tensor or an operation, found {type(obj).__name__}.")
        if not (allow_tensor if isinstance(element, Tensor) else allow_operation):
            wanted = "a tensor ('name:0')" if allow_tensor else "an operation (no ':0')"
            kind = ValueError if isinstance(obj, str | bytes) else TypeError
            raise kind(f"Expected {wanted}, found {element!r}.")
        self._check_own(element)
        return element

    def _find(self, name: str) -> Tensor | Operation:
        op_name, colon, index = name.partition(":")
        if colon and not index.isdecimal():
            raise ValueError(f"Expected a tensor's name such as 'x:0', found {name!r}.")
        op = self._operations.get(op_name)
        if op is None or (colon and int(index) >= len(op.outputs)):
            raise KeyError(f"The graph has nothing named '{name}'.")
        return op.outputs[int(index)] if colon else op

    # Names

    def _checked(self, name: str) -> str:
        if not (_INNER_NAME if self.scope else _TOP_NAME).fullmatch(name):
            raise advised(
                ValueError(f"'{name}' is not a valid name."),
                "Use English letters, digits and _ . - / only, and start with a letter or digit.",
            )
        return name

    def unique_name(self, name: str, mark_as_used: bool = True) -> str:
        if self.scope:
            name = f"{self.scope}/{name}"
        counts, key = self._name_counts, name.lower()
        number = counts.get(key, 0)
        if mark_as_used:
            counts[key] = number + 1
        if not number:
            return name
        while f"{key}_{number}" in counts:
            number += 1
        if mark_as_used:
            counts[f"{key}_{number}"] = 1
        return f"{name}_{number}"

    def scope_named(self, name: str | None) -> str:
        """The scope that `name_scope(name)` enters."""
        if not name:
            return ""
        self._checked(name)
        return name[:-1] if name.endswith("/") else self.unique_name(name)

    @contextmanager
    def name_scope(self, name: str | None) -> Iterator[str]:
        with self.setting(scope=self.scope_named(name)):
            yield self.scope and self.scope + "/"

    def get_name_scope(self) -> str:
        return self.scope

    # Defaults for new nodes

    @contextmanager
    def setting(self, **defaults: Any) -> Iterator[None]:
        before = {key: getattr(self, key) for key in defaults}
        vars(self).update(defaults)
        try:
            yield
        finally:
            vars(self).update(before)

    def apart(self) -> AbstractContextManager[None]:
        """Nodes built inside are named and numbered afresh, and the graph does not keep them."""
        empty = {"_operations": {}, "_name_counts": {}, "version": 0, "numbered": 0}
        return self.setting(**empty, scope="", controls=[], frame=None)

    def control_dependencies(
        self, control_inputs: Iterable[Any] | None
    ) -> AbstractContextManager[None]:
        if control_inputs is None:  # as in TensorFlow, this also steps out of a loop or branch
            return self.setting(controls=[], frame=None)
        # A variable stands for its own node, and IndexedSlices for the node of their values.
        ops = [self.as_graph_element(getattr(item, "op", item)) for item in control_inputs]
        ops = [op.op if isinstance(op, Tensor) else op for op in ops]
        return self.setting(controls=list(dict.fromkeys(self.controls + ops)))

    def device(self, device_name_or_function: Any) -> AbstractContextManager[None]:
        given = device_name_or_function
        if given is None:
            return self.setting(default_device="", device_chooser=None)
        if callable(given):
            return self.setting(device_chooser=given)
        if not isinstance(given, str):
            raise TypeError(f"Expected a device's name such as '/cpu:0', found {given!r}.")
        merged = merge_devices(self.default_device, given)
        return self.setting(default_device=merged, device_chooser=None)

    def colocate_with(self, op: Any, ignore_existing: bool = False) -> AbstractContextManager[None]:
        return self.setting(default_device="" if op is None else op.device, device_chooser=None)

    @contextmanager
    def as_default(self) -> Iterator[Graph]:
        with entered(defaults.graphs, self):
            yield self

    def session_for(self, session: Any, method: str) -> Any:
        """The session that `tensor.eval` or `operation.run` uses."""
        session = session or get_default_session()
        if session is None:
            raise advised(
                ValueError(f"{method}() needs a session, and there is no default session."),
                f"Call it inside `with tf.Session() as sess:`, or write {method}(session=sess).",
            )
        return session

    # Collections

    def get_collection_ref(self, name: Any) -> list[Any]:
        return self._collections.setdefault(name, [])

    def get_collection(self, name: Any, scope: str | None = None) -> list[Any]:
        items = self._collections.get(name, [])
        if scope is None:
            return list(items)
        return [item for item in items if hasattr(item, "name") and re.match(scope, item.name)]

    def add_to_collection(self, name: Any, value: Any) -> None:
        self.get_collection_ref(name).append(value)

    def add_to_collections(self, names: Any, value: Any) -> None:
        for name in [names] if isinstance(names, str) else dict.fromkeys(names):
            self.add_to_collection(name, value)

    def clear_collection(self, name: Any) -> None:
        self._collections.pop(name, None)

    def get_all_collection_keys(self) -> list[str]:
        return [key for key in self._collections if isinstance(key, str)]

    @property
    def collections(self) -> list[Any]:
        return list(self._collections)


class _Defaults(threading.local):
    """The graphs and sessions that this thread has entered, innermost last."""

    def __init__(self) -> None:
        self.graphs: list[Graph] = []
        self.sessions: list[Any] = []


defaults = _Defaults()
_global_graph = Graph()


@contextmanager
def entered(stack: list[Any], item: Any) -> Iterator[None]:
    stack.append(item)
    try:
        yield
    finally:  # not always the last: an InteractiveSession stays until it is closed
        del stack[max(i for i, other in enumerate(stack) if other is item)]


def get_default_graph() -> Graph:
    graphs = defaults.graphs
    return graphs[-1] if graphs else _global_graph


def get_default_session() -> Any:
    return defaults.sessions[-1] if defaults.sessions else None


def reset_default_graph() -> None:
    global _global_graph
    if defaults.graphs:
        raise AssertionError(
            "tf.reset_default_graph() cannot be called inside `with graph.as_default()` or "
            "`with tf.Session()`."
        )
    _global_graph = Graph()


def graph_of(values: Iterable[Any]) -> Graph:
    """The graph that an op with these inputs belongs in."""
    for value in values:
        if isinstance(value, Operand | Operation):
            graph: Graph = value.graph  # type: ignore[union-attr]
            return graph
    return get_default_graph()


class name_scope:
    """Prefixes the names of the nodes built inside, in the graph that `values` belong to."""

    def __init__(
        self, name: str | None, default_name: str | None = None, values: Any = None
    ) -> None:
        if name is None and default_name is None and values is not None:
            raise ValueError("name_scope needs a name or a default_name.")
        self.name = default_name if name is None else name
        self._values = values if isinstance(values, list | tuple) else [values]

    def __enter__(self) -> str:
        graph = self._graph = graph_of(self._values)
        self._outer, graph.scope = graph.scope, graph.scope_named(self.name)
        defaults.graphs.append(graph)
        return graph.scope and graph.scope + "/"

    def __exit__(self, *error: object) -> None:
        defaults.graphs.pop()
        self._graph.scope = self._outer
