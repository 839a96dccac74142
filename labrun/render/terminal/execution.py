"""One execution of a lab: in full for `run`, and as verdicts for `check`."""

from __future__ import annotations

from collections.abc import Sequence

from rich.text import Text as Line

from labrun.course.execution import Execution, PartResult
from labrun.course.language import Text
from labrun.course.results import shown_curves, shown_tensors
from labrun.course.values import format_shape, format_value
from labrun.render.plain import excerpt
from labrun.render.terminal.chart import draw_charts
from labrun.render.terminal.checks import print_verdicts, tally
from labrun.render.terminal.graph import draw_graphs
from labrun.render.terminal.labs import print_banner, print_part_rule, print_task
from labrun.render.terminal.sheet import CODE, FAINT, Sheet, join, line, widest
from labrun.runner.paths import short_path
from labrun.runner.record import Fetch

LINES_AT_EACH_END = 30
MOST_TENSORS = 12
NAME_WIDTH = 28


def print_execution(sheet: Sheet, execution: Execution, *, full: bool, traceback: bool) -> None:
    lab = execution.lab
    assert lab is not None
    with sheet.console:  # written in one piece
        print_banner(sheet, lab)
        for result in execution.results:
            assert result.part is not None
            print_part_rule(sheet, lab, result.part)
            if full:
                print_task(sheet, result.part)
            sheet.section(Text("Output", "输出"), _output(sheet, result.record.stdout))
            if full:
                _print_results(sheet, result)
            print_verdicts(sheet, result, traceback=traceback)
        sheet.rule()
        seconds = sum(result.record.seconds for result in execution.results)
        sheet.print(join(tally(sheet, execution), line(f"  {seconds:.2f} s", FAINT)))
        if execution.folder:
            where = Text("  Logs: {}", "  日志：{}").format(short_path(execution.folder))
            sheet.print(sheet.say(where, FAINT))


def _print_results(sheet: Sheet, result: PartResult) -> None:
    sheet.section(Text("Tensors", "张量"), _tensors(sheet, shown_tensors(result.evidence)))
    sheet.section(Text("Graph", "计算图"), draw_graphs(sheet, result.evidence))
    sheet.section(Text("Curves", "曲线"), draw_charts(sheet, shown_curves(result.evidence)))


def _output(sheet: Sheet, stdout: str) -> list[Line]:
    gap = Text("... {} more lines ...", "…… 省略 {} 行 ……")(sheet.language)
    rows = excerpt(stdout, ends=LINES_AT_EACH_END, width=10 * sheet.width, gap=gap)
    folded = (part for row in rows for part in sheet.folded(line(row), sheet.inner - 2))
    return [join(sheet.draw("│ "), row) for row in folded]


def _tensors(sheet: Sheet, fetches: Sequence[Fetch]) -> list[Line]:
    if not fetches:
        return []
    shown = fetches[:MOST_TENSORS]
    rows = [
        [
            sheet.folded(line(fetch.name), NAME_WIDTH),
            [line(fetch.dtype, CODE)],
            [line(format_shape(fetch.shape))],
        ]
        for fetch in shown
    ]
    taken = sum(
        max(widest(part for cell in column for part in cell), len("shape")) + 2
        for column in zip(*rows, strict=True)
    )
    room = sheet.inner - taken
    for row, fetch in zip(rows, shown, strict=True):
        text = format_value(fetch.last, room).split("\n")
        row.append([part for piece in text for part in sheet.folded(line(piece, "bold"), room)])
    repeated = any(fetch.count > 1 for fetch in shown)
    value = Text("last value", "最后的值") if repeated else Text("value", "值")
    lines = sheet.table(
        [Text("name", "名称"), Text("dtype", "类型"), Text("shape", "形状"), value], rows
    )
    if more := len(fetches) - len(shown):
        lines.append(sheet.say(Text("... and {} more", "…… 另有 {} 个").format(more), FAINT))
    return lines
