"""Run one program in this process, as `python program.py` would, and return its record."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from labrun.runner.logs import RunFolder
from labrun.runner.progress import Progress
from labrun.runner.record import RunRecord


def run_program(
    program: Path,
    folder: RunFolder,
    *,
    args: Sequence[str] = (),
    part: str = "",
    inside: bool = False,
    echo: bool = True,
    keep_figures: bool = False,
    progress: Progress | None = None,
    on_logs: Callable[[Path], None] | None = None,
    on_note: Callable[[str], None] | None = None,
) -> RunRecord:
    """Run a script or a notebook. Its errors, `sys.exit` and Ctrl-C all end up in the record.

    part          the subfolder of `folder` for this program, when several share the folder
    inside        run with that folder as the working directory, as the built-in labs do
    echo          pass stdout through as well as capturing it
    keep_figures  record the matplotlib figures that it shows, and open no window
    progress      kept up to date for another thread to poll
    on_logs       called once, with `folder.path`, when the program opens its first writer
    on_note       called with each of the record's notes as it arises

    Nothing of labrun's own is printed; `failure.describe` puts a failure into words.
    Raises LogsError if `inside` is set and the folder cannot be made.
    """
    raise NotImplementedError
