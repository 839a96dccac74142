"""Judge fetched values and variables, by what they hold and by how they came to hold it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from labrun.course.evidence import Evidence, ancestors, initial_value, node_of
from labrun.course.judges.findings import (
    NONE,
    Finding,
    distance,
    either,
    has_rows_of,
    is_type,
    listing,
    matches,
    out_of_bounds,
)
from labrun.course.language import Text
from labrun.course.rules import Rule, Value, Variable
from labrun.course.values import format_inline, format_shape
from labrun.engine.graph import Operation, Tensor
from labrun.engine.static import static_value
from labrun.runner.record import Fetch

R = TypeVar("R", Value, Variable)


class Sighting(NamedTuple):
    """A value that a node was seen to have."""

    node: Operation
    value: Any
    feeds: Mapping[Tensor, Any] = {}
    fetch: Fetch | None = None


def judge_value(rule: Value, others: Sequence[Rule], evidence: Evidence) -> Finding | None:
    sightings = []
    for fetch in evidence.record.fetches:
        if fetch.last is not None and fetch.dtype != "string":
            # A bound is on where a program ends up; an exact answer or feed may have come earlier.
            if rule.equals is not None or rule.repeats or rule.rows:
                sightings += [Sighting(node_of(fetch), *run, fetch) for run in fetch.earlier]
            sightings.append(Sighting(node_of(fetch), fetch.last, fetch.last_feeds, fetch))

    def faults(rule: Value, seen: Sighting) -> Iterator[Finding]:
        yield from _wrong_appearance(rule, seen)
        yield from _wrong_run(rule, seen, sightings)
        yield from _wrong_computation(rule, seen, evidence)
        # Last, since a poor score is often the symptom of one of the faults above.
        yield from out_of_bounds(seen.value, rule.at_least, rule.at_most)

    if any(_flawless(faults(rule, seen)) for seen in sightings):
        return None
    wanted = _describe(rule, Text("a fetched tensor", "用 sess.run 取出的张量"))
    nothing = Finding(wanted, Text("no such value was fetched", "没有取出这样的值"))
    return _nearest_miss(rule, others, sightings, faults, evidence) or nothing


def judge_variable(rule: Variable, others: Sequence[Rule], evidence: Evidence) -> Finding | None:
    nodes = [op for op in evidence.nodes if is_type(op.type, "Variable")]
    sightings = [Sighting(op, evidence.value_of(op)) for op in nodes]

    def faults(rule: Variable, seen: Sighting) -> Iterator[Finding]:
        yield from _wrong_appearance(rule, seen)
        if rule.equals is not None and not rule.constant and _starts_at(rule, seen.node):
            yield Finding(
                Text("a variable that the program brings to this value", "由程序更新到该值的变量"),
                Text("it has the answer from the start", "它的初始值就是答案"),
            )

    right = [seen.node for seen in sightings if _flawless(faults(rule, seen))]
    wanted = _describe(rule, Text("a variable", "变量"))
    if not right:
        nothing = Finding(wanted, listing(op.name for op in nodes))
        return _nearest_miss(rule, others, sightings, faults, evidence) or nothing
    if rule.exactly not in (None, len(right)):
        return Finding(
            Text("{}: exactly {}", "{}：恰好 {} 个").format(wanted, rule.exactly),
            Text("{}: {}", "{} 个：{}").format(len(right), listing(op.name for op in right)),
            evidence.line_of(right[-1]),
        )
    return None


def _flawless(faults: Iterator[Finding]) -> bool:
    return next(faults, None) is None


def _nearest_miss(
    rule: R,
    others: Sequence[Rule],
    sightings: Iterable[Sighting],
    faults: Callable[[R, Sighting], Iterator[Finding]],
    evidence: Evidence,
) -> Finding | None:
    """The first fault of what was most likely meant as the answer."""
    # What answers a different question is no attempt at this one.
    different = [
        other
        for other in others
        if isinstance(other, type(rule))
        and (other.name != rule.name if rule.equals is None else other.equals != rule.equals)
    ]
    misses = [
        (seen, list(faults(rule, seen)))
        for seen in sightings
        if not any(_flawless(faults(other, seen)) for other in different)
    ]
    if not misses:
        return None

    def remoteness(miss: tuple[Sighting, list[Finding]]) -> tuple[int, float]:
        seen, found = miss
        return len(found), 0 if rule.equals is None else distance(seen.value, rule.equals)

    misses.reverse()  # of equals, the latest
    misses.sort(key=remoteness)
    nearest, wrong = misses[0]
    # Where several are wrong in the same way, there is no telling which was meant.
    expected = [fault.expected for fault in wrong]
    alike = [
        _with_name(found[0].found, seen.node.name)
        for seen, found in misses
        if [fault.expected for fault in found] == expected
    ]
    line = wrong[0].line or evidence.line_of(nearest.node)
    return Finding(expected[0], listing(alike, most=3), line)


def _with_name(found: Text, name: str) -> Text:
    return found if found.en == name else Text("{} ({})", "{}（{}）").format(found, name)


def _describe(rule: Value | Variable, thing: Text) -> Text:
    if rule.name is not None:
        thing = Text("{} named {}", "{}，名为 {}").format(thing, either(rule.name))
    if rule.equals is not None:
        thing = Text("{} that holds {}", "{}，值为 {}").format(thing, format_inline(rule.equals))
    return thing


def _wrong_appearance(rule: Value | Variable, seen: Sighting) -> Iterator[Finding]:
    if rule.name is not None and not matches(seen.node.name, rule.name):
        wanted = Text("the name {}", "名称 {}").format(either(rule.name))
        yield Finding(wanted, Text.same(seen.node.name))
    shape = seen.node.outputs[0].dims if seen.value is None else np.shape(seen.value)
    wanted_shape = rule.shape if rule.shape is not None else np.shape(rule.equals) or None
    if wanted_shape is not None and shape != tuple(wanted_shape):
        text = Text("shape {}", "形状 {}")
        yield Finding(text.format(format_shape(wanted_shape)), text.format(format_shape(shape)))
    if rule.equals is not None and not distance(seen.value, rule.equals) <= rule.tolerance:
        found = Text("no value", "没有值") if seen.value is None else format_inline(seen.value)
        yield Finding(Text.same(format_inline(rule.equals)), Text.same("{}").format(found))


def _wrong_run(rule: Value, seen: Sighting, sightings: Sequence[Sighting]) -> Iterator[Finding]:
    assert seen.fetch is not None
    if rule.dtype not in (None, seen.fetch.dtype):
        text = Text("dtype {}", "类型 {}")
        yield Finding(text.format(rule.dtype), text.format(seen.fetch.dtype))
    if rule.times is not None and seen.fetch.count < rule.times:
        yield Finding(
            Text("one tensor fetched {} times", "同一个张量被取出 {} 次").format(rule.times),
            Text("{} of {}", "{} 次，应为 {} 次").format(seen.fetch.count, rule.times),
        )
    rows = [len(value) for value in seen.feeds.values() if np.ndim(value)] if rule.rows else []
    if rule.rows is not None and rule.rows not in rows:
        text = Text("a feed of {} rows", "喂入 {} 行数据")
        yield Finding(text.format(rule.rows), text.format(max(rows, default=0)))
    elif rule.fed_from and not any(has_rows_of(rule.fed_from, v) for v in seen.feeds.values()):
        yield Finding(
            Text("a feed of the rows in {}", "喂入 {} 中的数据").format(rule.fed_from.name),
            Text("other rows", "其他数据"),
        )
    if rule.repeats and not any(
        other is not seen and np.array_equal(other.value, seen.value) for other in sightings
    ):
        yield Finding(
            Text("the same values fetched twice", "两次取出相同的值"),
            Text("values that came only once", "这些值只出现了一次"),
        )


def _wrong_computation(rule: Value, seen: Sighting, evidence: Evidence) -> Iterator[Finding]:
    sources = ancestors(seen.node, seen.feeds)
    if not rule.constant:
        for op, value in _given_values(sources, seen.feeds):
            filled = rule.equals is not None and op in evidence.record.fills
            if not filled and (op is seen.node or _is_answer(rule, value)):
                yield Finding(
                    Text("a result that the graph computes", "由计算图算出的结果"),
                    Text("the answer, given as a constant", "直接给出的常量答案"),
                    evidence.line_of(op),
                )
                break
    for wanted in rule.ops or ():
        if not any(is_type(op.type, wanted) for op in sources):
            text = Text("a result computed with {}", "用 {} 算出的结果")
            yield Finding(text.format(either(wanted)), listing(op.type for op in sources))
    for wanted in rule.inputs or ():
        values = _input_values(sources, seen.feeds, evidence)
        if not any(distance(value, wanted) <= rule.tolerance for value in values):
            given = (format_inline(value) for _, value in _given_values(sources, seen.feeds))
            text = Text("a result computed from {}", "由 {} 算出的结果")
            yield Finding(text.format(format_inline(wanted)), listing(given))
    if rule.trained:
        untrained = [op for op in sources if op in evidence.untrained]
        if untrained or not any(is_type(op.type, "Variable") for op in sources):
            names = listing(op.name for op in untrained)
            yield Finding(
                Text("a result of trained variables", "由训练过的变量算出的结果"),
                Text("never trained: {}", "从未训练：{}").format(names) if untrained else NONE,
                evidence.line_of(untrained[0]) if untrained else None,
            )


def _is_answer(rule: Value | Variable, value: Any) -> bool:
    return rule.equals is not None and distance(value, rule.equals) <= rule.tolerance


def _starts_at(rule: Variable, variable: Operation) -> bool:
    start = initial_value(variable)
    return start is not None and _is_answer(rule, _evaluate(start, {}))


def _given_values(
    sources: Iterable[Operation], feeds: Mapping[Tensor, Any]
) -> Iterator[tuple[Operation, Any]]:
    """What the program handed to a computation: constants, feeds and variables' first values."""
    for op in sources:
        yield from ((op, feeds[tensor]) for tensor in op.outputs if tensor in feeds)
        start = initial_value(op) if is_type(op.type, "Variable") else None
        source = op if start is None else start.op
        if source.type == "Const":
            yield op, static_value(source.outputs[0])


def _input_values(
    sources: Sequence[Operation], feeds: Mapping[Tensor, Any], evidence: Evidence
) -> Iterator[Any]:
    """The given values, then those on the way: an input may be spelt `tf.range(1, 8, 2)`."""
    yield from (value for _, value in _given_values(sources, feeds))
    held = {op.outputs[0]: value for op in sources if (value := evidence.value_of(op)) is not None}
    for op in sources[1:]:
        yield from (_evaluate(tensor, {**held, **feeds}) for tensor in op.outputs)


def _evaluate(tensor: Tensor, feeds: Mapping[Tensor, Any]) -> Any:
    """A tensor's value; None if it is random, or needs more than the feeds."""
    from labrun.engine.errors import OpError
    from labrun.engine.session import Session

    if any("Random" in op.type or "Truncated" in op.type for op in ancestors(tensor.op, feeds)):
        return None
    try:
        with Session(graph=tensor.graph) as session:
            return session.run(tensor, dict(feeds))
    except OpError:
        return None
