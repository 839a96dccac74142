"""Run a target and judge it. `run`, `check` and `report` all come through here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple

from labrun.course.evidence import Evidence
from labrun.course.judges import judge
from labrun.course.model import CheckResult, Lab, Part
from labrun.course.targets import Program, Target
from labrun.runner.logs import RunFolder
from labrun.runner.progress import Progress
from labrun.runner.record import RunRecord
from labrun.runner.run import run_program

Watcher = Callable[[Program, Progress], AbstractContextManager[object]]
"""Gives a context that is held while one program runs, such as a progress bar."""


class PartResult(NamedTuple):
    part: Part | None
    """None for a file that answers no lab."""
    program: Path
    evidence: Evidence
    checks: tuple[CheckResult, ...]

    @property
    def record(self) -> RunRecord:
        return self.evidence.record

    @property
    def passed(self) -> bool:
        return self.record.status == 0 and all(check.passed for check in self.checks)


class Execution(NamedTuple):
    name: str
    lab: Lab | None
    results: tuple[PartResult, ...]
    folder: Path | None
    """Where the logs are; None if nothing was logged."""

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results)

    @property
    def interrupted(self) -> bool:
        return any(result.record.interrupted for result in self.results)


def execute(
    target: Target,
    folder: RunFolder,
    *,
    args: Sequence[str] = (),
    keep_figures: bool = False,
    watcher: Watcher = lambda program, progress: nullcontext(),
) -> Execution:
    """Run the target's programs in turn, with their output captured. Ctrl-C ends the series."""
    results = []
    for program in target.programs:
        part, progress = program.part, Progress()
        has_parts = target.lab is not None and len(target.lab.parts) > 1
        with watcher(program, progress):
            record = run_program(
                program.path,
                folder,
                args=args,
                part=part.number if part and has_parts else "",
                inside=program.is_solution,
                echo=False,
                keep_figures=keep_figures,
                progress=progress,
            )
        evidence = Evidence(program.path, record)
        checks = part.checks if part and not record.interrupted else ()
        results.append(PartResult(part, program.path, evidence, judge(checks, evidence)))
        if record.interrupted:
            break
    logged = any(result.record.logs for result in results)
    return Execution(target.name, target.lab, tuple(results), folder.path if logged else None)
