"""`labrun check`: one lab in detail, or the progress over all that were started here."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from rich.text import Text as Line

from labrun.commands.executing import run_target
from labrun.course.catalog import Course
from labrun.course.execution import Execution
from labrun.course.language import Text, choose_language
from labrun.course.targets import started_targets, student_target
from labrun.render.as_json import execution_json, print_json
from labrun.render.terminal.checks import print_overview
from labrun.render.terminal.execution import print_execution
from labrun.render.terminal.sheet import Sheet
from labrun.runner.logs import RunFolder


def check(
    number: str | None,
    files: Sequence[Path],
    *,
    course: Path | None,
    lang: str | None,
    logdir: Path,
    as_json: bool,
    traceback: bool,
) -> int:
    """Returns the exit status."""
    labs, sheet = Course(course), Sheet(choose_language(lang))
    targets = started_targets(labs) if number is None else [student_target(labs, number, files)]
    executions = [
        run_target(target, RunFolder(logdir, target.name), sheet.language) for target in targets
    ]
    if as_json:
        data = [execution_json(execution, sheet.language) for execution in executions]
        print_json(data if number is None else data[0])
    elif number is not None:
        print_execution(sheet, executions[0], full=False, traceback=traceback)
    else:
        if executions:
            print_overview(sheet, executions)
        sheet.print(*_what_next(sheet, labs, executions))
    return 0 if executions and all(execution.passed for execution in executions) else 1


def _what_next(sheet: Sheet, course: Course, executions: Sequence[Execution]) -> list[Line]:
    failed = [result for each in executions for result in each.results if not result.passed]
    started = {result.part.number for each in executions for result in each.results if result.part}
    waiting = [part for lab in course.labs() for part in lab.parts if part.number not in started]
    if failed and failed[0].part:
        text = Text("`labrun check {}` says what is wrong.", "`labrun check {}` 会指出问题所在。")
        text = text.format(failed[0].part.number)
    elif not executions:
        text = Text(
            "No lab has been started in this folder. `labrun new {}` starts the first.",
            "这个文件夹里还没有开始任何实验。用 `labrun new {}` 开始第一个。",
        ).format(course.numbers[0])
    elif waiting:
        text = Text("Next: `labrun new {}`", "下一个：`labrun new {}`").format(waiting[0].number)
    else:
        text = Text("That is the whole course.", "全部实验都已完成。")
    return sheet.prose(text, sheet.width)
