"""A course is a folder of labs. A lab's file is read only when that lab is wanted."""

from __future__ import annotations

import os
from pathlib import Path

from labrun.course.labfile import FILE_NAME, read_lab
from labrun.course.model import CourseError, Lab, Part
from labrun.course.spelling import natural_order, nearest, normalise
from labrun.runner.paths import quoted, similar_program

BUILT_IN = Path(__file__).parent.parent / "exercises"


class Course:
    def __init__(self, folder: Path | None = None) -> None:
        self._given = folder
        self.folder = (folder or BUILT_IN).absolute()
        names = (path.parent.name for path in self.folder.glob(f"*/{FILE_NAME}"))
        self.numbers = sorted(names, key=natural_order)
        if not self.numbers:
            raise CourseError(
                f"There is no lab in {self.folder}. A course is a folder that holds one folder "
                f"for each lab, with a {FILE_NAME} inside."
            )

    def spelt(self, number: str) -> str:
        """A lab's number for a command in advice, with `--course` if it would need that."""
        usual = os.environ.get("LABRUN_COURSE")
        if self._given is None or (usual and self._given == Path(usual)):
            return number
        return f"{number} --course {quoted(self._given)}"

    def labs(self) -> list[Lab]:
        return [read_lab(self.folder / number) for number in self.numbers]

    def find(self, typed: str) -> tuple[Lab, tuple[Part, ...]]:
        """A lab with all its parts for `3-4`, or with just the one for `3-4.2`."""
        numbers = {normalise(number): number for number in self.numbers}
        wanted = normalise(typed)
        number, _, index = (wanted, "", "") if wanted in numbers else wanted.rpartition(".")
        if number not in numbers:
            raise CourseError(
                f"There is no lab {typed!r}. {_guess(typed, numbers)}`labrun list` shows the labs."
            )
        lab = read_lab(self.folder / numbers[number])
        if not index:
            return lab, lab.parts
        parts = {str(n): part for n, part in enumerate(lab.parts, 1)}
        if index not in parts:
            known = " or ".join(part.number for part in lab.parts)
            raise CourseError(f"Lab {lab.number} has no part {index!r}. Did you mean {known}?")
        return lab, (parts[index],)


def _guess(typed: str, numbers: dict[str, str]) -> str:
    if program := similar_program(Path(typed)):
        return f"Did you mean {program}? "
    wanted = normalise(typed)
    closest = nearest(wanted, numbers)
    return f"Did you mean {numbers[closest]}? " if set(closest) & set(wanted) - {"-"} else ""
