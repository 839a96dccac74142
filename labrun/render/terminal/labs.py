"""Labs that have not been run: the list, and one lab's task and program."""

from __future__ import annotations

from collections.abc import Sequence

from rich.text import Text as Line

from labrun.course.language import Text
from labrun.course.model import Lab, Part
from labrun.render.terminal.sheet import ACCENT, FAINT, Sheet, join, line

LAB, TITLE, TASK = Text("Lab", "实验"), Text("Title", "标题"), Text("Task", "任务")


def print_list(sheet: Sheet, labs: Sequence[Lab], example: str) -> None:
    rows = [
        [
            [line(lab.number, ACCENT)],
            sheet.prose(lab.title, sheet.width - 30),
            [sheet.say(lab.topic, FAINT)],
        ]
        for lab in labs
    ]
    sheet.print(*sheet.table([LAB, TITLE, Text("Topic", "主题")], rows))
    if sheet.console.is_terminal:
        advice = Text(
            "`labrun run {0}` runs a lab; `labrun new {0}` lets you write it yourself.",
            "`labrun run {0}` 运行实验；`labrun new {0}` 生成练习文件，由你自己来写。",
        )
        sheet.print(Line(), *sheet.prose(advice.format(example), sheet.width))


def print_banner(sheet: Sheet, lab: Lab) -> None:
    number = sheet.say(Text.same("{} {}").format(LAB, lab.number), ACCENT)
    sheet.banner(join(number, "  ", sheet.say(lab.title, "bold")), sheet.say(lab.topic, FAINT))


def print_part_rule(sheet: Sheet, lab: Lab, part: Part) -> None:
    if part.number != lab.number:
        sheet.rule(join(line(part.number, ACCENT), "  ", sheet.say(part.title, "bold")))


def print_task(sheet: Sheet, part: Part) -> None:
    sheet.section(TASK, sheet.prose(part.task, sheet.inner))


def print_program(sheet: Sheet, name: str, source: str) -> None:
    """Flush left and with no line numbers, so that it can be copied and run."""
    from rich.syntax import Syntax

    highlighter = Syntax("", "python", theme="ansi_dark", background_color="default")
    sheet.rule(line(name, FAINT))
    sheet.print(Line(), *highlighter.highlight(line(source).plain).split())
