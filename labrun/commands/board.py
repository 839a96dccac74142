"""`labrun board`, and the board of `labrun run --board`."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
import time
import webbrowser
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

import click

from labrun.board.server import DEFAULT_PORT, Board
from labrun.commands.arguments import refuse_stray_quotes
from labrun.course.catalog import Course
from labrun.course.model import CourseError
from labrun.events import event_files
from labrun.render.plain import note, printable
from labrun.runner.logs import find_runs, latest_run
from labrun.runner.paths import is_program_name, quoted, short_path

RELOAD_SECONDS = 1
ERASE_LINE = "\r\x1b[K"


def board(
    target: str | None, *, course: Path | None, logdir: Path, port: int | None, open_browser: bool
) -> None:
    """Serve a lab's latest run, a folder, or all of labrun's runs, until Ctrl-C."""
    root = logdir if target is None else _folder_for(target, course, logdir)

    def folders() -> list[Path]:
        return find_runs(logdir) if target is None else [root]

    if not any(event_files(folder) for folder in folders()):
        raise click.ClickException(_no_logs(root))
    if target is not None:
        _warn_of_tangles(root)
    with _start(port) as server, contextlib.suppress(KeyboardInterrupt):
        server.load(root, folders())
        _announce(server, root, open_browser, sys.stdout)
        _follow(server, root, folders)


@contextlib.contextmanager
def live_board(folders: Sequence[Path], *, port: int | None, open_browser: bool) -> Iterator[None]:
    """Serve run folders while the body fills them, and afterwards until Ctrl-C."""
    # Taken now, since the program may change the working directory and replace stderr.
    root, stderr = Path(short_path(Path(os.path.commonpath(folders)))), sys.stderr
    finished, announced = threading.Event(), threading.Event()

    def follow_training() -> None:
        with contextlib.suppress(click.ClickException):  # the last load reports it
            while not finished.wait(RELOAD_SECONDS):
                if server.load(root, folders) and not announced.is_set():
                    announced.set()
                    if stderr.isatty():  # a progress bar may hold the line, and will draw again
                        click.echo(ERASE_LINE, stderr, nl=False)
                    _announce(server, root, open_browser, stderr)

    with _start(port) as server:
        follower = threading.Thread(target=follow_training, daemon=True)
        follower.start()
        try:
            yield
        finally:
            finished.set()
        with contextlib.suppress(KeyboardInterrupt):
            follower.join()
            if not any(event_files(folder) for folder in folders):
                note(
                    "this run logged nothing, so there is no board to show. A program logs "
                    "its graph with tf.summary.FileWriter('logs', tf.get_default_graph())."
                )
                return
            server.load(root, folders)
            _announce(server, root, open_browser and not announced.is_set(), stderr)
            _follow(server, root, lambda: folders)


def _start(port: int | None) -> Board:
    server = Board(port)
    if port is None and server.port != DEFAULT_PORT:
        note(f"port {DEFAULT_PORT} is busy, so TensorBoard takes {server.port}.")
    return server


def _announce(server: Board, root: Path, open_browser: bool, stream: TextIO) -> None:
    address = click.style(server.url, bold=True)
    click.echo(f"TensorBoard shows {printable(str(root))} at {address} (Ctrl-C stops it)", stream)
    if open_browser and stream.isatty():
        # Some browsers' commands return only when the browser is closed.
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()


def _follow(server: Board, root: Path, folders: Callable[[], Sequence[Path]]) -> None:
    """Keep the board up to date until Ctrl-C."""
    while True:
        time.sleep(RELOAD_SECONDS)
        server.load(root, folders())


def _folder_for(target: str, course: Path | None, logdir: Path) -> Path:
    """The folder that was typed, or the latest run of the lab or program that was."""
    if os.path.isdir(target):
        return Path(target)
    refuse_stray_quotes(target)
    path = Path(target)
    if "tfevents" in path.name and os.path.isfile(path):
        return path.parent
    is_program = is_program_name(target)
    if not is_program and path.name != target:
        raise click.UsageError(f"There is no folder {path.absolute()}.")
    if run := latest_run(logdir, path.stem if is_program else target):
        return run
    if is_program:
        raise _not_run(target, quoted(target), logdir)
    labs = Course(course)
    try:
        lab, parts = labs.find(target)
    except CourseError as error:
        raise CourseError(f"There is no folder {target!r}. {error.message}") from None
    for run in reversed(find_runs(logdir, lab.number)):
        folder = run if parts == lab.parts else run / parts[0].number
        if event_files(folder):
            return folder
    number = lab.number_of(parts)
    raise _not_run(number, labs.spelt(number), logdir)


def _not_run(name: str, argument: str, logdir: Path) -> click.ClickException:
    return click.ClickException(
        f"{name} has no logs in {logdir.absolute()}. `labrun run {argument}` makes them."
    )


def _no_logs(root: Path) -> str:
    if event_files(root):
        return (
            f"labrun has made no run in {root.absolute()}, but other logs are there. "
            f'`labrun board "{root}"` shows those; `labrun run 3-4` makes a run.'
        )
    return f"There are no logs in {root.absolute()}. `labrun run 3-4` makes some."


def _warn_of_tangles(root: Path) -> None:
    folder, count = Counter(file.parent for file in event_files(root)).most_common(1)[0]
    if count > 1:
        note(
            f"{folder} holds {count} event files, so TensorBoard joins their curves and "
            "may draw an old graph. `labrun board YOUR_PROGRAM.py` shows only its latest run."
        )
