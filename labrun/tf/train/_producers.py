"""Input producers: queues that are filled with a tensor's rows, epoch after epoch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import labrun.tf as tf
from labrun.engine import dtypes, shapes
from labrun.engine.errors import advised
from labrun.engine.graph import Tensor, name_scope
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.checks import assert_that
from labrun.engine.ops.sampling import random_shuffle
from labrun.engine.ops.scatter import count_up_to
from labrun.engine.tensor_shape import TensorShape, as_dims
from labrun.tf._input.files import matching_files
from labrun.tf._input.queues import FIFOQueue
from labrun.tf.train._queue_runner import OnDemandRunner, add_queue_runner


def _local_variable(value: Tensor, name: str, validate_shape: bool = True) -> tf.Variable:
    return tf.Variable(value, False, [tf.GraphKeys.LOCAL_VARIABLES], validate_shape, name=name)


def match_filenames_once(pattern: Any, name: str | None = None) -> tf.Variable:
    with name_scope(name, "matching_filenames", [pattern]) as scope:
        return _local_variable(matching_files(pattern), scope, validate_shape=False)


def limit_epochs(tensor: Any, num_epochs: int | None = None, name: str | None = None) -> Any:
    if num_epochs is None:
        return tensor
    if num_epochs <= 0:
        raise ValueError(f"Expected num_epochs above 0, or None for no limit, found {num_epochs}.")
    with name_scope(name, "limit_epochs", [tensor]) as scope:
        epochs = _local_variable(tf.constant(0, dtypes.int64), "epochs")
        with tf.control_dependencies([count_up_to(epochs, num_epochs)]):
            return tf.identity(tensor, scope)


def summarize_fullness(name: str, size: Tensor, room: int) -> None:
    tf.summary.scalar(name, tf.cast(size, dtypes.float32) * (1 / room))


def input_producer(
    input_tensor: Any,
    element_shape: Any = None,
    num_epochs: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    capacity: int = 32,
    shared_name: str | None = None,
    summary_name: str | None = None,
    name: str | None = None,
    cancel_op: Any = None,
) -> FIFOQueue:
    with name_scope(name, "input_producer", [input_tensor]) as scope:
        rows = convert_to_tensor(input_tensor, name="input_tensor")
        dims = shapes.merge(rows.dims and rows.dims[1:], as_dims(element_shape))
        if not shapes.is_known(dims):
            raise ValueError(f"A row's shape is {shapes.show(dims)}: give it as element_shape.")
        if shuffle:
            rows = random_shuffle(rows, seed=seed)
        rows = limit_epochs(rows, num_epochs)
        queue = FIFOQueue(capacity, rows.dtype, [TensorShape(dims)], None, shared_name, scope)
        add_queue_runner(OnDemandRunner(queue, [queue.enqueue_many([rows])], cancel_op=cancel_op))
        if summary_name is not None:
            summarize_fullness(summary_name, queue.size(), capacity)
        return queue


def string_input_producer(
    string_tensor: Any,
    num_epochs: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    capacity: int = 32,
    shared_name: str | None = None,
    name: str | None = None,
    cancel_op: Any = None,
) -> FIFOQueue:
    empty, advice = "The list of file names is empty.", "Check the folder and the pattern."
    if isinstance(string_tensor, str | bytes):
        error = ValueError("Expected a list of file names, found one name.")
        raise advised(error, f"Put it in brackets: [{string_tensor!r}].")
    if isinstance(string_tensor, list | tuple) and not string_tensor:
        raise advised(ValueError(empty), advice)
    with name_scope(name, "input_producer", [string_tensor]) as scope:
        names = convert_to_tensor(string_tensor, dtypes.string)
        found = tf.greater(tf.size(names), 0)
        with tf.control_dependencies([assert_that(found, [*map(tf.constant, (empty, advice))])]):
            names = tf.identity(names)
        summary = f"fraction_of_{capacity}_full"
        return input_producer(
            names, [], num_epochs, shuffle, seed, capacity, shared_name, summary, scope, cancel_op
        )


def range_input_producer(
    limit: Any,
    num_epochs: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    capacity: int = 32,
    shared_name: str | None = None,
    name: str | None = None,
) -> FIFOQueue:
    with name_scope(name, "input_producer", [limit]) as scope:
        summary = f"fraction_of_{capacity}_full"
        return input_producer(
            tf.range(limit), [], num_epochs, shuffle, seed, capacity, shared_name, summary, scope
        )


def slice_input_producer(
    tensor_list: Sequence[Any],
    num_epochs: int | None = None,
    shuffle: bool = True,
    seed: int | None = None,
    capacity: int = 32,
    shared_name: str | None = None,
    name: str | None = None,
) -> list[Tensor]:
    with name_scope(name, "input_producer", tensor_list):
        tensors = [convert_to_tensor(tensor) for tensor in tensor_list]
        if not tensors:
            raise ValueError("Expected at least one tensor to take rows from.")
        count = tf.shape(tensors[0])[0]
        row = range_input_producer(
            count, num_epochs, shuffle, seed, capacity, shared_name
        ).dequeue()
        return [tf.gather(tensor, row) for tensor in tensors]
