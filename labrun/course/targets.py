"""What a command was asked to run: a lab, a part, a file, or a student's files for a lab."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from labrun.course.catalog import Course
from labrun.course.language import Text
from labrun.course.model import CourseError, Lab, Part
from labrun.runner.paths import is_program_name, no_such_program


class Program(NamedTuple):
    path: Path
    part: Part | None = None
    """The task that it answers, if any."""

    @property
    def is_solution(self) -> bool:
        return self.part is not None and self.path == self.part.program


class Target(NamedTuple):
    name: str
    """The name of its folder under `logs/`."""
    lab: Lab | None
    programs: tuple[Program, ...]


def file_target(path: Path) -> Target:
    return Target(path.stem, None, (Program(_existing(path)),))


def lab_target(course: Course, number: str) -> Target:
    """The course's own programs for a lab or a part."""
    lab, parts = course.find(number)
    return Target(lab.number, lab, tuple(Program(part.program, part) for part in parts))


def student_target(course: Course, number: str, files: Sequence[Path] = ()) -> Target:
    """A student's programs for a lab or a part; without `files`, the starters in this folder.

    A file with a starter's name answers that part. Other files answer the parts in order, or, if
    there is just one, all of them. A starter may stand in place of its lab's number.
    """
    if is_program_name(number):
        number, files = _started_by(course, Path(number)), [Path(number), *files]
    lab, parts = course.find(number)
    by_name = {part.starter_name: part for part in parts}
    if not files:
        files = [Path(name) for name in by_name]
        for file, part in zip(files, parts, strict=True):
            if not file.is_file():
                raise CourseError(
                    f"There is no {file} in this folder. `labrun new {course.spelt(part.number)}` "
                    "writes it; or name your own file."
                )
    if all(file.name in by_name for file in files):
        parts = tuple(by_name[file.name] for file in files)
    elif len(files) == 1 < len(parts):
        parts = (_whole(lab),)
    elif len(files) != len(parts):
        raise CourseError(
            f"Expected one file for each of {', '.join(part.number for part in parts)}, "
            f"found {len(files)} files."
        )
    pairs = zip(files, parts, strict=True)
    return Target(lab.number, lab, tuple(Program(_existing(file), part) for file, part in pairs))


def started_targets(course: Course) -> list[Target]:
    """The labs that have a starter in this folder, each with the parts that were started."""
    targets = []
    for lab in course.labs():
        starters = (Program(Path(part.starter_name), part) for part in lab.parts)
        if programs := tuple(program for program in starters if program.path.is_file()):
            targets.append(Target(lab.number, lab, programs))
    return targets


def _started_by(course: Course, file: Path) -> str:
    for lab in course.labs():
        if any(part.starter_name == file.name for part in lab.parts):
            return lab.number
    raise CourseError(f"Name the lab that {file} answers first: `labrun check LAB FILE`.")


def _whole(lab: Lab) -> Part:
    """A lab's parts as one task."""
    task = Text(*("\n\n".join(side) for side in zip(*(p.task for p in lab.parts), strict=True)))
    checks = tuple(check for part in lab.parts for check in part.checks)
    return Part(lab.number, lab.title, task, lab.parts[0].program, checks)


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise CourseError(no_such_program(path))
    return path
