"""Run folders, `logs/NAME/TIMESTAMP/`: one for each execution that logs anything."""

from __future__ import annotations

import contextlib
import itertools
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

MARKER = ".labrun"
"""The empty file that tells a run folder from one that a student made."""

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LONGEST_NAME = 60


class LogsError(OSError):
    """The logs cannot be written. The message is complete, and is for the user."""


def safe_name(name: str) -> str:
    """Make one folder name that every system accepts and that cannot leave its parent."""
    name = _FORBIDDEN.sub("_", name)[:_LONGEST_NAME].strip(". ")
    return f"_{name}" if not name or _DEVICES.match(name) else name


def _make_new_folder(wanted: Path) -> Path:
    """Create `wanted`, or else `wanted-2`, `wanted-3`... Only one process can win a name."""
    wanted.parent.mkdir(parents=True, exist_ok=True)
    folder, numbers = wanted, itertools.count(2)
    while True:
        try:
            folder.mkdir()
        except FileExistsError:
            folder = wanted.with_name(f"{wanted.name}-{next(numbers)}")
        else:
            return folder


class RunFolder:
    """The folder of one execution, made when first needed. The parts of a lab share one."""

    def __init__(self, logdir: Path, name: str) -> None:
        self.logdir = logdir.absolute()
        self.name = safe_name(name)
        self.path: Path | None = None
        """None for as long as nothing has been logged."""

    def create(self) -> Path:
        """Make it, or make it again: many scripts begin by deleting `logs`."""
        with self.writing():
            stamp = time.strftime("%Y%m%d-%H%M%S")
            self.path = self.path or _make_new_folder(self.logdir / self.name / stamp)
            self.path.mkdir(parents=True, exist_ok=True)
            (self.path / MARKER).touch()
        return self.path

    def new_subfolder(self, *names: str) -> Path:
        wanted = self.create().joinpath(*map(safe_name, names))
        with self.writing():
            return _make_new_folder(wanted)

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise LogsError(
                f"Cannot write logs in {self.logdir}: {error.strerror}. "
                "Choose another folder with --logdir."
            ) from None

    def remove_if_empty(self) -> None:
        """Take back a folder that was made for a program to run in, and that holds no file."""
        if self.path is None:
            return
        marker = self.path / MARKER
        if any(path.is_file() and path != marker for path in self.path.rglob("*")):
            return
        # Windows keeps a folder that some process is still in; that does no harm.
        with contextlib.suppress(OSError):
            marker.unlink()
            for folder, _, _ in os.walk(self.path, topdown=False):
                os.rmdir(folder)
        self.path = None


def find_runs(logdir: Path, name: str | None = None) -> list[Path]:
    """labrun's own run folders under `logdir`, or those of one name, by name and oldest first."""
    runs = [marker.parent for marker in logdir.glob(f"*/*/{MARKER}")]
    if name is not None:
        runs = [run for run in runs if run.parent.name == safe_name(name)]
    return sorted(runs, key=lambda run: (run.parent.name, _age(run)))


def latest_run(logdir: Path, name: str) -> Path | None:
    runs = find_runs(logdir, name)
    return runs[-1] if runs else None


def _age(run: Path) -> list[int]:
    """`20270102-105423-10` comes after `20270102-105423-9`."""
    return [int(number) for number in re.findall(r"\d+", run.name)]
