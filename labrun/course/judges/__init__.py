"""Hold what a program did against its checks. A judge returns what is wrong, or None."""

from __future__ import annotations

from collections.abc import Sequence

from labrun.course import rules
from labrun.course.evidence import Evidence
from labrun.course.judges.findings import Finding
from labrun.course.judges.graphs import judge_node, judge_run
from labrun.course.judges.reports import judge_error, judge_summary
from labrun.course.judges.tensors import judge_value, judge_variable
from labrun.course.language import Text
from labrun.course.model import Check, CheckResult
from labrun.course.starters import find_blanks


def judge(checks: Sequence[Check], evidence: Evidence) -> tuple[CheckResult, ...]:
    results = []
    for check in checks:
        finding = _find_fault(check.rule, [other.rule for other in checks], evidence)
        expected, found, line = finding or Finding(Text.same(""), Text.same(""))
        line = line or _where_work_stopped(evidence)
        results.append(CheckResult(check, not finding, expected, found, evidence.program, line))
    return tuple(results)


def _find_fault(rule: rules.Rule, others: list[rules.Rule], evidence: Evidence) -> Finding | None:
    match rule:
        case rules.Value():
            return judge_value(rule, others, evidence)
        case rules.Variable():
            return judge_variable(rule, others, evidence)
        case rules.Node():
            return judge_node(rule, evidence)
        case rules.Run():
            return judge_run(rule, evidence)
        case rules.Summary():
            return judge_summary(rule, evidence)
        case rules.Error():
            return judge_error(rule, evidence)


def _where_work_stopped(evidence: Evidence) -> int:
    """The line to point at when something is missing altogether."""
    record = evidence.record
    if blanks := find_blanks(record.source):
        return blanks[0].line
    frames = record.failure.frames if record.failure else ()
    own = [frame.line for frame in frames if frame.path.endswith(evidence.program.name)]
    return own[-1] if own else max(1, len(record.source.splitlines()))
