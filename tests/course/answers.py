"""Judge a program as a student's answer, in this process."""

from pathlib import Path

from labrun.course.catalog import Course
from labrun.course.execution import execute
from labrun.course.starters import solution_for_student
from labrun.course.targets import student_target
from labrun.runner.logs import RunFolder

COURSE = Course()


def judge_answer(number, source, course=COURSE):
    """Writes into the current folder, so change to a temporary one first."""
    path = Path("answer.py")
    path.write_text(source, encoding="utf-8")
    target = student_target(course, number, [path])
    return execute(target, RunFolder(Path("logs"), target.name)).results[0]


def edited_solution(number, *replacements):
    lab, (part,) = COURSE.find(number)
    source = solution_for_student(lab, part)
    for old, new in replacements:
        assert old in source
        source = source.replace(old, new)
    return source


def faults(result):
    return [(c.expected("en"), c.found("en"), c.line) for c in result.checks if not c.passed]
