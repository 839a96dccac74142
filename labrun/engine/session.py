"""The Session: it holds the variables' values, and runs fetches through cached plans."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, ClassVar, Self

from labrun.engine import mistakes, nest
from labrun.engine.call import Call, Watcher
from labrun.engine.errors import advised
from labrun.engine.graph import Graph, Operation, Tensor, defaults, entered, get_default_graph
from labrun.engine.node import Composite

# Called for each new combination of fetches and feeds. What it returns is called after each run
# of that combination, with the results and the fed arrays.
Observer = Callable[["Session", list[Tensor | Operation], list[Tensor]], Watcher]

_CALLS_KEPT = 1024  # a loop that builds an op at each step must not fill the memory with plans


class Session:
    observer: ClassVar[Observer | None] = None
    rewrite = True  # whether plans are simplified; tests compare with and without

    def __init__(self, target: str = "", graph: Graph | None = None, config: Any = None) -> None:
        if not isinstance(target, str | bytes):
            raise TypeError("Give the graph or the config by name: tf.Session(graph=graph).")
        if target:
            raise ValueError(f"labrun runs on this computer only, not on the target {target!r}.")
        if graph is not None and not isinstance(graph, Graph):
            raise TypeError(f"Expected a tf.Graph, found {type(graph).__name__}.")
        self.graph = get_default_graph() if graph is None else graph
        self.sess_str = ""
        self.closed = False
        # What each stateful node keeps between runs: a variable's Cell, a random stream, a queue.
        self.state: dict[Operation, Any] = {}
        self._calls: dict[Hashable, Call] = {}
        self._revision = self.graph.revision
        self._defaults = ExitStack()

    def run(
        self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None
    ) -> Any:
        # A step that was seen before, and has nothing nested, is found by its arguments alone.
        many = type(fetches) is list
        try:
            feeds = () if feed_dict is None else tuple(feed_dict.keys())
            call = self._calls.get((tuple(fetches), feeds) if many else (fetches, feeds, None))
        except (TypeError, AttributeError):
            call = None
        if call is None or options is not None:
            return self._run_nested(fetches, _as_feeds(feed_dict), options, run_metadata)
        results = call.run(feed_dict.values() if feeds else ())
        return results if many else results[0]

    def _run_nested(self, fetches: Any, feed_dict: Any, options: Any, run_metadata: Any) -> Any:
        leaves = nest.flatten(fetches)
        flat = nest.flatten([*map(_opened, leaves)])
        fed = [(nest.map_structure(_opened, keys), given) for keys, given in feed_dict.items()]
        feeds = [key for keys, _ in fed for key in nest.flatten(keys)]
        values = [value for keys, given in fed for value in nest.flatten_up_to(keys, given)]
        call = self._call_for(flat, feeds)
        if len(flat) == 1 and flat[0] is fetches:
            self._calls[fetches, tuple(feeds), None] = call
        traced = options is not None and options.trace_level
        results = iter(call.trace(values, run_metadata) if traced else call.run(values))
        return nest.pack_sequence_as(fetches, [_assemble(leaf, results) for leaf in leaves])

    def _call_for(self, fetches: list[Any], feeds: list[Any]) -> Call:
        if self.closed:
            raise advised(
                RuntimeError("Attempted to use a closed Session."),
                "A session closes at the end of its `with` block: indent this line into the block.",
            )
        if not self.graph.version:
            raise RuntimeError("The session's graph is empty. Build operations, then run them.")
        if self._revision != self.graph.revision or len(self._calls) > _CALLS_KEPT:
            self._revision, self._calls = self.graph.revision, {}
        for fetch in fetches:
            if not isinstance(fetch, Hashable):
                raise mistakes.bad_fetch(fetch)
        key = tuple(fetches), tuple(feeds)
        call = self._calls.get(key)
        if call is None:
            elements, fed = list(map(self._fetch, fetches)), list(map(self._feed, feeds))
            call = Call(self.state, elements, fed, self.rewrite)
            observer = type(self).observer
            call.watcher = observer(self, elements, fed) if observer else None
            self._calls[key] = call
        return call

    def _fetch(self, fetch: Any) -> Any:
        try:
            return self.graph.as_graph_element(fetch)
        except TypeError:
            raise mistakes.bad_fetch(fetch) from None
        except KeyError as error:
            raise ValueError(error.args[0]) from None

    def _feed(self, key: Any) -> Any:
        try:
            return self.graph.as_graph_element(key, allow_operation=False)
        except (TypeError, ValueError, KeyError) as error:
            raise mistakes.bad_feed_key(key, error) from None

    def close(self) -> None:
        state, self.state, self._calls, self.closed = self.state, {}, {}, True
        for kept in list(state.values()):  # another thread may still be planning
            if hasattr(kept, "cancel"):  # a queue wakes the threads that wait on it
                kept.cancel()

    @contextmanager
    def as_default(self) -> Iterator[Self]:
        with entered(defaults.sessions, self):
            yield self

    def __enter__(self) -> Self:
        self._defaults.enter_context(self.graph.as_default())
        return self._defaults.enter_context(self.as_default())

    def __exit__(self, *error: object) -> None:
        self._defaults.close()
        self.close()


class InteractiveSession(Session):
    """A session that is the default one from its creation until it is closed."""

    def __init__(self, target: str = "", graph: Graph | None = None, config: Any = None) -> None:
        super().__init__(target, graph, config)
        if graph is not None:
            self._defaults.enter_context(graph.as_default())
        self._defaults.enter_context(self.as_default())

    def close(self) -> None:
        self._defaults.close()
        super().close()


def _as_feeds(feed_dict: Any) -> Any:
    if hasattr(feed_dict, "items"):
        return feed_dict
    if feed_dict is None or (isinstance(feed_dict, list | tuple) and not feed_dict):
        return {}
    raise mistakes.bad_feed_dict(feed_dict)


def _opened(element: Any) -> Any:
    return element.parts() if isinstance(element, Composite) else element


def _assemble(fetch: Any, results: Iterator[Any]) -> Any:
    if isinstance(fetch, Composite):
        return fetch.value_of([next(results) for _ in fetch.parts()])
    return next(results)
