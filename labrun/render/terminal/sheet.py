"""The layout that every view shares: a banner, rules, and sections with a label in the margin.

Everything printed is a rich `Text`, never a string, so that nobody's words are read as markup.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text as Line

from labrun.course.language import Language, Text
from labrun.course.prose import wrap
from labrun.render.plain import printable

ACCENT, GOOD, BAD, FAINT, CODE = "bold blue", "green", "red", "dim", "cyan"
MARGIN = 9

_DRAWN, _TYPED = "─│╭╮╰╯├└┤┬━✓✗•×·→", "-|++++|`|+=+xox->"
_TO_ASCII = str.maketrans(_DRAWN, _TYPED)


def line(text: object, style: str = "") -> Line:
    return Line(printable(str(text)), style, end="")


class Sheet:
    def __init__(self, language: Language, console: Console | None = None) -> None:
        self.language = language
        self.console = console or Console()
        self.width = max(40, min(self.console.width, 100)) if self.console.is_terminal else 80
        self.inner = self.width - MARGIN
        """The width that is left beside the margin."""
        # The old Windows console has no tick, and in Chinese draws box lines two columns wide.
        # rich takes any pipe on Windows for that console, such as an editor's output pane.
        old_console = self.console.legacy_windows and self.console.is_terminal
        self._ascii = self.console.options.ascii_only or old_console

    def say(self, text: Text, style: str = "") -> Line:
        return line(text(self.language), style)

    def draw(self, glyphs: str, style: str = FAINT) -> Line:
        return Line(glyphs.translate(_TO_ASCII) if self._ascii else glyphs, style)

    def mark(self, passed: bool) -> Line:
        return self.draw("✓ ", f"bold {GOOD}") if passed else self.draw("✗ ", f"bold {BAD}")

    def prose(self, text: Text, width: int, style: str = "") -> list[Line]:
        """Wrapped text. Where there is colour, it takes the place of the backticks around code."""
        rows = wrap(printable(text(self.language)), width)
        if self.console.color_system is None or self.console.no_color:
            return [Line(row, style) for row in rows]
        lines, in_code = [], True
        for row in rows:
            lines.append(Line())
            for piece in row.split("`"):
                in_code = not in_code
                lines[-1].append(piece, CODE if in_code else style)
            in_code = not in_code  # a line break is not a backtick
        return lines

    def print(self, *lines: Line) -> None:
        for row in lines:
            row.rstrip()
        self.console.print(Line("\n").join(lines), soft_wrap=True)

    def suggest(self, advice: Text) -> None:
        """A last line, not wrapped, so that the command in it can be copied."""
        self.print(*(join("  ", row) for row in self.prose(advice, sys.maxsize, FAINT)))

    def banner(self, title: Line, aside: Line) -> None:
        room = self.width - 4
        title.truncate(room, overflow="ellipsis")
        gap = room - title.cell_len - aside.cell_len
        middle = join(title, " " * gap, aside) if gap > 0 else padded(title, room)
        self.print(
            self.draw("╭" + "─" * (self.width - 2) + "╮", "blue"),
            join(self.draw("│ ", "blue"), middle, self.draw(" │", "blue")),
            self.draw("╰" + "─" * (self.width - 2) + "╯", "blue"),
        )

    def rule(self, title: Line | None = None) -> None:
        start = join(self.draw("── "), title, " ") if title else Line()
        self.print(Line(), join(start, self.draw("─" * (self.width - start.cell_len))))

    def section(self, label: Text, lines: Sequence[Line]) -> None:
        if lines:
            self.print(Line(), *hanging(padded(self.say(label, ACCENT), MARGIN), lines))

    def folded(self, row: Line, width: int) -> list[Line]:
        return list(row.wrap(self.console, max(width, 8), overflow="fold"))

    def table(self, headings: Sequence[Text], rows: Sequence[Sequence[list[Line]]]) -> list[Line]:
        """Columns as wide as their widest cell. A cell is a list of lines."""
        top = [[self.say(heading, "bold")] for heading in headings]
        widths = [
            widest(part for cell in column for part in cell)
            for column in zip(top, *rows, strict=True)
        ]
        lines = []
        for row in [top, [[self.draw("─" * width)] for width in widths], *rows]:
            for n in range(max(map(len, row))):
                cells = (cell[n] if n < len(cell) else Line() for cell in row)
                lines.append(Line("  ").join(map(padded, cells, widths)))
        return lines


def join(*pieces: Line | str) -> Line:
    return Line.assemble(*pieces)


def padded(text: Line, width: int) -> Line:
    return join(text, " " * (width - text.cell_len))


def hanging(first: Line, lines: Sequence[Line]) -> list[Line]:
    """`first` before the first line, and the others indented to match."""
    return [join(" " * first.cell_len if n else first, row) for n, row in enumerate(lines)]


def widest(lines: Iterable[Line]) -> int:
    return max((row.cell_len for row in lines), default=0)
