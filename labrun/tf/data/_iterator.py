"""Iterators, which bring a dataset's elements into the graph one run at a time."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Sequence
from typing import Any

from labrun.engine import dtypes, errors
from labrun.engine.errors import advised
from labrun.engine.graph import Operation, Tensor
from labrun.engine.opdef import Kernel, Spec, convert_to_tensor
from labrun.engine.ops.create import Placeholder
from labrun.engine.origin import show_origin
from labrun.engine.plan.subgraph import Subgraph
from labrun.engine.tensor_shape import TensorShape, as_dims
from labrun.tf._input.elements import components
from labrun.tf._input.queue_ops import Resource, Stateful
from labrun.tf.data import _stages
from labrun.tf.data._function import compiled
from labrun.tf.data._stages import Elements, Source
from labrun.tf.data._structure import Structure, Structured


class Cursor:
    """Where one iterator is in one session."""

    def __init__(self, op: Operation, first_source: Callable[[], Source] | None = None) -> None:
        self.op = op
        self._first_source = first_source
        self._elements: Elements | None = None
        self._broken: BaseException | None = None
        self._lock = threading.RLock()

    def start(self, source: Source) -> None:
        with self._lock:
            self._elements, self._broken = source(), None

    def advance(self) -> Sequence[Any]:
        with self._lock:
            if self._elements is None and self._first_source is not None:
                self.start(self._first_source())
            if self._elements is None:
                message = f"The iterator '{self.op.name}' has not been initialized."
                advice = "Run sess.run(iterator.initializer), or its make_initializer op, first."
                raise advised(errors.FailedPreconditionError(None, None, message), advice)
            if self._broken is not None:
                raise self._broken
            try:
                element = next(self._elements, None)
            except BaseException as error:
                # The pipeline cannot go on, and that must not pass for the end of the data.
                interrupted = errors.CancelledError(None, None, "The iterator was interrupted.")
                self._broken = error if isinstance(error, Exception) else interrupted
                raise
        if element is None:
            raise advised(
                errors.OutOfRangeError(None, None, "End of sequence"),
                "The dataset has no more elements. Catch tf.errors.OutOfRangeError to end the "
                "epoch, or add .repeat() to the dataset.",
            )
        return components(element)


class IteratorV2(Resource):
    def create(self) -> Cursor:
        return Cursor(self.op.source)


class OneShotIterator(Resource):
    def create(self) -> Cursor:
        build = compiled(self, "dataset_factory")
        return Cursor(self.op.source, lambda: build()[0])


class MakeIterator(Stateful):
    signature = "dataset:variant, iterator:resource"

    def kernel(self) -> Kernel:
        return lambda source, cursor: cursor.start(source)


class IteratorToStringHandle(Stateful):
    signature = "resource_handle:resource"

    def infer(self) -> Sequence[Spec]:
        return [(dtypes.string, ())]

    def kernel(self) -> Kernel:
        return lambda cursor: cursor.op.name.encode()


class IteratorFromStringHandleV2(Stateful):
    signature = "string_handle:string"

    def infer(self) -> Sequence[Spec]:
        return [(dtypes.resource, ())]

    def kernel(self) -> Kernel:
        state, wanted = self.op.graph.state, self.attrs["output_types"]

        @functools.cache
        def find(handle: bytes) -> Cursor:
            for cursor in list(state.values()):
                if isinstance(cursor, Cursor) and cursor.op.name.encode() == handle:
                    found = cursor.op.attrs["output_types"]
                    if found != wanted:
                        raise ValueError(f"Expected an iterator of {wanted}, found {found}.")
                    return cursor
            raise advised(
                ValueError(f"{handle!r:.80} is not the handle of an iterator in this session."),
                "Feed the result of sess.run(iterator.string_handle()).",
            )

        return lambda handle: find(handle.item())


class IteratorGetNext(Stateful):
    signature = "iterator:resource"
    returns_list = draws_batches = True

    @property
    def structure(self) -> Structure:
        return Structure(self.attrs["output_types"], [*map(as_dims, self.attrs["output_shapes"])])

    def infer(self) -> Sequence[Spec]:
        return self.structure.specs

    def kernel(self) -> Kernel:
        # The plan relies on these shapes, which a program can have declared wrongly.
        check = functools.lru_cache(self.structure.check_shapes)

        def get_next(cursor: Cursor) -> Sequence[Any]:
            values = cursor.advance()
            check(tuple([value.shape for value in values]), ValueError)
            return values

        return get_next


def _attrs(structure: Structure) -> dict[str, Any]:
    return {"output_types": structure.dtypes, "output_shapes": [*map(TensorShape, structure.dims)]}


def _refuse_sharing(shared_name: str | None) -> None:
    if shared_name:
        raise ValueError("An iterator belongs to one session here: leave out shared_name.")


class Iterator(Structured):
    def __init__(
        self, resource: Tensor, structure: Structure, initializer: Operation | None = None
    ) -> None:
        self.structure = structure
        self._resource, self._initializer = resource, initializer
        self._handle = IteratorToStringHandle.apply(resource)

    @staticmethod
    def from_structure(
        output_types: Any,
        output_shapes: Any = None,
        shared_name: str | None = None,
        output_classes: Any = None,  # every component is a Tensor
    ) -> Iterator:
        _refuse_sharing(shared_name)
        structure = Structure.declared(output_types, output_shapes)
        return Iterator(IteratorV2.apply(**_attrs(structure)), structure)

    @staticmethod
    def from_string_handle(
        string_handle: Any, output_types: Any, output_shapes: Any = None, output_classes: Any = None
    ) -> Iterator:
        structure = Structure.declared(output_types, output_shapes)
        handle = convert_to_tensor(string_handle, dtypes.string)
        return Iterator(IteratorFromStringHandleV2.apply(handle, **_attrs(structure)), structure)

    @property
    def initializer(self) -> Operation:
        if self._initializer is None:
            raise advised(
                ValueError("This iterator has no initializer."),
                "Use dataset.make_initializable_iterator(), or iterator.make_initializer(dataset).",
            )
        return self._initializer

    def make_initializer(self, dataset: Any, name: str | None = None) -> Operation:
        self.structure.check_types(dataset.structure)
        self.structure.check_shapes(dataset.structure.dims)
        return MakeIterator.node(dataset.variant, self._resource, name=name or "make_initializer")

    def get_next(self, name: str | None = None) -> Any:
        attrs = _attrs(self.structure)
        return self.structure.packed(IteratorGetNext.apply_all(self._resource, name=name, **attrs))

    def string_handle(self, name: str | None = None) -> Tensor:
        return IteratorToStringHandle.apply(self._resource, name=name) if name else self._handle


def make_one_shot_iterator(dataset: Any) -> Iterator:
    factory = Subgraph([], [dataset.variant], [])
    for op in factory.operations():
        if isinstance(op.definition, Placeholder) or (op.definition.is_stateful() and op.outputs):
            raise advised(
                ValueError(
                    f"A one-shot iterator needs constant data, but the dataset uses the {op.type} "
                    f"'{op.name}' ({show_origin(op.origin)})."
                ),
                "Use make_initializable_iterator(), and run its initializer.",
            )
    with dataset.variant.graph.as_default():
        resource = OneShotIterator.apply(dataset_factory=factory, **_attrs(dataset.structure))
    return Iterator(resource, dataset.structure)


def make_initializable_iterator(dataset: Any, shared_name: str | None = None) -> Iterator:
    _refuse_sharing(shared_name)
    with dataset.variant.graph.as_default():
        # TensorFlow has these three nodes, and seeds count the nodes before them.
        optimizations = convert_to_tensor([], dtypes.string, "optimizations")
        source = _stages.ModelDataset.apply(
            _stages.OptimizeDataset.apply(dataset.variant, optimizations)
        )
        resource = IteratorV2.apply(**_attrs(dataset.structure))
    return Iterator(resource, dataset.structure, MakeIterator.node(source, resource))
