"""Functions to give to Dataset.apply."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from labrun.tf.data._dataset import Dataset
from labrun.tf.data._stages import IgnoreErrorsDataset

Transformation: TypeAlias = Callable[[Dataset], Dataset]


def shuffle_and_repeat(buffer_size: Any, count: Any = None, seed: Any = None) -> Transformation:
    return lambda dataset: dataset.shuffle(buffer_size, seed).repeat(count)


def map_and_batch(
    map_func: Callable[..., Any],
    batch_size: Any,
    num_parallel_batches: Any = None,  # neither of the two changes an element
    drop_remainder: Any = False,
    num_parallel_calls: Any = None,
) -> Transformation:
    return lambda dataset: dataset.map(map_func).batch(batch_size, drop_remainder)


def unbatch() -> Transformation:
    return Dataset.unbatch


def ignore_errors() -> Transformation:
    return lambda dataset: Dataset(IgnoreErrorsDataset.apply(dataset.variant), dataset.structure)
