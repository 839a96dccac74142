"""What the commands that run programs share: the live board, and how an ending is told."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import click

from labrun.render.plain import note, remark
from labrun.runner.logs import RunFolder
from labrun.runner.paths import quoted, short_path
from labrun.runner.record import INTERRUPTED, RunRecord


class BoardOptions(NamedTuple):
    """How `--board` was asked for."""

    port: int | None
    open_browser: bool


@contextmanager
def serving(board: BoardOptions | None, folders: Sequence[RunFolder]) -> Iterator[None]:
    """Serve the folders while the body runs and afterwards until Ctrl-C, if that was asked for."""
    if board is None:
        yield
        return
    from labrun.commands.board import live_board

    try:
        paths = [folder.create() for folder in folders]
        with live_board(paths, port=board.port, open_browser=board.open_browser):
            yield
    finally:
        for folder in folders:
            folder.remove_if_empty()


def board_command(target: str | Path, logdir: Path) -> str:
    """The command that shows the run which has just ended."""
    option = "" if logdir == Path("logs") else f" --logdir {quoted(logdir)}"
    return f"labrun board {quoted(target)}{option}"


@contextmanager
def stopping_at_ctrl_c(folder: RunFolder) -> Iterator[None]:
    """Say where the logs are, whether Ctrl-C met the program or labrun's work around it."""
    try:
        yield
    except KeyboardInterrupt:
        folder.remove_if_empty()
        if folder.path:
            note(f"stopped. The logs so far are in {short_path(folder.path)}")
        else:
            note("stopped. Nothing was logged.")
        raise click.exceptions.Exit(INTERRUPTED) from None


def tell_failure(record: RunRecord, *, traceback: bool = False) -> None:
    if record.failure is None:
        return
    from labrun.course.starters import find_blanks
    from labrun.runner.failure import describe

    remark(describe(record.failure, full=traceback))
    if blanks := find_blanks(record.source):
        lines = ", ".join(str(blank.line) for blank in blanks)
        note(f"{record.program.name}:{lines} still has `...` where your code should be.")
