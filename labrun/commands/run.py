"""`labrun run` for a lab, a part or all of them; and for a file, when JSON is wanted."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from labrun.commands.arguments import names_a_file
from labrun.commands.executing import run_target
from labrun.commands.running import BoardOptions, board_command, serving
from labrun.course.catalog import Course
from labrun.course.language import Text, choose_language
from labrun.course.targets import Target, file_target, lab_target
from labrun.render.terminal.checks import print_overview
from labrun.render.terminal.execution import print_execution
from labrun.render.terminal.sheet import Sheet
from labrun.runner.logs import RunFolder

ALL = "all"
SEE_THEM = Text("See them with `{}`", "用 `{}` 查看")


def run(
    typed: str,
    args: Sequence[str],
    *,
    course: Path | None,
    lang: str | None,
    logdir: Path,
    board: BoardOptions | None,
    as_json: bool,
    traceback: bool,
) -> int:
    """Returns the exit status."""
    targets, sheet = _targets(typed, course), Sheet(choose_language(lang))
    folders = [RunFolder(logdir, target.name) for target in targets]
    executions = []
    with serving(board, folders):
        for target, folder in zip(targets, folders, strict=True):
            executions.append(run_target(target, folder, sheet.language, args))
            if not as_json:
                print_execution(sheet, executions[-1], full=True, traceback=traceback)
        if as_json:
            from labrun.render.as_json import execution_json, print_json

            data = [execution_json(execution, sheet.language) for execution in executions]
            print_json(data if typed == ALL else data[0])
        elif typed == ALL:
            sheet.rule()
            print_overview(sheet, executions)
        elif executions[0].folder and not board:
            sheet.suggest(SEE_THEM.format(board_command(executions[0].name, logdir)))
    if executions[0].lab is None:
        return executions[0].results[0].record.status
    return 0 if all(execution.passed for execution in executions) else 1


def _targets(typed: str, folder: Path | None) -> list[Target]:
    if names_a_file(typed):
        return [file_target(Path(typed))]
    course = Course(folder)
    return [lab_target(course, number) for number in (course.numbers if typed == ALL else [typed])]
