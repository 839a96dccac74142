"""Judge what a program logged for TensorBoard, and the errors that it brought about."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from labrun.course.evidence import Evidence
from labrun.course.judges.findings import Finding, either, listing, matches, out_of_bounds
from labrun.course.language import Text
from labrun.course.rules import Error, Summary

if TYPE_CHECKING:
    from labrun.events import Curve, Log

_LOGGED = {
    "scalars": Text("a scalar summary", "标量摘要"),
    "histograms": Text("a histogram summary", "直方图摘要"),
    "images": Text("an image summary", "图像摘要"),
    "audio": Text("an audio summary", "音频摘要"),
    "text": Text("a text summary", "文本摘要"),
    "graph": Text("the graph", "计算图"),
    "trace": Text("the run metadata of a traced step", "某一步的运行元数据"),
    "embeddings": Text("embeddings", "嵌入向量"),
}


def judge_summary(rule: Summary, evidence: Evidence) -> Finding | None:
    if rule.dashboard == "graph" and (early := evidence.record.logged_too_early):
        found = Text("a graph logged before the model was built", "写入日志时模型还没有构建")
        return Finding(_describe(rule), found, evidence.line_at(early))
    faults = [list(_faults(rule, log)) for log in evidence.logs]
    right = faults.count([])
    if right >= rule.writers:
        return None
    if any(faults):
        finding = min(filter(None, faults), key=len)[0]
    elif right:
        finding = Finding(
            Text("{} writers, each with {}", "{} 个 FileWriter，各写入{}").format(
                rule.writers, _describe(rule)
            ),
            Text("only {}", "只有 {} 个").format(right),
        )
    else:
        finding = Finding(_describe(rule), Text("no FileWriter was opened", "没有创建 FileWriter"))
    op_type = rule.dashboard.removesuffix("s").title() + "Summary"
    made = [op for op in evidence.nodes if op.type.startswith(op_type)]
    nearest = next((op for op in made if matches(op.name, rule.tag)), made[0] if made else None)
    return finding._replace(line=evidence.line_of(nearest))


def _describe(rule: Summary) -> Text:
    text = _LOGGED[rule.dashboard]
    if rule.tag != "*":
        text = Text("{} tagged {}", "{}（标签 {}）").format(text, either(rule.tag))
    if rule.tags > 1:
        text = Text("{} for each of {} tags", "{}（{} 个标签）").format(text, rule.tags)
    return Text("{} in the log", "日志中的{}").format(text)


def _faults(rule: Summary, log: Log) -> Iterator[Finding]:
    present = {
        **log.tags,
        "graph": ["graph"] * log.has_graph,
        "trace": log.run_metadata,
        "embeddings": ["embeddings"] * log.has_embeddings,
    }.get(rule.dashboard, ())
    tags = [tag for tag in present if matches(tag, rule.tag)]
    if len(tags) < rule.tags:
        # Twice, so that a log with the tag and a poor curve counts as the nearer miss.
        yield from [Finding(_describe(rule), listing(present))] * 2
    elif rule.dashboard == "scalars":
        faults = [list(_curve_faults(rule, tag, log.scalars[tag])) for tag in tags]
        if faults.count([]) < rule.tags:
            yield min(filter(None, faults), key=len)[0]


def _curve_faults(rule: Summary, tag: str, curve: Curve) -> Iterator[Finding]:
    steps = len(set(curve.steps))
    if rule.steps is not None and steps < rule.steps:
        yield Finding(
            Text("{} logged at {} different steps", "{} 记录了 {} 个不同的步").format(
                tag, rule.steps
            ),
            Text("only {}", "只有 {} 个").format(steps),
        )
    for finding in out_of_bounds(np.float32(curve.values[-1]), rule.at_least, rule.at_most):
        expected = Text("a last {} of {}", "最后的 {} {}").format(tag, finding.expected)
        yield Finding(expected, finding.found)


def judge_error(rule: Error, evidence: Evidence) -> Finding | None:
    caught = evidence.record.caught
    for failure in caught:
        if failure.kind == rule.raises and rule.message.lower() in failure.message.lower():
            return None
    wanted = Text("{}, raised and caught", "引发并捕获 {}").format(rule.raises)
    if rule.message:
        wanted = Text('{}, saying "{}"', "{}，信息中含“{}”").format(wanted, rule.message)
    first_lines = (f"{failure.kind}: {failure.message}".splitlines()[0] for failure in caught)
    return Finding(wanted, listing(first_lines))
