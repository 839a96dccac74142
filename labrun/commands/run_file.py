"""`labrun run FILE`: the program's stdout and exit status are its own."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from labrun.commands.running import (
    BoardOptions,
    board_command,
    serving,
    stopping_at_ctrl_c,
    tell_failure,
)
from labrun.render.plain import note
from labrun.runner.logs import RunFolder
from labrun.runner.paths import no_such_program, short_path
from labrun.runner.run import run_program


def run_file(
    path: Path, args: Sequence[str], *, logdir: Path, board: BoardOptions | None, traceback: bool
) -> int:
    if not path.is_file():
        raise click.UsageError(no_such_program(path))
    folder = RunFolder(logdir, path.stem)
    with serving(board, [folder]):
        with stopping_at_ctrl_c(folder):
            record = run_program(path, folder, args=args, on_note=note)
            if record.interrupted:
                raise KeyboardInterrupt
        tell_failure(record, traceback=traceback)
        if record.logs and not board:
            command = board_command(path.name, logdir)
            note(f"logs are in {short_path(record.logs)}; see them with `{command}`.")
    return record.status
