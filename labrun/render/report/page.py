"""Lay out the report: a heading, each part's account, then the screenshots."""

from __future__ import annotations

import base64
import itertools
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from markupsafe import Markup

from labrun import __version__
from labrun.board.screenshots import Miss, Screenshot
from labrun.course.execution import Execution, PartResult
from labrun.course.language import Language, Text
from labrun.course.model import CheckResult
from labrun.course.results import shown_curves, shown_tensors
from labrun.course.values import format_shape, format_value
from labrun.render.plain import excerpt
from labrun.render.report import words
from labrun.render.report.curves import draw_curve
from labrun.render.report.markup import CODE_STYLE, element, inline, joined, listing, prose
from labrun.render.report.pictures import caption
from labrun.runner.failure import describe
from labrun.runner.record import Fetch

LINES_AT_EACH_END = 40
LONGEST_LINE = 400
MOST_TENSORS = 30
MOST_CURVES = 12

# The policy makes "no script, nothing from the network" the browser's rule as well as ours.
_DOCUMENT = Markup("""\
<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
{title}
<style>
{style}
</style>
</head>
<body>
{body}
</body>
</html>
""")


@dataclass
class Page:
    execution: Execution
    language: Language
    name: str | None = None
    student_id: str | None = None
    screenshots: Sequence[Screenshot] = ()
    misses: Sequence[Miss] = ()
    _figure_numbers: Iterator[int] = field(init=False)

    def html(self) -> str:
        self._figure_numbers = itertools.count(1)
        style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
        body = [
            self._header(),
            *(self._part(result) for result in self.execution.results),
            *self._board(),
            self._say("footer", words.COLOPHON.format(__version__)),
        ]
        return _DOCUMENT.format(
            language="zh-CN" if self.language == "zh" else "en",
            title=self._say("title", self._title()),
            style=Markup(CODE_STYLE + "\n" + style),
            body=Markup("\n").join(body),
        )

    def _say(self, tag: str, text: Text, css: str = "") -> Markup:
        return element(tag, text(self.language), css=css)

    def _title(self) -> Text:
        lab, results = self.execution.lab, self.execution.results
        if lab is None:
            return Text.same(results[0].program.name)
        subject = results[0].part if len(results) == 1 and results[0].part else lab
        return words.LAB_TITLE.format(subject.number, subject.title)

    def _header(self) -> Markup:
        results = self.execution.results
        checks = [check.passed for result in results for check in result.checks]
        if any(result.record.status for result in results):
            verdict = words.FAILED
        else:
            verdict = words.CHECKS_PASSED.format(sum(checks), len(checks)) if checks else words.RAN
        facts = {
            # Left empty, these two are lines to write on.
            words.NAME: element("dd", self.name or ""),
            words.STUDENT_ID: element("dd", self.student_id or ""),
            words.DATE: element("dd", time.strftime("%Y-%m-%d %H:%M")),
            words.VERDICT: self._say("dd", verdict, "pass" if self.execution.passed else "fail"),
        }
        return element(
            "header",
            self._say("p", words.LAB_REPORT, "kind"),
            self._say("h1", self._title()),
            element("dl", *(element("div", self._say("dt", k), v) for k, v in facts.items())),
        )

    def _part(self, result: PartResult) -> Markup:
        part, record = result.part, result.record
        title = Markup()
        if part and len(self.execution.results) > 1:
            number = part.number.rpartition(".")[2]
            title = self._say("h2", words.PART_TITLE.format(number, part.title), "part")
        sections = {
            words.TASK: prose(part.task(self.language)) if part else "",
            words.PROGRAM: element("p", result.program.name, css="file") + listing(record.source),
            words.OUTPUT: self._output(record.stdout),
            words.ERROR: self._error(result),
            words.RESULTS: self._tensors(shown_tensors(result.evidence)),
            words.FIGURES: joined(self._picture(png, words.PLOT, "plot") for png in record.figures),
            words.CURVES: self._curves(result),
            words.CHECKS: self._checks(result.checks),
            words.SCREENSHOTS: joined(map(self._screenshot, self._graphs_of(result))),
        }
        level = "h3" if title else "h2"
        written = (self._say(level, name) + body for name, body in sections.items() if body)
        return element("section", title, *written)

    def _output(self, text: str) -> Markup:
        if not text.strip():
            return self._say("p", words.NO_OUTPUT, "aside")
        gap = words.LINES_LEFT_OUT(self.language)
        shown = excerpt(text, ends=LINES_AT_EACH_END, width=LONGEST_LINE, gap=gap)
        return element("pre", "\n" + "\n".join(shown))  # HTML drops a first newline

    def _error(self, result: PartResult) -> Markup:
        record = result.record
        if record.failure:
            return element("div", self._output(describe(record.failure)), css="error")
        if record.status:
            return self._say("p", words.EXIT_STATUS.format(record.status), "fail")
        return Markup()

    def _tensors(self, fetches: list[Fetch]) -> Markup:
        if not fetches:
            return Markup()
        columns = (words.TENSOR, words.DTYPE, words.SHAPE, words.VALUE)
        table = element(
            "table",
            element("thead", element("tr", *(self._say("th", column) for column in columns))),
            *(self._tensor(fetch) for fetch in fetches[:MOST_TENSORS]),
            css="tensors",
        )
        more = len(fetches) - MOST_TENSORS
        return table + (
            self._say("p", words.MORE_TENSORS.format(more), "aside") if more > 0 else ""
        )

    def _tensor(self, fetch: Fetch) -> Markup:
        runs = self._say("small", words.LAST_OF.format(fetch.count)) if fetch.count > 1 else ""
        return element(
            "tr",
            element("td", fetch.name, runs),
            element("td", fetch.dtype or ""),
            element("td", format_shape(fetch.shape)),
            element("td", format_value(fetch.last, width=52)),
        )

    def _checks(self, checks: Sequence[CheckResult]) -> Markup:
        return element("ul", *map(self._check, checks), css="checks") if checks else Markup()

    def _check(self, result: CheckResult) -> Markup:
        title = inline(result.check.title(self.language))
        if result.passed:
            return element("li", self._say("b", words.PASSED, "pass"), element("div", title))
        findings = (
            words.EXPECTED.format(result.expected),
            words.FOUND.format(f"{result.path.name}:{result.line}", result.found),
            words.HINT.format(result.check.hint),
        )
        details = (element("small", inline(text(self.language))) for text in findings)
        mark = self._say("b", words.NOT_PASSED, "fail")
        return element("li", mark, element("div", title, *details))

    def _curves(self, result: PartResult) -> Markup:
        if all(miss.tab != "scalars" for miss in self.misses):
            return Markup()
        curves = itertools.islice(shown_curves(result.evidence).items(), MOST_CURVES)
        return joined(
            self._figure(draw_curve(curve, words.STEP(self.language)), words.OWN_CURVE.format(name))
            for name, curve in curves
        )

    def _graphs_of(self, result: PartResult) -> list[Screenshot]:
        """In a lab of several parts, each graph stands with the part that logged it."""
        if result.part is None or len(self.execution.results) == 1:
            return []
        folder = result.part.number
        return [s for s in self.screenshots if folder in (run.split("/")[0] for run in s.runs)]

    def _screenshot(self, shot: Screenshot) -> Markup:
        named = sum(bool(other.runs and not other.trace) for other in self.screenshots) > 1
        return self._picture(shot.png, caption(shot, with_runs=named), "screenshot")

    def _board(self) -> Iterator[Markup]:
        placed = [shot for result in self.execution.results for shot in self._graphs_of(result)]
        remaining = [shot for shot in self.screenshots if shot not in placed]
        if remaining or self.misses:
            several_parts = len(self.execution.results) > 1
            yield self._say("h2", words.SCREENSHOTS, "part" if several_parts else "")
        yield from map(self._screenshot, remaining)
        if self.misses:
            tabs = ", ".join(miss.subject for miss in self.misses)
            yield self._say("p", words.NO_SCREENSHOT.format(tabs), "aside")

    def _picture(self, png: bytes, text: Text, css: str) -> Markup:
        image = Markup('<img class="{}" alt="{}" src="data:image/png;base64,{}">')
        data = base64.b64encode(png).decode("ascii")
        return self._figure(image.format(css, joined([text(self.language)]), data), text)

    def _figure(self, picture: Markup, text: Text) -> Markup:
        number = self._say("b", words.FIGURE_NUMBER.format(next(self._figure_numbers)))
        return element("figure", picture, element("figcaption", number, text(self.language)))
