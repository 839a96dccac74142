"""The stages with which a pipeline starts."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from labrun.engine import dtypes, nest, shapes
from labrun.engine.errors import InvalidArgumentError, OpError, UnknownError
from labrun.engine.values import strings
from labrun.tf._input.elements import rows
from labrun.tf._input.files import fixed_records, path_of, text_lines
from labrun.tf._platform.tfrecord import tf_record_iterator
from labrun.tf.data._stages import Elements, Source, Stage

_NUMBERS_AT_ONCE = 4096


class TensorDataset(Stage):
    signature = "*components:any"

    def elements(self, *values: Any) -> Elements:
        yield values, None


class TensorSliceDataset(Stage):
    signature = "*components:any"

    def source(self, *table: Any) -> Source:
        rows(table)  # arrays of unequal lengths are the initializer's error
        return functools.partial(rows, table)


class RangeDataset(Stage):
    signature = "start:int64, stop:int64, step:int64"

    def elements(self, start: Any, stop: Any, step: Any) -> Elements:
        numbers = range(start, stop, step)
        for first in range(0, len(numbers), _NUMBERS_AT_ONCE):
            part = numbers[first : first + _NUMBERS_AT_ONCE]
            yield from rows([np.arange(part.start, part.stop, part.step, dtype=np.int64)])


class GeneratedDataset(Stage):
    signature = "*args:any"

    def elements(self, *args: Any) -> Elements:
        types = self.attrs["structure"]
        kinds, all_dims = nest.flatten(types), self.attrs["dims"]
        for item in self._items(arg[()] for arg in args):
            try:
                pairs = zip(nest.flatten_up_to(types, item), kinds, strict=True)
                values = [
                    strings(value) if kind is dtypes.string else np.array(value, kind.numpy)
                    for value, kind in pairs
                ]
            except (TypeError, ValueError, LookupError) as error:
                message = f"Expected the generator to yield {types}, found {item!r:.80}. {error}"
                raise InvalidArgumentError(None, None, message) from None
            for value, dims in zip(values, all_dims, strict=True):
                if not shapes.compatible(dims, value.shape):
                    found = f"{shapes.show(dims)}, found {shapes.show(value.shape)}"
                    message = f"Expected the generator to yield the shape {found}."
                    raise InvalidArgumentError(None, None, message)
            yield values, None

    def _items(self, args: Iterable[Any]) -> Iterator[Any]:
        try:
            yield from self.attrs["generator"](*args)
        except OpError:
            raise
        except Exception as error:
            kind = (
                InvalidArgumentError if isinstance(error, ValueError | TypeError) else UnknownError
            )
            raise kind(None, None, f"The generator raised {error!r}") from error


class FileDataset(Stage, family=True):
    """The records of one file."""

    signature = "filename:string, compression_type:string"

    def records(self, path: str, compression: str, *sizes: int) -> Iterator[bytes]:
        raise NotImplementedError

    def elements(self, name: Any, compression: Any, *sizes: Any) -> Elements:
        found = self.records(path_of(name.item()), compression.item().decode(), *map(int, sizes))
        return zip(([np.array(record, object)] for record in found), itertools.repeat(None))


class TextFileDataset(FileDataset):
    def records(self, path: str, compression: str, *sizes: int) -> Iterator[bytes]:
        return text_lines(path, compression)


class TFRecordFileDataset(FileDataset):
    def records(self, path: str, compression: str, *sizes: int) -> Iterator[bytes]:
        return tf_record_iterator(path, compression)


class FixedLengthFileDataset(FileDataset):
    signature = FileDataset.signature + ", record:int64, header:int64, footer:int64"

    def records(self, path: str, compression: str, *sizes: int) -> Iterator[bytes]:
        size, header, footer = sizes
        return fixed_records(path, size, header, footer, compression=compression, exact=True)
