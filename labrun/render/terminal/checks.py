"""Checks, passed and failed, and a student's progress."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from rich.text import Text as Line

from labrun.course.execution import Execution, PartResult
from labrun.course.language import Text
from labrun.course.model import CheckResult
from labrun.course.starters import Blank, find_blanks
from labrun.render.terminal.labs import LAB, TITLE
from labrun.render.terminal.sheet import (
    ACCENT,
    BAD,
    CODE,
    FAINT,
    GOOD,
    Sheet,
    hanging,
    join,
    line,
    padded,
)
from labrun.runner.failure import describe
from labrun.runner.paths import short_path

CHECKS = Text("Checks", "检查")
BAR_WIDTH = 10


def print_verdicts(sheet: Sheet, result: PartResult, *, traceback: bool) -> None:
    """What is still to write, any error, and the checks."""
    record, blanks = result.record, [] if result.passed else find_blanks(result.record.source)
    sheet.section(Text("To do", "待完成"), _steps_left(sheet, result.program, blanks))
    # An error that a `...` caused says nothing that the list above has not.
    if record.failure and (traceback or not _stopped_by_blank(result)):
        rows = describe(record.failure, full=traceback).splitlines()
        lines = [part for row in rows for part in sheet.folded(line(row), sheet.inner - 2)]
        sheet.section(Text("Error", "错误"), [join(sheet.draw("│ ", BAD), row) for row in lines])
    elif record.status and not record.failure:
        status = Text("The program exited with status {}.", "程序以状态 {} 退出。")
        sheet.section(Text("Error", "错误"), [sheet.say(status.format(record.status), BAD)])

    lines, explain = [], True
    for check in result.checks:
        lines += hanging(sheet.mark(check.passed), sheet.prose(check.check.title, sheet.inner - 2))
        if not check.passed and explain:
            lines += [join("  ", row) for row in _explanation(sheet, check)] + [Line()]
            # In a program that is unfinished or crashed, the rest fail for the same reason.
            explain = not (record.failure or blanks)
    sheet.section(CHECKS, lines if not lines or lines[-1] else lines[:-1])


def _steps_left(sheet: Sheet, program: Path, blanks: Sequence[Blank]) -> list[Line]:
    lines = []
    for step in sorted({blank.step for blank in blanks}):
        first, *more = (blank.line for blank in blanks if blank.step == step)
        label = sheet.say(Text("step {}  ", "第 {} 步  ").format(step))
        lines.append(join(label, _place(program, first), *(line(f", {n}", CODE) for n in more)))
    return lines


def _stopped_by_blank(result: PartResult) -> bool:
    failure, blanks = result.record.failure, find_blanks(result.record.source)
    if failure is None or not blanks:
        return False
    at_blank = {frame.line for frame in failure.frames} & {blank.line for blank in blanks}
    ran_empty_graph = failure.kind == "RuntimeError" and not result.evidence.nodes
    return bool(at_blank) or ran_empty_graph or "ellipsis" in failure.message.lower()


def _explanation(sheet: Sheet, check: CheckResult) -> list[Line]:
    width = sheet.inner - 12
    rows = [
        (Text("expected", "期望"), sheet.prose(check.expected, width, GOOD)),
        (Text("found", "实际"), sheet.prose(check.found, width, BAD)),
        (Text("at", "位置"), [_place(check.path, check.line)]),
        (Text("hint", "提示"), sheet.prose(check.check.hint, width)),
    ]
    return [row for name, text in rows for row in hanging(padded(sheet.say(name, FAINT), 10), text)]


def _place(path: Path, number: int) -> Line:
    return line(f"{short_path(path)}:{number}", CODE)


def tally(sheet: Sheet, execution: Execution) -> Line:
    passed, total = _score(execution)
    text = Text("{} of {} checks passed", "{} / {} 项检查通过").format(passed, total)
    if passed == total and not execution.passed:
        text = Text("{}, but the program failed", "{}，但程序出错了").format(text)
    style = f"bold {GOOD if execution.passed else BAD}"
    return join(sheet.mark(execution.passed), sheet.say(text, style))


def print_overview(sheet: Sheet, executions: Sequence[Execution]) -> None:
    rows = []
    for execution in executions:
        assert execution.lab is not None
        passed, total = _score(execution)
        filled = BAR_WIDTH * passed // total
        bar = join(sheet.draw("━" * filled, GOOD), sheet.draw("─" * (BAR_WIDTH - filled)))
        name = execution.lab.number_of([result.part for result in execution.results if result.part])
        rows.append(
            [
                [join(sheet.mark(execution.passed), line(name, ACCENT))],
                sheet.prose(execution.lab.title, sheet.width - 32),
                [join(bar, f" {passed}/{total}")],
            ]
        )
    done = sum(execution.passed for execution in executions)
    text = Text("{} of {} labs passed", "{} / {} 个实验通过").format(done, len(executions))
    sheet.print(*sheet.table([LAB, TITLE, CHECKS], rows), Line(), sheet.say(text, "bold"))


def _score(execution: Execution) -> tuple[int, int]:
    verdicts = [check.passed for result in execution.results for check in result.checks]
    return sum(verdicts), len(verdicts)
