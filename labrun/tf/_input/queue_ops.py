"""The nodes that make and use a queue. The queue travels between them as a Channel."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from labrun.engine import dtypes, shapes
from labrun.engine.graph import Tensor
from labrun.engine.opdef import Kernel, OpDef, Spec
from labrun.engine.shapes import Dims
from labrun.engine.static import static_value
from labrun.engine.tensor_shape import as_dims
from labrun.tf._input.channel import Channel, ShuffleChannel
from labrun.tf._input.elements import blank, components, gathered, kept, padded, row_count, rows


class Stateful(OpDef, family=True):
    stateful = shape_blind = True
    differentiable = False

    def infer(self) -> Sequence[Spec]:
        return []


class Resource(Stateful, family=True):
    """Stands for an object that each session has one of."""

    def infer(self) -> Sequence[Spec]:
        return [(dtypes.resource, ())]

    def create(self) -> Any:
        raise NotImplementedError

    def kernel(self) -> Kernel:
        resource = self.state(self.create)
        return lambda: resource


class FIFOQueueV2(Resource):
    channel: ClassVar[type[Channel]] = Channel

    def create(self) -> Channel:
        return self.channel(self.op.source)


class PaddingFIFOQueueV2(FIFOQueueV2):
    """Its shapes may have unknown sizes, to which a batch is padded."""


class RandomShuffleQueueV2(FIFOQueueV2):
    channel = ShuffleChannel


class QueueUse(Stateful, family=True):
    signature = "handle:resource"

    @property
    def element_dims(self) -> list[Dims]:
        """The queue's shapes. A plan's copy carries them: in a loop it cannot see the queue."""
        if "element_dims" in self.attrs:
            return self.attrs["element_dims"]  # type: ignore[no-any-return]
        queue = self.inputs[0].op.attrs
        return list(map(as_dims, queue["shapes"] or [None] * len(queue["component_types"])))

    def rebuilt_attrs(self, inputs: Sequence[Tensor]) -> dict[str, Any]:
        return self.attrs | {"element_dims": self.element_dims}


class QueueEnqueueV2(QueueUse):
    signature = "handle:resource, *components:any"
    many: ClassVar[bool] = False

    def _check(self, found: Sequence[Dims]) -> None:
        if self.many:
            row_count(found)
        for dims, own in zip(self.element_dims, found, strict=True):
            wanted = (None, *dims) if self.many and dims is not None else dims
            if not shapes.compatible(wanted, own):
                raise ValueError(
                    f"The queue expects the shape {shapes.show(wanted)}, found {shapes.show(own)}."
                )

    def infer(self) -> Sequence[Spec]:
        self._check([value.dims for value in self.inputs[1:]])
        return []

    def kernel(self) -> Kernel:
        check, many = functools.lru_cache(self._check), self.many

        def enqueue(channel: Channel, *values: Any) -> None:
            check(tuple([value.shape for value in values]))
            own = [*map(kept, values)]
            channel.put(rows(own) if many else [(own, None)])

        return enqueue


class QueueEnqueueManyV2(QueueEnqueueV2):
    many = True


class QueueDequeueV2(QueueUse):
    returns_list = draws_batches = True

    def infer(self) -> Sequence[Spec]:
        return list(zip(self.attrs["component_types"], self.element_dims, strict=True))

    def kernel(self) -> Kernel:
        return lambda channel: components(channel.take(1)[0])


class QueueDequeueManyV2(QueueUse):
    signature = "handle:resource, n:int32"
    returns_list = draws_batches = True
    or_fewer: ClassVar[bool] = False

    def infer(self) -> Sequence[Spec]:
        value = None if self.or_fewer else static_value(self.inputs[1])
        count = None if value is None else int(value)
        batched = (None if dims is None else (count, *dims) for dims in self.element_dims)
        return list(zip(self.attrs["component_types"], batched, strict=True))

    def kernel(self) -> Kernel:
        if None in self.element_dims:
            raise ValueError("To dequeue many at once, give the queue its `shapes`.")
        all_sizes = [[-1 if n is None else n for n in dims or ()] for dims in self.element_dims]
        fills = list(map(blank, self.attrs["component_types"]))
        ragged, or_fewer = any(-1 in sizes for sizes in all_sizes), self.or_fewer

        def dequeue(channel: Channel, count: Any) -> Any:
            if count < 0:
                raise ValueError(f"Cannot dequeue {count} elements.")
            taken = channel.take(int(count), or_fewer)
            if not taken:
                pairs = zip(all_sizes, fills, strict=True)
                return [np.full(np.maximum([0, *sizes], 0), fill) for sizes, fill in pairs]
            return padded(taken, all_sizes, fills) if ragged else gathered(taken)

        return dequeue


class QueueDequeueUpToV2(QueueDequeueManyV2):
    or_fewer = True


class QueueCloseV2(QueueUse):
    def kernel(self) -> Kernel:
        cancel = self.attrs.get("cancel_pending_enqueues", False)
        return lambda channel: channel.close(cancel)


class QueueSizeV2(QueueUse):
    def infer(self) -> Sequence[Spec]:
        return [(dtypes.int32, ())]

    def kernel(self) -> Kernel:
        return lambda channel: np.int32(min(len(channel.items), channel.capacity))


class QueueIsClosedV2(QueueUse):
    def infer(self) -> Sequence[Spec]:
        return [(dtypes.bool_, ())]

    def kernel(self) -> Kernel:
        return lambda channel: np.bool_(channel.closed)
