"""A progress bar with the latest loss, on stderr, for as long as a program runs."""

from __future__ import annotations

import sys
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from labrun.course.language import Language, Text

if TYPE_CHECKING:
    from labrun.course.execution import Watcher
    from labrun.course.targets import Program
    from labrun.runner.progress import Progress

BAR_WIDTH = 32


def progress_bar(language: Language) -> Watcher:
    def watch(program: Program, progress: Progress) -> AbstractContextManager[object]:
        is_quick = program.part is not None and program.part.steps is None
        return (
            nullcontext()
            if is_quick or not sys.stderr.isatty()
            else _bar(program, progress, language)
        )

    return watch


def _bar(
    program: Program, progress: Progress, language: Language
) -> AbstractContextManager[object]:
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text as Line

    from labrun.render.terminal.sheet import ACCENT, Sheet, join, line

    sheet = Sheet(language, Console(file=sys.stderr))
    name, total = (
        (program.part.number, program.part.steps) if program.part else (program.path.name, 0)
    )

    def draw() -> Line:
        steps, loss = progress.steps, progress.loss
        row = line(f"{name}  ", ACCENT)
        count = Text("step {}", "第 {} 步").format(f"{steps}/{total}" if total else steps)
        if total:
            filled = BAR_WIDTH * min(steps, total) // total
            row = join(
                row, sheet.draw("━" * filled, "blue"), sheet.draw("─" * (BAR_WIDTH - filled)), "  "
            )
        if loss is not None:
            count = Text("{}  loss {}", "{}  损失 {}").format(count, f"{loss:.4g}")
        return join(row, sheet.say(count))

    return Live(
        console=sheet.console,
        get_renderable=draw,
        refresh_per_second=5,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
