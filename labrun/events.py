"""Event files, written and read.

A file is a sequence of records, each a serialized `Event`. The few fields that a training step
writes are encoded here directly, which is faster than building a message and needs no protobuf.
"""

from __future__ import annotations

import itertools
import os
import struct
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from labrun.formats.records import RecordWriter, frame, read_records
from labrun.formats.wire import delimited, varint

if TYPE_CHECKING:
    from tensorboard.compat.proto.event_pb2 import Event

PROJECTOR_CONFIG = "projector_config.pbtxt"

# The numbers of Event's fields, from event.proto.
FILE_VERSION, GRAPH_DEF, SUMMARY, SESSION_LOG, RUN_METADATA, META_GRAPH_DEF = 3, 4, 5, 7, 8, 9

_WALL_TIME = struct.Struct("<BdB")  # field 1 and its value, then the key of field 2, the step
_file_numbers = itertools.count()


def event_record(kind: int, content: bytes, step: int = 0) -> bytes:
    """The record of an event that happens now, with `content` in the field `kind`."""
    return frame(_WALL_TIME.pack(9, time.time(), 16) + varint(step) + delimited(kind, content))


def create_event_file(folder: str | os.PathLike[str], suffix: str = "") -> RecordWriter:
    """Start a new event file. Its name sorts by age and, unlike TensorFlow's, names no computer."""
    os.makedirs(folder, exist_ok=True)
    while True:
        name = f"events.out.tfevents.{int(time.time())}.{os.getpid()}.{next(_file_numbers):04}"
        try:
            file = RecordWriter(os.path.join(folder, name + suffix), exclusive=True)
        except FileExistsError:
            continue
        file.write_framed(event_record(FILE_VERSION, b"brain.Event:2"))
        return file


def event_files(folder: Path) -> list[Path]:
    """Every event file in and below a folder, by TensorBoard's rule."""
    return sorted(path for path in folder.rglob("*tfevents*") if path.is_file())


def read_events(path: str | os.PathLike[str], *, growing: bool = False) -> Iterator[Event]:
    """Yield a file's events, and raise DataLossError on reaching damage."""
    from google.protobuf.message import DecodeError
    from tensorboard.compat.proto.event_pb2 import Event

    for data in read_records(path, growing=growing):
        try:
            yield Event.FromString(data)
        except DecodeError:
            from labrun.engine.errors import DataLossError

            raise DataLossError(None, None, f"{path} holds records that are not events.") from None


@dataclass
class Curve:
    steps: list[int] = field(default_factory=list)
    values: list[float] = field(default_factory=list)


@dataclass
class Log:
    """What one folder of events holds. TensorBoard calls it a run."""

    name: str
    """The folder's path below the one that was read, with `/`; `.` for that one itself."""
    folder: Path
    scalars: dict[str, Curve] = field(default_factory=dict)
    tags: dict[str, dict[str, int]] = field(default_factory=dict)
    """kind -> tag -> last step. The kinds are scalars, images, audio, histograms and text."""
    last_step: int | None = None
    has_graph: bool = False
    run_metadata: list[str] = field(default_factory=list)
    """The tags of the traced runs."""
    has_embeddings: bool = False

    def add(self, event: Event) -> None:
        if event.HasField("graph_def"):
            self.has_graph = True
        elif event.HasField("tagged_run_metadata"):
            self.run_metadata.append(event.tagged_run_metadata.tag)
        for value in event.summary.value:
            if kind := _dashboard(value):
                self.tags.setdefault(kind, {})[value.tag] = self.last_step = event.step
            if value.HasField("simple_value"):
                curve = self.scalars.setdefault(value.tag, Curve())
                curve.steps.append(event.step)
                curve.values.append(value.simple_value)


def read_logs(folder: Path) -> list[Log]:
    """Read every folder of events in and below `folder`. They may still be being written."""
    logs: dict[Path, Log] = {}
    for path in event_files(folder):
        home = path.parent
        log = logs.setdefault(home, Log(home.relative_to(folder).as_posix(), home))
        log.has_embeddings = (home / PROJECTOR_CONFIG).is_file()
        for event in read_events(path, growing=True):
            log.add(event)
    return list(logs.values())


_DASHBOARDS = {
    "simple_value": "scalars",
    "image": "images",
    "audio": "audio",
    "histo": "histograms",
}


def _dashboard(value: Any) -> str:
    return _DASHBOARDS.get(value.WhichOneof("value"), value.metadata.plugin_data.plugin_name)
