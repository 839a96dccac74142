"""The nodes of a dataset's pipeline.

The value that flows between them is a Source: a function that starts a pass over the elements.
"""

from __future__ import annotations

import functools
import itertools
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn, TypeAlias

from labrun.engine import dtypes
from labrun.engine.errors import OpError
from labrun.engine.opdef import Kernel, OpDef, Spec
from labrun.engine.plan.kernels import explained
from labrun.tf._input.elements import Element, components, gathered, kept, padded, rows
from labrun.tf.data._function import compiled

Elements: TypeAlias = Iterator[Element]
Source: TypeAlias = Callable[[], Elements]


class Failed:
    """Takes the place of an element's arrays, and raises when they are used.

    The error thus passes through the later stages, and the elements after it can still be read.
    """

    def __init__(self, error: Exception) -> None:
        self.error = error

    def __iter__(self) -> NoReturn:
        raise self.error


class Stage(OpDef, family=True):
    shape_blind = True
    folds = differentiable = False

    def infer(self) -> Sequence[Spec]:
        return [(dtypes.variant, ())]

    def elements(self, *inputs: Any, **keywords: Any) -> Elements:
        """One pass. A subclass names its own inputs, here or in `source`."""
        raise NotImplementedError

    def source(self, *inputs: Any, **keywords: Any) -> Source:
        """Called each time that an iterator is initialized."""
        return functools.partial(self.elements, *inputs, **keywords)

    def kernel(self) -> Kernel:
        return lambda *inputs: self.source(*map(kept, inputs))

    def failed(self, error: Exception) -> Element:
        return Failed(explained(error, self.op, ())), 0


def positive(value: Any, name: str) -> int:
    if value <= 0:
        raise ValueError(f"Expected {name} above 0, found {value}.")
    return int(value)


# Stages that apply a function


class Applying(Stage, family=True):
    signature = "input_dataset:variant, *other_arguments:any"
    options = 0  # how many inputs follow the captured ones

    def kernel(self) -> Kernel:
        captured = self.inputs[1 : len(self.inputs) - self.options]
        function = compiled(self, "f", captured)
        if any(op.definition.is_stateful() for op in self.attrs["f"].operations()):
            # Initializing an iterator takes the function's random ops back to their seeds.
            return lambda *inputs: self.source(compiled(self, "f", captured), *map(kept, inputs))
        return lambda *inputs: self.source(function, *map(kept, inputs))

    def results(self, function: Kernel, source: Source, captured: Sequence[Any]) -> Elements:
        for element in source():
            try:
                result: Element = function(*components(element), *captured), None
            except OpError as error:
                result = self.failed(error)
            yield result


class MapDataset(Applying):
    def elements(self, function: Kernel, source: Source, *inputs: Any) -> Elements:
        return self.results(function, source, inputs[: len(inputs) - self.options])


class ParallelMapDataset(MapDataset):
    """The same elements in the same order; Python's threads would bring no speed."""

    signature = Applying.signature + ", num_parallel_calls:int32"
    options = 1


class FilterDataset(Applying):
    def elements(self, function: Kernel, source: Source, *captured: Any) -> Elements:
        elements, copies = itertools.tee(source())
        verdicts = self.results(function, lambda: copies, captured)
        for element, verdict in zip(elements, verdicts, strict=True):
            if isinstance(verdict[0], Failed):
                yield verdict
            elif verdict[0][0]:
                yield element


class FlatMapDataset(Applying):
    def passes(
        self, function: Kernel, source: Source, captured: Sequence[Any]
    ) -> Iterator[Elements]:
        for result in self.results(function, source, captured):
            yield iter([result]) if isinstance(result[0], Failed) else result[0][0]()

    def elements(self, function: Kernel, source: Source, *captured: Any) -> Elements:
        return itertools.chain.from_iterable(self.passes(function, source, captured))


class InterleaveDataset(FlatMapDataset):
    signature = Applying.signature + ", cycle_length:int64, block_length:int64"
    options = 2

    def elements(self, function: Kernel, source: Source, *inputs: Any) -> Elements:
        width, size = positive(inputs[-2], "cycle_length"), positive(inputs[-1], "block_length")
        waiting = self.passes(function, source, inputs[:-2])
        places: deque[Elements | None] = deque([None] * width)
        while places:
            current = places.popleft() or next(waiting, None)
            if current is not None:
                block = list(itertools.islice(current, size))
                places.append(current if len(block) == size else None)
                yield from block


