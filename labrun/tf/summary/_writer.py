"""FileWriter and summary_iterator."""

from __future__ import annotations

import os
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from labrun import events
from labrun.engine.errors import advised
from labrun.engine.graph import Graph, Tensor, get_default_graph
from labrun.formats.files import os_errors
from labrun.formats.records import RecordWriter, frame
from labrun.formats.wire import delimited
from labrun.tf.summary._drawing import drawable


class Placement(NamedTuple):
    """The folders of one writer. At least one is set."""

    own: Path | None
    """The one that the program asked for. It gets exactly what TensorFlow would write."""
    copy: Path | None
    """The one that labrun shows."""

    @property
    def first(self) -> Path:
        folder = self.own or self.copy
        assert folder is not None
        return folder


class Keeper(Protocol):
    """Whoever runs the program, and keeps a copy of its logs."""

    def place(self, writer: FileWriter, logdir: str) -> Placement: ...

    def graph_logged(self, graph: Graph, /) -> None: ...


class FileWriter:
    """Writes events for TensorBoard.

    Each event is in the file before the call returns, so `max_queue` and `flush_secs` have
    nothing to set, and a forgotten `close` loses nothing. `session` only chose how to write.
    """

    keeper: ClassVar[Keeper | None] = None
    last_step: ClassVar[list[int]] = []
    """Holds the last step given to `add_summary`, for errors that have to say when."""

    def __init__(
        self,
        logdir: str | os.PathLike[str],
        graph: Any = None,
        max_queue: int = 10,
        flush_secs: float = 120,
        graph_def: Any = None,
        filename_suffix: str | None = None,
        session: Any = None,
    ) -> None:
        if not isinstance(logdir, str | os.PathLike):
            raise advised(
                TypeError(f"Expected a folder's name as logdir, found {type(logdir).__name__}."),
                'The folder comes first: tf.summary.FileWriter("logs", sess.graph)',
            )
        self._logdir = os.fspath(logdir)
        self._suffix = filename_suffix or ""
        if os.path.basename(self._suffix) != self._suffix:
            raise ValueError(f"filename_suffix cannot name a folder: {self._suffix!r}")
        self._files: list[RecordWriter] = []
        self.paths: list[Path] = []
        """Every file that this writer has made."""
        self._lock = threading.Lock()
        self._graphs_written = 0
        self._metadata_tags: set[str] = set()
        self.last_step.clear()
        keeper = self.keeper
        self.placement = (
            keeper.place(self, self._logdir) if keeper else Placement(Path(logdir).absolute(), None)
        )
        self.reopen()
        if graph is not None or graph_def is not None:
            self.add_graph(graph, graph_def=graph_def)

    def get_logdir(self) -> str:
        return self._logdir

    def add_summary(self, summary: Any, global_step: Any = None) -> None:
        """Log what `sess.run` gave for a summary, or a `tf.Summary` made by hand."""
        if type(summary) is not bytes or summary[:1] != b"\n":  # a Summary's first byte
            summary = _serialize_summary(summary)
        step = global_step if type(global_step) is int else _step(global_step)
        self._write(events.event_record(events.SUMMARY, summary, step))
        self.last_step[:] = (step,)

    def add_graph(self, graph: Any, global_step: Any = None, graph_def: Any = None) -> None:
        """Log the graph as it is now; ops built later are not in it."""
        if graph is not None and graph_def is not None:
            raise ValueError("Give add_graph either graph or graph_def, not both.")
        graph = graph_def if graph is None else graph
        if isinstance(graph, Graph):
            from labrun.tf._graph_files import export

            if self.keeper:
                self.keeper.graph_logged(graph)
            graph = export.graph_def(graph.get_operations(), add_shapes=True)
        elif type(graph).__name__ != "GraphDef":
            raise advised(
                TypeError(f"Expected a Graph or a GraphDef, found {type(graph).__name__}."),
                "Pass sess.graph or tf.get_default_graph().",
            )
        own = events.event_record(events.GRAPH_DEF, graph.SerializeToString(), _step(global_step))
        copy = None
        if self.placement.copy:
            # Of several graphs at one step, TensorBoard's Python loader draws the oldest.
            drawn = drawable(graph).SerializeToString()
            copy = events.event_record(events.GRAPH_DEF, drawn, self._graphs_written)
        self._graphs_written += 1
        self._write(own, copy)

    def add_meta_graph(self, meta_graph_def: Any, global_step: Any = None) -> None:
        self._add_message(events.META_GRAPH_DEF, meta_graph_def.SerializeToString(), global_step)

    def add_run_metadata(self, run_metadata: Any, tag: str, global_step: Any = None) -> None:
        """Log the time and memory of a traced run, for the Graphs tab to offer under `tag`."""
        if tag in self._metadata_tags:
            raise advised(
                ValueError(f"This writer already has run metadata with the tag {tag!r}."),
                'Put the step in the tag, as in "step%d" % step.',
            )
        self._metadata_tags.add(tag)
        tagged = delimited(1, tag.encode()) + delimited(2, run_metadata.SerializeToString())
        self._add_message(events.RUN_METADATA, tagged, global_step)

    def add_session_log(self, session_log: Any, global_step: Any = None) -> None:
        self._add_message(events.SESSION_LOG, session_log.SerializeToString(), global_step)

    def add_event(self, event: Any) -> None:
        self._write(frame(event.SerializeToString()))

    def flush(self) -> None:
        """Every event is in the file already."""

    def close(self) -> None:
        with self._lock:
            files, self._files = self._files, []
        for file in files:
            file.close()

    def reopen(self) -> None:
        """After `close`, go on in a new file."""
        if not self._files:
            for folder in filter(None, self.placement):
                with os_errors(folder):
                    self._files.append(events.create_event_file(folder, self._suffix))
                self.paths.append(Path(self._files[-1].path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _add_message(self, kind: int, content: bytes, global_step: Any) -> None:
        self._write(events.event_record(kind, content, _step(global_step)))

    def _write(self, record: bytes, for_copy: bytes | None = None) -> None:
        with self._lock:
            if not self._files:
                warnings.warn(
                    "This FileWriter is closed, so the event is not logged. "
                    "Close it after the last add_summary, or call reopen().",
                    stacklevel=3,
                )
            for file in self._files:
                try:
                    file.write_framed(for_copy if for_copy and file is self._files[-1] else record)
                except OSError:
                    with os_errors(file.path):
                        raise


class FileWriterCache:
    """One shared writer for each folder."""

    _writers: ClassVar[dict[str, FileWriter]] = {}

    @classmethod
    def get(cls, logdir: str) -> FileWriter:
        if logdir not in cls._writers:
            cls._writers[logdir] = FileWriter(logdir, get_default_graph())
        return cls._writers[logdir]

    @classmethod
    def clear(cls) -> None:
        while cls._writers:
            cls._writers.popitem()[1].close()


def summary_iterator(path: str | os.PathLike[str]) -> Iterator[Any]:
    """Yield the `tf.Event`s in an event file."""
    with os_errors(path):
        yield from events.read_events(path)


def _step(global_step: Any) -> int:
    if global_step is None:
        return 0
    if hasattr(global_step, "op"):
        raise advised(
            TypeError(f"Expected a number as global_step, found the tensor {global_step.name}."),
            "Pass its value: writer.add_summary(summary, sess.run(global_step))",
        )
    return int(global_step)


def _serialize_summary(summary: Any) -> bytes:
    from tensorboard.compat.proto.summary_pb2 import Summary

    if isinstance(summary, bytes):
        summary = Summary.FromString(summary)
    if not isinstance(summary, Summary):
        found = repr(summary) if isinstance(summary, Tensor) else type(summary).__name__
        # AttributeError is what TensorFlow raises here.
        raise advised(
            AttributeError(f"add_summary expected the value of one summary, found {found}."),
            "Run the summary first: writer.add_summary(sess.run(merged), step)",
        )
    return summary.SerializeToString()  # type: ignore[no-any-return]
