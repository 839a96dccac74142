"""`labrun run FILE`: the program's stdout and exit status are its own."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from labrun.commands.running import BoardOptions, board_command, exit_interrupted, serving
from labrun.render.plain import note, remark, short_path
from labrun.runner.logs import RunFolder
from labrun.runner.run import run_program


def run_file(
    path: Path, args: Sequence[str], *, logdir: Path, board: BoardOptions | None, traceback: bool
) -> int:
    if not path.is_file():
        raise click.UsageError(f"There is no file {str(path)!r}.")
    folder = RunFolder(logdir, path.stem)
    with serving(board, [folder]):
        record = run_program(path, folder, args=args, on_note=note)
        if record.failure:
            from labrun.runner.failure import describe

            remark(describe(record.failure, full=traceback))
        if record.interrupted:
            exit_interrupted(record.logs)
        if record.logs and not board:
            command = board_command(path.name, logdir)
            note(f"logs are in {short_path(record.logs)}; see them with `{command}`.")
    return record.status
