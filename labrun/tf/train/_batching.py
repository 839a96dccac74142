"""tf.train.batch and its kin: a queue between single examples and batches of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import labrun.tf as tf
from labrun.engine import shapes as engine_shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.tensor_shape import TensorShape
from labrun.tf._input.queues import FIFOQueue, PaddingFIFOQueue, QueueBase, RandomShuffleQueue
from labrun.tf.train._producers import summarize_fullness
from labrun.tf.train._queue_runner import OnDemandRunner, add_queue_runner


def _listed(tensors: Any) -> list[Any]:
    if isinstance(tensors, Mapping):
        return [tensors[key] for key in sorted(tensors, key=str)]
    if not isinstance(tensors, list | tuple) or not tensors:
        raise TypeError(f"Expected a list or dict of tensors, found {tensors!r:.80}.")
    return list(tensors)


def _example_shapes(sources: list[list[Tensor]], many: bool, pad: bool) -> list[TensorShape]:
    found = []
    for alike in zip(*sources, strict=True):
        dims = None
        for tensor in alike:
            dims = engine_shapes.merge(dims, tensor.dims and tensor.dims[many:])
        if dims is None or (None in dims and not pad):
            raise advised(
                ValueError(
                    f"A batch needs the whole shape of '{alike[0].name}', "
                    f"found {engine_shapes.show(dims)}."
                ),
                "State it with tf.reshape or tensor.set_shape, or resize the image first.",
            )
        found.append(TensorShape(dims))
    return found


def _batches(
    given: Sequence[Any],
    batch_size: Any,
    capacity: int,
    enqueue_many: bool,
    shapes: Any,
    smaller_at_end: bool,
    shared_name: str | None,
    name: str,
    *,
    pad: bool = False,
    reserve: int | None = None,  # where it shuffles
    seed: int | None = None,
) -> Any:
    listed = list(map(_listed, given))
    with name_scope(name, values=listed[0]) as scope:
        sources = [list(map(convert_to_tensor, tensors)) for tensors in listed]
        tf.constant(True)  # TensorFlow has this node, and seeds count the nodes before them
        dtypes = [tensor.dtype for tensor in sources[0]]
        if shapes is None:
            shapes = _example_shapes(sources, enqueue_many, pad)
        queue: QueueBase
        if reserve is not None:
            queue = RandomShuffleQueue(capacity, reserve, dtypes, shapes, None, seed, shared_name)
        else:
            kind = PaddingFIFOQueue if pad else FIFOQueue
            queue = kind(capacity, dtypes, shapes, shared_name=shared_name)
        enqueue = queue.enqueue_many if enqueue_many else queue.enqueue
        add_queue_runner(OnDemandRunner(queue, list(map(enqueue, sources))))
        if reserve is None:
            summarize_fullness(f"fraction_of_{capacity}_full", queue.size(), capacity)
        else:
            room, spare = capacity - reserve, tf.maximum(0, queue.size() - reserve)
            summarize_fullness(f"fraction_over_{reserve}_of_{room}_full", spare, room)
        batch = (queue.dequeue_up_to if smaller_at_end else queue.dequeue_many)(batch_size, scope)
    if isinstance(given[0], Mapping):
        batch = batch if isinstance(batch, list) else [batch]
        return dict(zip(sorted(given[0], key=str), batch, strict=True))
    return batch


def batch(
    tensors: Any,
    batch_size: Any,
    num_threads: int = 1,  # the queue is filled on demand, in the order of a single thread
    capacity: int = 32,
    enqueue_many: bool = False,
    shapes: Any = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    options = enqueue_many, shapes, dynamic_pad, allow_smaller_final_batch, shared_name
    return batch_join([tensors], batch_size, capacity, *options, name or "batch")


def batch_join(
    tensors_list: Sequence[Any],
    batch_size: Any,
    capacity: int = 32,
    enqueue_many: bool = False,
    shapes: Any = None,
    dynamic_pad: bool = False,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    options = enqueue_many, shapes, allow_smaller_final_batch, shared_name, name or "batch_join"
    return _batches(tensors_list, batch_size, capacity, *options, pad=dynamic_pad)


def shuffle_batch(
    tensors: Any,
    batch_size: Any,
    capacity: int,
    min_after_dequeue: int,
    num_threads: int = 1,  # as in `batch`
    seed: int | None = None,
    enqueue_many: bool = False,
    shapes: Any = None,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    options = enqueue_many, shapes, allow_smaller_final_batch, shared_name, name or "shuffle_batch"
    return shuffle_batch_join([tensors], batch_size, capacity, min_after_dequeue, seed, *options)


def shuffle_batch_join(
    tensors_list: Sequence[Any],
    batch_size: Any,
    capacity: int,
    min_after_dequeue: int,
    seed: int | None = None,
    enqueue_many: bool = False,
    shapes: Any = None,
    allow_smaller_final_batch: bool = False,
    shared_name: str | None = None,
    name: str | None = None,
) -> Any:
    name = name or "shuffle_batch_join"
    options = enqueue_many, shapes, allow_smaller_final_batch, shared_name, name
    return _batches(
        tensors_list, batch_size, capacity, *options, reserve=min_after_dequeue, seed=seed
    )
