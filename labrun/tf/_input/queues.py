"""FIFOQueue and its kin: the objects through which a program builds a queue's nodes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from labrun.engine.dtypes import as_dtype
from labrun.engine.graph import Operation, Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.random import seed_attrs
from labrun.engine.tensor_shape import Dimension, TensorShape
from labrun.tf._input import queue_ops


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _shape_list(shapes: Any) -> list[TensorShape]:
    """A list of shapes, or one shape alone."""
    alone = isinstance(shapes, TensorShape) or all(
        isinstance(size, int | Dimension | None) for size in shapes
    )
    return [TensorShape(shape) for shape in ([shapes] if alone else shapes)]


class QueueBase:
    def _create(
        self,
        kind: type[queue_ops.FIFOQueueV2],
        dtypes: Any,
        shapes: Any,
        names: Any,
        shared_name: str | None,
        name: str,
        **attrs: Any,
    ) -> None:
        if shared_name:
            raise ValueError("A queue belongs to one session here: leave out shared_name.")
        self.dtypes = [as_dtype(dtype).base_dtype for dtype in _as_list(dtypes)]
        given = [] if shapes is None else _shape_list(shapes)
        self.shapes = given or [TensorShape(None)] * len(self.dtypes)
        self.names = None if names is None else _as_list(names)
        if {len(self.shapes), len(self.names or self.dtypes)} != {len(self.dtypes)}:
            raise ValueError(f"Expected a shape and a name for each of {len(self.dtypes)} dtypes.")
        if kind is queue_ops.PaddingFIFOQueueV2:
            if any(shape.sizes is None for shape in self.shapes):
                raise ValueError("A padding queue needs to know the rank of each of its shapes.")
        elif not all(shape.is_fully_defined() for shape in given):
            raise ValueError(f"All shapes must be fully defined, found {given}.")
        self.queue_ref = kind.apply(name=name, component_types=self.dtypes, shapes=given, **attrs)
        self._short_name = self.name.rpartition("/")[2]

    @property
    def name(self) -> str:
        return self.queue_ref.op.name

    def _enqueue(self, kind: type[queue_ops.QueueEnqueueV2], vals: Any, name: str) -> Operation:
        if isinstance(vals, Mapping) or self.names:
            if not isinstance(vals, Mapping) or sorted(vals) != sorted(self.names or ()):
                raise ValueError(f"A dict and a queue's names, here {self.names}, must agree.")
            vals = [vals[key] for key in self.names or ()]
        # As in TensorFlow, values beyond the queue's components are dropped.
        pairs = list(zip(_as_list(vals), self.dtypes, strict=False))
        if len(pairs) < len(self.dtypes):
            raise ValueError(f"Expected {len(self.dtypes)} values, found {len(pairs)}.")
        with name_scope(name, values=[self.queue_ref]) as scope:
            values = [convert_to_tensor(*pair, f"component_{i}") for i, pair in enumerate(pairs)]
            return kind.node(self.queue_ref, values, name=scope, Tcomponents=self.dtypes)

    def enqueue(self, vals: Any, name: str | None = None) -> Operation:
        return self._enqueue(queue_ops.QueueEnqueueV2, vals, name or f"{self._short_name}_enqueue")

    def enqueue_many(self, vals: Any, name: str | None = None) -> Operation:
        name = name or f"{self._short_name}_EnqueueMany"
        return self._enqueue(queue_ops.QueueEnqueueManyV2, vals, name)

    def _dequeue(self, kind: type[queue_ops.QueueUse], name: str | None, *count: Any) -> Any:
        name = name or f"{self._short_name}_{kind.type.removeprefix('Queue').removesuffix('V2')}"
        tensors = kind.apply_all(self.queue_ref, *count, name=name, component_types=self.dtypes)
        if self.names:
            return dict(zip(self.names, tensors, strict=True))
        return tensors[0] if len(tensors) == 1 else tensors

    def dequeue(self, name: str | None = None) -> Any:
        return self._dequeue(queue_ops.QueueDequeueV2, name)

    def dequeue_many(self, n: Any, name: str | None = None) -> Any:
        return self._dequeue(queue_ops.QueueDequeueManyV2, name, n)

    def dequeue_up_to(self, n: Any, name: str | None = None) -> Any:
        return self._dequeue(queue_ops.QueueDequeueUpToV2, name, n)

    def close(self, cancel_pending_enqueues: bool = False, name: str | None = None) -> Operation:
        return queue_ops.QueueCloseV2.node(
            self.queue_ref,
            name=name or f"{self._short_name}_Close",
            cancel_pending_enqueues=cancel_pending_enqueues,
        )

    def is_closed(self, name: str | None = None) -> Tensor:
        name = name or f"{self._short_name}_Is_Closed"
        return queue_ops.QueueIsClosedV2.apply(self.queue_ref, name=name)

    def size(self, name: str | None = None) -> Tensor:
        return queue_ops.QueueSizeV2.apply(self.queue_ref, name=name or f"{self._short_name}_Size")


class FIFOQueue(QueueBase):
    def __init__(
        self,
        capacity: int,
        dtypes: Any,
        shapes: Any = None,
        names: Sequence[str] | None = None,
        shared_name: str | None = None,
        name: str = "fifo_queue",
    ) -> None:
        kind = queue_ops.FIFOQueueV2
        self._create(kind, dtypes, shapes, names, shared_name, name, capacity=int(capacity))


class PaddingFIFOQueue(QueueBase):
    def __init__(
        self,
        capacity: int,
        dtypes: Any,
        shapes: Any,
        names: Sequence[str] | None = None,
        shared_name: str | None = None,
        name: str = "padding_fifo_queue",
    ) -> None:
        kind = queue_ops.PaddingFIFOQueueV2
        self._create(kind, dtypes, shapes, names, shared_name, name, capacity=int(capacity))


class RandomShuffleQueue(QueueBase):
    def __init__(
        self,
        capacity: int,
        min_after_dequeue: int,
        dtypes: Any,
        shapes: Any = None,
        names: Sequence[str] | None = None,
        seed: int | None = None,
        shared_name: str | None = None,
        name: str = "random_shuffle_queue",
    ) -> None:
        if 0 <= capacity <= min_after_dequeue or min_after_dequeue < 0:
            raise ValueError(
                f"Expected 0 <= min_after_dequeue < capacity, found {min_after_dequeue} "
                f"and {capacity}."
            )
        attrs = {"capacity": int(capacity), "min_after_dequeue": int(min_after_dequeue)}
        kind = queue_ops.RandomShuffleQueueV2
        self._create(kind, dtypes, shapes, names, shared_name, name, **attrs, **seed_attrs(seed))
