"""What the commands that run programs share: the live board, and stopping at Ctrl-C."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, NoReturn

import click

from labrun.render.plain import remark, short_path
from labrun.runner.logs import RunFolder
from labrun.runner.record import INTERRUPTED


class Board(NamedTuple):
    """How `--board` was asked for."""

    port: int | None
    open_browser: bool


@contextmanager
def serving(board: Board | None, folders: Sequence[RunFolder]) -> Iterator[None]:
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


def exit_interrupted(logs: Path | None) -> NoReturn:
    where = f"The logs so far are in {short_path(logs)}" if logs else "Nothing was logged."
    remark(f"labrun: stopped. {where}")
    raise click.exceptions.Exit(INTERRUPTED)
