"""`labrun show`."""

from __future__ import annotations

from pathlib import Path

from labrun.course.catalog import Course
from labrun.course.language import choose_language
from labrun.course.starters import solution_for_student
from labrun.render.terminal.labs import print_banner, print_part_rule, print_program, print_task
from labrun.render.terminal.sheet import Sheet


def show(number: str, *, course: Path | None, lang: str | None) -> None:
    lab, parts = Course(course).find(number)
    sheet = Sheet(choose_language(lang))
    print_banner(sheet, lab)
    for part in parts:
        print_part_rule(sheet, lab, part)
        print_task(sheet, part)
        print_program(sheet, part.program.name, solution_for_student(lab, part))
