"""One combination of fetches and feeds, with its plans: one for each set of fed shapes."""

from __future__ import annotations

import contextvars
import functools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from labrun.engine import dtypes, mistakes, shapes
from labrun.engine.graph import Operation, Tensor
from labrun.engine.opdef import Kernel
from labrun.engine.plan.draft import Draft
from labrun.engine.plan.emit import Listing, Wrapper
from labrun.engine.plan.subgraph import Subgraph
from labrun.engine.shapes import Dims
from labrun.engine.tracing import Tracer
from labrun.engine.values import Array, strings

# Kernels are silent on inf and NaN. Entering a ready context costs a tenth of np.errstate.
_QUIET = contextvars.copy_context()
_QUIET.run(np.seterr, all="ignore")

# Feeds of ever-changing shapes share one plan that decides as it runs, until a shape proves common.
_PLANS_AT_ONCE, _PLANS_AT_MOST, _COMMON_FROM = 4, 64, 16

Watcher = Callable[[list[Any], list[Array]], object]


class Call:
    def __init__(
        self,
        state: dict[Operation, Any],
        fetches: list[Tensor | Operation],
        feeds: list[Tensor],
        rewrite: bool,
    ) -> None:
        self.fetches, self.feeds = fetches, feeds
        self.watcher: Watcher | None = None
        self._state, self._rewrite = state, rewrite
        tensors = [fetch for fetch in fetches if isinstance(fetch, Tensor)]
        targets = [fetch for fetch in fetches if isinstance(fetch, Operation)]
        # Batches are drawn first and then fed, so that the plan knows their shapes.
        drawn = Subgraph(feeds, tensors, targets).batches()
        self._drawing = Call(state, [*drawn], feeds, rewrite) if drawn else None
        self._subgraph = Subgraph(feeds + drawn, tensors, targets)
        self._converters = [_converter(tensor.dtype) for tensor in feeds + drawn]
        self._plans: dict[Any, Kernel] = {}
        self._traced: dict[Any, tuple[Kernel, Tracer]] = {}
        self._sightings: Counter[Any] = Counter()

    def run(self, values: Iterable[Any]) -> list[Any]:
        arrays = self._convert(values) if self._converters else []
        key = tuple([array.shape for array in arrays]) if arrays else ()
        plan = self._plans.get(key) or self._plan_for(key)
        results: list[Any] = _QUIET.copy().run(plan, *arrays)
        if self.watcher is not None:
            self.watcher(results, arrays)
        return results

    def trace(self, values: Iterable[Any], run_metadata: Any) -> list[Any]:
        """Run with timers, and without rewrites, so that every node of the graph is measured."""
        arrays = self._convert(values)
        key = tuple(array.shape for array in arrays)
        if key not in self._traced:
            self._check(key)
            tracer = Tracer()
            self._traced = {key: (self._compile(key, False, tracer.timed), tracer)}
        plan, tracer = self._traced[key]
        results: list[Any] = _QUIET.copy().run(plan, *arrays)
        tracer.report(run_metadata)
        if self.watcher is not None:
            self.watcher(results, arrays)
        return results

    def _convert(self, values: Iterable[Any]) -> list[Array]:
        if self._drawing is not None:
            values = [*values, *self._drawing.run(values)]
        arrays: list[Array] = []
        for convert, value in zip(self._converters, values, strict=True):
            try:
                arrays.append(convert(value))
            except (TypeError, ValueError, OverflowError, NotImplementedError) as error:
                raise mistakes.bad_feed(self.feeds[len(arrays)], value, error) from None
        return arrays

    def _check(self, fed: Sequence[tuple[int, ...]]) -> None:
        for tensor, shape in zip(self.feeds, fed, strict=False):
            if not shapes.compatible(tensor.dims, shape):
                raise mistakes.wrong_feed_shape(tensor, shape)
        if not self._plans:
            mistakes.check_runnable(self._subgraph, self.fetches)

    def _plan_for(self, fed: tuple[tuple[int, ...], ...]) -> Kernel:
        self._check(fed)
        if len(self._sightings) > 100 * _PLANS_AT_MOST:
            self._sightings.clear()
        self._sightings[fed] += 1
        room = _PLANS_AT_MOST if self._sightings[fed] >= _COMMON_FROM else _PLANS_AT_ONCE
        key = fed if len(self._plans) < room else None
        if key not in self._plans:
            dims = [x.dims for x in self._subgraph.params] if key is None else fed
            self._plans[key] = self._compile(dims, self._rewrite)
        return self._plans[key]

    def _compile(self, fed: Sequence[Dims], rewrite: bool, wrap: Wrapper | None = None) -> Kernel:
        draft = Draft(self._state, rewrite)
        given = zip(self._subgraph.params, fed, strict=True)
        params = [draft.parameter(x.dtype, dims) for x, dims in given]
        results = draft.lower(self._subgraph, params)
        listing = Listing(draft, params, results, wrap)
        listing.globals["unwrap"] = _unwrap
        handed, pending = set[Tensor](), iter(results)

        def returned(fetch: Tensor | Operation) -> str:
            """The caller gets scalars, and arrays that nothing else refers to."""
            if isinstance(fetch, Operation):
                return "None"
            result = next(pending)
            name, own = listing.name(result), result.op.definition.fresh and result not in handed
            handed.add(result)
            if fetch in self.feeds:
                return f"array({name})"
            if result.dims == ():
                return f"{name}[()]"
            array = f"array({name}, order='C', copy={None if own else True})"
            return array if result.dims else f"unwrap({array})"

        return listing.function([returned(fetch) for fetch in self.fetches])


def _converter(dtype: dtypes.DType) -> Callable[[Any], Array]:
    is_text = dtype.base_dtype is dtypes.string
    return strings if is_text else functools.partial(np.asarray, dtype=dtype.numpy)


def _unwrap(array: Array) -> Any:
    return array if array.ndim else array[()]