# Stages that change the elements' shapes


class BatchDatasetV2(Stage):
    signature = "input_dataset:variant, batch_size:int64, drop_remainder:bool"

    def joined(self, group: list[Element], padding: Sequence[Any]) -> list[Any]:
        return gathered(group)

    def elements(self, source: Source, batch_size: Any, *inputs: Any) -> Elements:
        elements, size = source(), positive(batch_size, "batch_size")
        fewest = size if inputs[-1] else 1
        while len(group := list(itertools.islice(elements, size))) >= fewest:
            try:
                batch: Element = self.joined(group, inputs[:-1]), None
            except (OpError, ValueError) as error:
                batch = self.failed(error)
            yield batch


class PaddedBatchDatasetV2(BatchDatasetV2):
    signature = "input_dataset:variant, batch_size:int64, *padding:any, drop_remainder:bool"

    def joined(self, group: list[Element], padding: Sequence[Any]) -> list[Any]:
        half = len(padding) // 2  # the shapes, then the values
        return padded(group, [sizes.tolist() for sizes in padding[:half]], padding[half:])


class UnbatchDataset(Stage):
    signature = "input_dataset:variant"

    def elements(self, source: Source) -> Elements:
        for element in source():
            yield from [element] if isinstance(element[0], Failed) else rows(components(element))


class ZipDataset(Stage):
    signature = "*input_datasets:variant"

    def elements(self, *sources: Source) -> Elements:
        for group in zip(*(source() for source in sources), strict=False):
            try:
                joined: Element = [part for one in group for part in components(one)], None
            except OpError as error:
                joined = self.failed(error)
            yield joined


# Stages that choose elements. Those with nothing to do step aside, as TensorFlow's do, which
# decides whether a `repeat` finds a `shuffle` right before it.


class TakeDataset(Stage):
    signature = "input_dataset:variant, count:int64"

    def source(self, source: Source, count: Any) -> Source:
        return source if count < 0 else lambda: itertools.islice(source(), count)


class SkipDataset(TakeDataset):
    def source(self, source: Source, count: Any) -> Source:
        if count < 0:
            return lambda: iter(())
        return source if count == 0 else lambda: itertools.islice(source(), count, None)


class ShardDataset(Stage):
    signature = "input_dataset:variant, num_shards:int64, index:int64"

    def source(self, source: Source, count: Any, index: Any) -> Source:
        if not 0 <= index < count:
            raise ValueError(f"Expected 0 <= index < num_shards, found {index} and {count}.")
        return lambda: itertools.islice(source(), index, None, count)


class ConcatenateDataset(Stage):
    signature = "input_dataset:variant, another_dataset:variant"

    def elements(self, *sources: Source) -> Elements:
        return itertools.chain.from_iterable(source() for source in sources)


class IgnoreErrorsDataset(Stage):
    signature = "input_dataset:variant"

    def elements(self, source: Source) -> Elements:
        return (element for element in source() if not isinstance(element[0], Failed))


class CacheDataset(Stage):
    """Keeps the elements of the first complete pass, in memory even if it is given a file name."""

    signature = "input_dataset:variant, filename:string"

    def source(self, source: Source, filename: Any) -> Source:
        cache: list[Element] = []

        def first_pass() -> Elements:
            seen = []
            for element in source():
                seen.append(element)
                yield element
            cache[:] = seen

        return lambda: iter(cache) if cache else first_pass()


class Hint(Stage, family=True):
    """Tells TensorFlow's threads how to work, and leaves the elements as they are."""

    signature = "input_dataset:variant"

    def elements(self, source: Source, *advice: Any) -> Elements:
        return source()


class PrefetchDataset(Hint):
    signature = "input_dataset:variant, buffer_size:int64"


class OptimizeDataset(Hint):
    signature = "input_dataset:variant, optimizations:string"


class ModelDataset(Hint):
    pass
