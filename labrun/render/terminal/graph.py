"""A small graph as a tree, from each result down to what it is computed from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from rich.text import Text as Line

from labrun.course.evidence import Evidence, node_of
from labrun.course.language import Text
from labrun.course.results import shown_tensors
from labrun.course.values import format_inline, format_shape
from labrun.engine.graph import Graph, Operation
from labrun.engine.static import static_value
from labrun.render.terminal.sheet import CODE, FAINT, Sheet, join, line

MOST_LINES = 20


def draw_graphs(sheet: Sheet, evidence: Evidence) -> list[Line]:
    """The trees of the fetched tensors; where those are too tall, a sentence for each graph."""
    fetched = dict.fromkeys(node_of(fetch) for fetch in shown_tensors(evidence))
    lines = list(islice(_trees(sheet, [op for op in fetched if op.inputs]), MOST_LINES + 1))
    if 0 < len(lines) <= MOST_LINES:
        return lines
    sentences = (_outline(graph) for graph in evidence.record.graphs)
    return [row for sentence in sentences for row in sheet.prose(sentence, sheet.inner)]


def _trees(sheet: Sheet, results: Sequence[Operation]) -> Iterator[Line]:
    drawn: set[Operation] = set()
    for result in results:
        pending = [] if result in drawn else [(result, "", "")]
        while pending:
            op, branch, trunk = pending.pop()
            row = join(sheet.draw(branch), _label(sheet, op, again=op in drawn))
            row.truncate(sheet.inner, overflow="ellipsis")
            yield row
            sources = [] if op in drawn else [_past_read(tensor.op) for tensor in op.inputs]
            drawn.add(op)
            for n, source in enumerate(reversed(sources)):
                twig, rest = ("├─ ", "│  ") if n else ("└─ ", "   ")
                pending.append((source, trunk + twig, trunk + rest))


def _past_read(op: Operation) -> Operation:
    """A variable is used through a node `name/read`, which says nothing to a reader."""
    return op.inputs[0].op if op.type == "Identity" and op.name.endswith("/read") else op


def _label(sheet: Sheet, op: Operation, *, again: bool) -> Line:
    if again:
        return join(line(op.name), "  ", sheet.say(Text("(as above)", "（同上）"), FAINT))
    output = op.outputs[0]
    details = [f"{output.dtype.base_dtype.name} {format_shape(output.dims)}"]
    if op.type == "Const" and len(value := format_inline(static_value(output))) <= 24:
        details.append(f"= {value}")
    if op.device:
        details.append(f"@ {op.device}")
    if op.control_inputs:
        earlier = ", ".join(other.name for other in op.control_inputs)
        details.append(Text("after {}", "在 {} 之后").format(earlier)(sheet.language))
    return Line("  ").join(
        [line(op.name, "bold"), line(op.type, CODE), line(" ".join(details), FAINT)]
    )


def _outline(graph: Graph) -> Text:
    nodes = graph.get_operations()
    variables = [variable.op.name for variable in graph.get_collection("trainable_variables")]
    size = Text("{} nodes", "{} 个节点").format(len(nodes))
    if not variables:
        counts = Counter(op.type for op in nodes).most_common(8)
        return Text("{}: {}", "{}：{}").format(size, ", ".join(f"{n} `{op}`" for op, n in counts))
    names = ", ".join(f"`{name}`" for name in variables[:8]) + ", ..." * (len(variables) > 8)
    return Text("{}; the variables are {}", "{}；变量有 {}").format(size, names)
