"""Datasets of the records in files. A buffer's size changes no element, and is not needed."""

from __future__ import annotations

from typing import Any

from labrun.engine import dtypes
from labrun.engine.opdef import convert_to_tensor
from labrun.engine.ops.shape import reshape
from labrun.tf.data import _sources
from labrun.tf.data._dataset import Dataset
from labrun.tf.data._structure import Structure

_STRING = Structure(dtypes.string, [()])


def _given(value: Any, default: Any) -> Any:
    return default if value is None else value


class _Records(Dataset):
    kind: type[_sources.FileDataset]
    _sizes: tuple[Any, ...] = ()

    def __init__(
        self,
        filenames: Any,
        compression_type: Any = None,
        buffer_size: Any = None,
        num_parallel_reads: Any = None,
    ) -> None:
        def records(name: Any) -> Dataset:
            variant = self.kind.apply(name, _given(compression_type, ""), *self._sizes)
            return Dataset(variant, _STRING)

        if not isinstance(filenames, Dataset):
            flat = reshape(convert_to_tensor(filenames, dtypes.string), [-1], "flat_filenames")
            filenames = Dataset.from_tensor_slices(flat)
        if filenames.output_types is not dtypes.string:
            raise TypeError(f"Expected a dataset of file names, found {filenames}.")
        if num_parallel_reads is None:
            super().__init__(filenames.flat_map(records).variant, _STRING)
        else:
            super().__init__(filenames.interleave(records, num_parallel_reads).variant, _STRING)


class TextLineDataset(_Records):
    kind = _sources.TextFileDataset


class TFRecordDataset(_Records):
    kind = _sources.TFRecordFileDataset


class FixedLengthRecordDataset(_Records):
    kind = _sources.FixedLengthFileDataset

    def __init__(
        self,
        filenames: Any,
        record_bytes: Any,
        header_bytes: Any = None,
        footer_bytes: Any = None,
        buffer_size: Any = None,
        compression_type: Any = None,
        num_parallel_reads: Any = None,
    ) -> None:
        self._sizes = record_bytes, _given(header_bytes, 0), _given(footer_bytes, 0)
        super().__init__(filenames, compression_type, buffer_size, num_parallel_reads)
