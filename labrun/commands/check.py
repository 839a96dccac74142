"""`labrun check`: one lab in detail, or the progress over all that were started here."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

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
from labrun.runner.paths import quoted

NOTHING_STARTED = Text(
    "No lab has been started in this folder. `labrun new {}` starts the first.",
    "这个文件夹里还没有开始任何实验。用 `labrun new {}` 开始第一个。",
)
LOOK_CLOSER = Text("`labrun check {}` says what is wrong.", "`labrun check {}` 会指出问题所在。")
GO_ON = Text("Next: `labrun new {}`", "下一个：`labrun new {}`")
HAND_IN = Text(
    "Write your report with `labrun report --lab {}`", "用 `labrun report --lab {}` 生成报告"
)
FINISHED = Text("That is the whole course.", "全部实验都已完成。")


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
        if executions[0].passed:
            words = [labs.spelt(quoted(number)), *map(quoted, files)]
            sheet.suggest(HAND_IN.format(" ".join(words)))
    else:
        if executions:
            print_overview(sheet, executions)
        advice, next_lab = _what_next(labs, executions)
        sheet.print(*sheet.prose(advice.format(labs.spelt(next_lab)), sheet.width))
    return 0 if executions and all(execution.passed for execution in executions) else 1


def _what_next(course: Course, executions: Sequence[Execution]) -> tuple[Text, str]:
    """A sentence, and the lab or part that it names."""
    results = {r.part.number: r for each in executions for r in each.results if r.part}
    if not results:
        return NOTHING_STARTED, course.numbers[0]
    for number, result in results.items():
        if not result.passed:
            return LOOK_CLOSER, number
    parts = (part.number for lab in course.labs() for part in lab.parts)
    waiting = next((number for number in parts if number not in results), "")
    return GO_ON if waiting else FINISHED, waiting
