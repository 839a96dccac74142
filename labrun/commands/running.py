"""What the commands that run programs share: the live board, and stopping at Ctrl-C."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, NoReturn

import click

from labrun.commands.arguments import quoted
from labrun.render.plain import note, short_path
from labrun.runner.logs import RunFolder
from labrun.runner.record import INTERRUPTED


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


def exit_interrupted(logs: Path | None) -> NoReturn:
    where = f"The logs so far are in {short_path(logs)}" if logs else "Nothing was logged."
    note(f"stopped. {where}")
    raise click.exceptions.Exit(INTERRUPTED)
