"""Decide where each FileWriter of a program writes: where it asked, and in the run's folder."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator
from pathlib import Path, PureWindowsPath

from labrun.engine.errors import DataLossError
from labrun.engine.graph import Graph
from labrun.events import PROJECTOR_CONFIG, read_events
from labrun.formats.files import name_advice
from labrun.formats.foreign import is_foreign
from labrun.formats.records import frame
from labrun.runner.logs import LogsError, RunFolder, safe_name
from labrun.runner.paths import short_path
from labrun.tf.summary._drawing import drawable
from labrun.tf.summary._writer import FileWriter, Placement


class Writers:
    """The `FileWriter.keeper` for one program."""

    def __init__(
        self,
        run: RunFolder,
        part: str,
        *,
        note: Callable[[str], None],
        on_graph: Callable[[Graph], None],
    ) -> None:
        self.graph_logged = on_graph
        self.part = safe_name(part) if part else ""
        self._run = run
        self._note = note
        self._opened: dict[FileWriter, Placement] = {}
        self._projectors: dict[Path, tuple[int | None, Path | None]] = {}

    @property
    def has_copy(self) -> bool:
        return any(copy and copy.is_dir() for _, copy in self._opened.values())

    def home(self) -> Path:
        """This program's folder within the run's, made if need be."""
        home = self._run.create() / self.part
        with self._run.writing():
            home.mkdir(exist_ok=True)
        return home

    def place(self, writer: FileWriter, logdir: str) -> Placement:
        if re.search(r"[\x00-\x1f]", logdir):
            self._note(
                f"in {logdir!r}, Python read a backslash as an escape, such as \\t for a tab. "
                "Write the path with / instead."
            )
        asked = None if is_foreign(logdir) else Path(logdir).absolute()
        if asked and self._run.path and asked.resolve().is_relative_to(self._run.path.resolve()):
            placement = Placement(own=None, copy=asked)
            with self._run.writing():
                asked.mkdir(parents=True, exist_ok=True)
        else:
            placement = Placement(own=asked, copy=self._new_copy(logdir, required=not asked))
        self._opened[writer] = placement
        folder = placement.first
        self._projectors.setdefault(folder, (_projector_stamp(folder), placement.copy))
        return placement

    def close(self) -> None:
        """Close what the program left open, and give the projector its points."""
        for writer in self._opened:
            writer.close()
            self._restore_copy(writer)
        for folder, (stamp, copy) in self._projectors.items():
            if _projector_stamp(folder) not in (None, stamp):
                from labrun.tf.contrib.tensorboard._embeddings import export_embeddings

                for problem in export_embeddings(folder, copy):
                    self._note(problem)

    def _restore_copy(self, writer: FileWriter) -> None:
        """A program that deletes `logs` after opening a writer takes labrun's copy with it."""
        own, copy = self._opened[writer]
        surviving = [path for path in writer.paths if path.is_file()]
        if not own or not copy or any(path.parent == copy for path in surviving):
            return
        graphs = itertools.count()
        try:
            for path in surviving:
                self._run.create()
                with self._run.writing():
                    copy.mkdir(parents=True, exist_ok=True)
                    with open(copy / path.name, "wb") as file:
                        file.writelines(_as_copied(path, graphs))
        except (LogsError, DataLossError) as error:
            self._note(str(error))

    def _new_copy(self, logdir: str, *, required: bool) -> Path | None:
        try:
            copy = self._run.new_subfolder(*filter(None, [self.part]), *_subfolder(logdir))
        except LogsError as error:
            if required:
                raise
            self._note(str(error))
            return None
        if required:
            where = short_path(copy)
            self._note(f"{logdir} is not a folder of this computer, so its logs are in {where}")
            if advice := name_advice(logdir):
                self._note(advice)
        return copy


def _as_copied(path: Path, graphs: Iterator[int]) -> Iterator[bytes]:
    """The records of a program's own file, with each graph as `add_graph` gives it to the copy."""
    from tensorboard.compat.proto.graph_pb2 import GraphDef

    for event in read_events(path, growing=True):
        if event.HasField("graph_def"):
            event.graph_def = drawable(GraphDef.FromString(event.graph_def)).SerializeToString()
            event.step = next(graphs)
        yield frame(event.SerializeToString())


def _subfolder(logdir: str) -> list[str]:
    """`logs/train` stays `logs/train`; of an absolute path the last two names are kept."""
    path = PureWindowsPath(logdir)  # reads both kinds of slash
    names = [name for name in path.parts if name not in (path.anchor, "..")]
    return (names[-2:] if path.anchor else names) or ["events"]


def _projector_stamp(folder: Path) -> int | None:
    """Tells a configuration that this program wrote from one that an earlier run left."""
    config = folder / PROJECTOR_CONFIG
    return config.stat().st_mtime_ns if config.is_file() else None
