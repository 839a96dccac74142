"""Run one program in this process, as `python program.py` would, and return its record."""

from __future__ import annotations

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import ModuleType

from labrun.runner.failure import explain
from labrun.runner.figures import Figures
from labrun.runner.fresh import fresh_state
from labrun.runner.imports import program_imports
from labrun.runner.legacy import old_habits
from labrun.runner.logs import RunFolder
from labrun.runner.output import Output
from labrun.runner.patches import replaced
from labrun.runner.progress import Progress
from labrun.runner.record import INTERRUPTED, RunRecord
from labrun.runner.recorder import Recorder
from labrun.runner.source import read_source
from labrun.runner.writers import Writers
from labrun.tf.summary._writer import FileWriter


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
    on_note: Callable[[str], None] | None = None,
) -> RunRecord:
    """Run a script or a notebook. Its errors, `sys.exit` and Ctrl-C all end up in the record.

    part          the subfolder of `folder` for this program, when several share the folder
    inside        run with that folder as the working directory, as the built-in labs do
    echo          pass stdout through as well as capturing it
    keep_figures  record the matplotlib figures that it shows, and open no window
    progress      kept up to date for another thread to poll
    on_note       called with each of the record's notes as it arises

    Nothing of labrun's own is printed; `failure.describe` puts a failure into words.
    Raises LogsError if `inside` is set and the folder cannot be made.
    """
    record = RunRecord(program.absolute())

    def note(text: str) -> None:
        if text not in record.notes:
            record.notes.append(text)
            if on_note:
                on_note(text)

    recorder = Recorder(note)
    writers = Writers(folder, part, note=note, on_graph=recorder.graph_logged)
    output = Output(sys.stdout if echo else None)
    figures = Figures()
    if progress:
        progress.calls = recorder.calls
    made_here = folder.path is None

    uncaught = None
    # The working directory is put back afterwards, even where it is the program that changes it.
    with contextlib.chdir(writers.home() if inside else Path()):
        started = time.perf_counter()
        try:
            with (
                program_imports(record.program.resolve().parent),
                replaced(sys, argv=[str(record.program if inside else program), *args]),
                old_habits(),
                fresh_state(),
                recorder.installed(),
                replaced(FileWriter, keeper=writers),
                contextlib.closing(writers),
                figures.installed() if keep_figures else contextlib.nullcontext(),
                output.installed(),
            ):
                _execute(record, after_cell=figures.end_cell)
        except BaseException as error:
            uncaught = error
        record.seconds = time.perf_counter() - started
        if isinstance(uncaught, BrokenPipeError) and output.reader_left:
            record.status = 1
        elif uncaught:
            _record_ending(record, uncaught)

    recorder.fill(record, uncaught)
    record.stdout, record.figures = output.text(), figures.pictures
    if writers.has_copy and folder.path:
        record.logs = folder.path / writers.part
    elif made_here:
        folder.remove_if_empty()
    return record


def _execute(record: RunRecord, after_cell: Callable[[], None]) -> None:
    source = read_source(record.program)
    record.source = source.text
    codes = source.compile()
    threads = set(threading.enumerate())
    with _main_module(record.program) as main:
        for code in codes:
            exec(code, vars(main))
            if source.is_notebook:
                after_cell()
        for thread in set(threading.enumerate()) - threads:
            if _is_awaited(thread):
                thread.join()


@contextlib.contextmanager
def _main_module(program: Path) -> Iterator[ModuleType]:
    """`tf.app.run`, pickle and multiprocessing all look for the program under this name."""
    ours, main = sys.modules["__main__"], ModuleType("__main__")
    main.__file__ = str(program)
    sys.modules["__main__"] = main
    try:
        yield main
    finally:
        sys.modules["__main__"] = ours


def _is_awaited(thread: threading.Thread) -> bool:
    """Python waits for a script's threads. A pool's idle workers end only when Python does."""
    work = getattr(thread, "_target", None) or type(thread)
    return not thread.daemon and not getattr(work, "__module__", "").startswith("concurrent.")


def _record_ending(record: RunRecord, error: BaseException) -> None:
    if isinstance(error, KeyboardInterrupt):
        record.status = INTERRUPTED
    elif not isinstance(error, SystemExit):
        record.status, record.failure = 1, explain(error)
    elif error.code is None or isinstance(error.code, int):
        record.status = error.code or 0
    else:
        record.status = 1
        print(error.code, file=sys.stderr)  # as Python does for sys.exit("message")
