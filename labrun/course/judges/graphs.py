"""Judge the nodes that a program built, and how often they ran."""

from __future__ import annotations

from collections import Counter

from labrun.course.evidence import Evidence
from labrun.course.judges.findings import NONE, Finding, either, is_type, listing, matches
from labrun.course.language import Text
from labrun.course.rules import Node, Run
from labrun.engine.graph import Operation


def judge_node(rule: Node, evidence: Evidence) -> Finding | None:
    of_type = [op for op in evidence.nodes if rule.op is None or is_type(op.type, rule.op)]
    right = [op for op in of_type if _fits(rule, op)]
    wanted = _describe(rule)
    if not right:
        line = evidence.line_of(of_type[-1]) if of_type else None
        return Finding(wanted, listing(_account(rule, op) for op in of_type), line)
    line = evidence.line_of(right[-1])
    counts = list(Counter(op.graph for op in right).values())
    graphs = len(counts) if rule.exactly is None else counts.count(rule.exactly)
    if graphs >= rule.graphs:
        return None
    if graphs == 0:
        return Finding(
            Text("{}: exactly {} in one graph", "{}：一张图中恰好 {} 个").format(
                wanted, rule.exactly
            ),
            Text("graphs with {}", "各图中的个数为 {}").format(listing(map(str, counts))),
            line,
        )
    return Finding(
        Text("{} graphs, each with {}", "{} 张图，各含{}").format(rule.graphs, wanted),
        Text("only {}", "只有 {} 张").format(graphs),
        line,
    )


def _fits(rule: Node, op: Operation) -> bool:
    return (
        (rule.name is None or matches(op.name, rule.name))
        and (rule.device is None or matches(op.device, rule.device))
        and (rule.after is None or any(is_type(c.type, rule.after) for c in op.control_inputs))
    )


def _describe(rule: Node) -> Text:
    text = Text("a node", "节点")
    for value, clause in (
        (rule.op, Text("{} of type {}", "{}，类型为 {}")),
        (rule.name, Text("{} named {}", "{}，名为 {}")),
        (rule.device, Text("{} on the device {}", "{}，设备为 {}")),
        (rule.after, Text("{} with a control dependency on a {}", "{}，控制依赖于 {}")),
    ):
        if value is not None:
            text = clause.format(text, either(value))
    return text


def _account(rule: Node, op: Operation) -> str:
    """A node, with those of its properties that the rule is about."""
    details = [f"device={op.device!r}"] if rule.device else []
    if rule.after:
        details.append(f"control_inputs={[other.name for other in op.control_inputs]}")
    return f"{op.name} ({', '.join(details)})" if details else op.name


def judge_run(rule: Run, evidence: Evidence) -> Finding | None:
    nodes = [op for op in evidence.nodes if is_type(op.type, rule.op)]
    wanted = Text("{} to run", "运行 {}").format(either(rule.op))
    if rule.times is not None:
        wanted = Text("{} {} times", "{} {} 次").format(wanted, rule.times)
    if not nodes:
        return Finding(wanted, Text("{} in the graph", "图中{}").format(NONE))
    busiest = max(nodes, key=lambda op: evidence.executions[op])
    count = evidence.executions[busiest]
    if count >= (rule.times or 1):
        return None
    found = Text("a count of {}", "运行了 {} 次").format(count)
    return Finding(wanted, found, evidence.line_of(busiest))
