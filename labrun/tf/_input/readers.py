"""Readers: they take file names from a queue, and give each file's records with a key."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from labrun.engine import dtypes
from labrun.engine.graph import Operation, Tensor
from labrun.engine.opdef import Kernel, Spec
from labrun.engine.values import strings
from labrun.formats.records import frame
from labrun.tf._input.channel import Channel
from labrun.tf._input.elements import components
from labrun.tf._input.files import fixed_records, path_of, text_lines, whole_file
from labrun.tf._input.queue_ops import Resource, Stateful
from labrun.tf._platform.tfrecord import Options, TFRecordOptions, tf_record_iterator

Records: TypeAlias = Iterator[tuple[int | None, bytes]]  # each with its place in the file

_FRAMING = len(frame(b""))
_EMPTY_FILES_AT_MOST = 10_000  # in a row; an endless queue of them would be read forever


class Reading:
    """Where one reader is in one session."""

    def __init__(self, records_of: Callable[[str], Records], whole_files: bool) -> None:
        self._records_of, self._whole_files = records_of, whole_files
        self._lock = threading.Lock()
        self.reset()

    def reset(self) -> None:
        self._name = b""
        self._records: Records | None = None
        self.records_produced = self.files_completed = 0

    def _take(self, queue: Channel, count: int) -> list[tuple[bytes, bytes]]:
        """Keys and records: `count` of them, or fewer at a file's end."""
        with self._lock:
            for _ in range(_EMPTY_FILES_AT_MOST):
                if self._records is None:
                    self._name = components(queue.take(1)[0])[0].item()
                    self._records = self._records_of(path_of(self._name))
                found = [
                    (self._name if place is None else b"%b:%d" % (self._name, place), record)
                    for place, record in itertools.islice(self._records, count)
                ]
                self.records_produced += len(found)
                if len(found) < count or self._whole_files:
                    self._records = None
                    self.files_completed += 1
                if found:
                    return found
        raise ValueError(f"Expected records in {path_of(self._name)}, found none.")

    def read(self, queue: Channel) -> tuple[bytes, bytes]:
        return self._take(queue, 1)[0]

    def read_up_to(self, queue: Channel, count: Any) -> list[Any]:
        if count < 1:
            raise ValueError(f"Expected num_records above 0, found {count}.")
        return [strings(column) for column in zip(*self._take(queue, int(count)), strict=True)]


class Reader(Resource, family=True):
    def records(self, path: str) -> Records:
        raise NotImplementedError

    def create(self) -> Reading:
        return Reading(self.records, isinstance(self, WholeFileReaderV2))


class WholeFileReaderV2(Reader):
    def records(self, path: str) -> Records:
        yield None, whole_file(path)


class TextLineReaderV2(Reader):
    def records(self, path: str) -> Records:
        skipped = self.attrs.get("skip_header_lines", 0)
        return itertools.islice(enumerate(text_lines(path), 1), skipped, None)


class TFRecordReaderV2(Reader):
    def records(self, path: str) -> Records:
        offset = 0
        for record in tf_record_iterator(path, self.attrs.get("compression_type")):
            yield offset, record
            offset += len(record) + _FRAMING


class FixedLengthRecordReaderV2(Reader):
    def records(self, path: str) -> Records:
        parts = ("record", "header", "footer", "hop")
        size, header, footer, hop = (self.attrs.get(f"{part}_bytes", 0) for part in parts)
        compression = self.attrs.get("encoding", "")
        return enumerate(fixed_records(path, size, header, footer, hop, compression))


class ReaderReadV2(Stateful):
    signature = "reader_handle:resource, queue_handle:resource"

    def infer(self) -> Sequence[Spec]:
        return [(dtypes.string, ())] * 2

    def kernel(self) -> Kernel:
        return Reading.read


class ReaderReadUpToV2(Stateful):
    signature = "reader_handle:resource, queue_handle:resource, num_records:int64"

    def infer(self) -> Sequence[Spec]:
        return [(dtypes.string, (None,))] * 2

    def kernel(self) -> Kernel:
        return Reading.read_up_to


class ReaderResetV2(Stateful):
    signature = "reader_handle:resource"

    def kernel(self) -> Kernel:
        return Reading.reset


class ReaderNumRecordsProducedV2(Stateful):
    signature = "reader_handle:resource"

    def infer(self) -> Sequence[Spec]:
        return [(dtypes.int64, ())]

    def kernel(self) -> Kernel:
        return lambda reading: np.int64(reading.records_produced)


class ReaderNumWorkUnitsCompletedV2(ReaderNumRecordsProducedV2):
    def kernel(self) -> Kernel:
        return lambda reading: np.int64(reading.files_completed)


class Read(NamedTuple):
    key: Tensor
    value: Tensor


class ReadMany(NamedTuple):
    keys: Tensor
    values: Tensor


class ReaderBase:
    reader_ref: Tensor

    def read(self, queue: Any, name: str | None = None) -> Read:
        return Read(*ReaderReadV2.apply_all(self.reader_ref, _names_in(queue), name=name))

    def read_up_to(self, queue: Any, num_records: Any, name: str | None = None) -> ReadMany:
        handles = self.reader_ref, _names_in(queue)
        return ReadMany(*ReaderReadUpToV2.apply_all(*handles, num_records, name=name))

    def num_records_produced(self, name: str | None = None) -> Tensor:
        return ReaderNumRecordsProducedV2.apply(self.reader_ref, name=name)

    def num_work_units_completed(self, name: str | None = None) -> Tensor:
        return ReaderNumWorkUnitsCompletedV2.apply(self.reader_ref, name=name)

    def reset(self, name: str | None = None) -> Operation:
        return ReaderResetV2.node(self.reader_ref, name=name)


def _names_in(queue: Any) -> Tensor:
    if getattr(queue, "dtypes", None) != [dtypes.string]:
        raise TypeError(
            "Expected a queue of file names, such as tf.train.string_input_producer([path]), "
            f"found {queue!r:.80}."
        )
    handle: Tensor = queue.queue_ref
    return handle


class WholeFileReader(ReaderBase):
    def __init__(self, name: str | None = None) -> None:
        self.reader_ref = WholeFileReaderV2.apply(name=name)


class TextLineReader(ReaderBase):
    def __init__(self, skip_header_lines: int | None = None, name: str | None = None) -> None:
        skipped = int(skip_header_lines or 0)
        self.reader_ref = TextLineReaderV2.apply(name=name, skip_header_lines=skipped)


class TFRecordReader(ReaderBase):
    def __init__(self, name: str | None = None, options: Options = None) -> None:
        compression = TFRecordOptions.get_compression_type_string(options)
        self.reader_ref = TFRecordReaderV2.apply(name=name, compression_type=compression)


class FixedLengthRecordReader(ReaderBase):
    def __init__(
        self,
        record_bytes: int,
        header_bytes: int | None = None,
        footer_bytes: int | None = None,
        hop_bytes: int | None = None,
        name: str | None = None,
        encoding: str | None = None,
    ) -> None:
        self.reader_ref = FixedLengthRecordReaderV2.apply(
            name=name,
            record_bytes=int(record_bytes),
            header_bytes=int(header_bytes or 0),
            footer_bytes=int(footer_bytes or 0),
            hop_bytes=int(hop_bytes or 0),
            encoding=encoding or "",
        )
