"""Labs, their parts and their checks."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from labrun.course.language import Text
from labrun.course.rules import Rule


class CourseError(click.ClickException):
    """A mistake in a course's files, or a lab or file that does not exist."""

    exit_code = 2


class Check(NamedTuple):
    title: Text
    hint: Text
    rule: Rule


class CheckResult(NamedTuple):
    check: Check
    passed: bool
    expected: Text
    found: Text
    path: Path
    line: int
    """The line of the program that the finding is about."""


class Part(NamedTuple):
    number: str
    """Such as `3-4.2`; for a lab's only part, the lab's own number."""
    title: Text
    task: Text
    program: Path
    """The solution."""
    checks: tuple[Check, ...]
    steps: int | None = None
    """The number of training steps, where there are enough of them for a progress bar."""

    @property
    def starter_name(self) -> str:
        """The name of the student's file: `lab3_4_2.py`."""
        return "lab" + re.sub(r"\W", "_", self.number) + ".py"


class Lab(NamedTuple):
    number: str
    title: Text
    topic: Text
    folder: Path
    parts: tuple[Part, ...]
    data: tuple[str, ...] = ()
    """Files and folders that the programs read, as they spell them, relative to `folder`."""

    def number_of(self, parts: Sequence[Part]) -> str:
        """The lab's number for all its parts, or else theirs."""
        return self.number if len(parts) == len(self.parts) else " ".join(p.number for p in parts)
