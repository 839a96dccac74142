"""Labs and executions as JSON, for a teacher's script."""

from __future__ import annotations

import json
import math
from typing import TYPE_CHECKING, Any

import click

from labrun.course.language import Language
from labrun.course.model import CheckResult, Lab

if TYPE_CHECKING:
    from labrun.course.execution import Execution, PartResult
    from labrun.runner.record import Fetch

LARGEST_VALUE = 10_000


def print_json(data: object) -> None:
    """In ASCII, which every console passes on unharmed."""
    click.echo(json.dumps(data, indent=2, allow_nan=False))


def lab_json(lab: Lab, language: Language) -> dict[str, Any]:
    return {
        "number": lab.number,
        "title": lab.title(language),
        "topic": lab.topic(language),
        "parts": [{"number": part.number, "title": part.title(language)} for part in lab.parts],
    }


def execution_json(execution: Execution, language: Language) -> dict[str, Any]:
    lab = execution.lab
    return {
        "lab": lab.number if lab else None,
        "title": lab.title(language) if lab else None,
        "passed": execution.passed,
        "logs": str(execution.folder) if execution.folder else None,
        "parts": [_part(result, language) for result in execution.results],
    }


def _part(result: PartResult, language: Language) -> dict[str, Any]:
    from labrun.course.results import shown_curves, shown_tensors
    from labrun.runner.failure import describe

    record = result.record
    return {
        "number": result.part.number if result.part else None,
        "program": str(result.program),
        "passed": result.passed,
        "status": record.status,
        "seconds": round(record.seconds, 3),
        "output": record.stdout,
        "error": describe(record.failure) if record.failure else None,
        "notes": record.notes,
        "tensors": [_tensor(fetch) for fetch in shown_tensors(result.evidence)],
        "curves": {
            name: {"steps": curve.steps, "values": _plain(curve.values)}
            for name, curve in shown_curves(result.evidence).items()
        },
        "checks": [_check(check, language) for check in result.checks],
    }


def _tensor(fetch: Fetch) -> dict[str, Any]:
    import numpy as np

    array = np.asarray(fetch.last)
    value = _plain(array.tolist()) if array.size <= LARGEST_VALUE else None
    return {"name": fetch.name, "dtype": fetch.dtype, "shape": fetch.shape, "value": value}


def _check(result: CheckResult, language: Language) -> dict[str, Any]:
    verdict = {"title": result.check.title(language), "passed": result.passed}
    if result.passed:
        return verdict
    return verdict | {
        "expected": result.expected(language),
        "found": result.found(language),
        "path": str(result.path),
        "line": result.line,
        "hint": result.check.hint(language),
    }


def _plain(value: Any) -> Any:
    """What JSON has no form for, such as NaN or bytes, becomes a string."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    is_number = isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    return value if is_number or value is None else str(value)
