"""Keep the matplotlib figures that a program shows, in place of opening windows."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from labrun.runner.on_import import after_import
from labrun.runner.patches import replaced

_MOST_FIGURES = 50


class Figures:
    """Waits for the program to import pyplot, which is slow to load and may not be installed."""

    def __init__(self) -> None:
        self.pictures: list[bytes] = []
        self._on_screen: dict[Any, None] = {}
        self._pyplot: Any = None
        self._patches = ExitStack()

    @contextmanager
    def installed(self) -> Iterator[None]:
        with self._patches, after_import({"matplotlib.pyplot": self._take_over}):
            try:
                yield
            finally:
                self._close_windows()

    def end_cell(self) -> None:
        """A notebook shows its open figures after each cell."""
        if self._pyplot:
            self._show(block=True)

    def _take_over(self, pyplot: Any) -> None:
        self._pyplot = pyplot
        pyplot.switch_backend("agg")

        def show(*, block: bool | None = None) -> None:
            self._show(block=not pyplot.isinteractive() if block is None else block)

        def show_one(figure: Any, warn: bool = True) -> None:
            self._on_screen[figure] = None

        def keep_backend(*args: Any, **options: Any) -> None:
            """Whichever backend the program asks for, the picture is drawn off screen."""

        for patch in (
            replaced(pyplot, show=show, pause=lambda interval: self._show(block=False)),
            replaced(pyplot, switch_backend=keep_backend),
            replaced(pyplot.matplotlib, use=keep_backend),
            replaced(pyplot.Figure, show=show_one),
        ):
            self._patches.enter_context(patch)

    def _show(self, *, block: bool) -> None:
        """An animation goes on drawing in a window that does not block: its last frame is kept."""
        current = self._pyplot.gcf() if self._pyplot.get_fignums() else None
        for number in self._pyplot.get_fignums():
            self._on_screen[self._pyplot.figure(number)] = None
        if block:
            self._close_windows()
        elif current:
            self._pyplot.figure(current)

    def _close_windows(self) -> None:
        figures, self._on_screen = list(self._on_screen), {}
        for figure in figures:
            if len(self.pictures) < _MOST_FIGURES:
                picture = io.BytesIO()
                figure.savefig(picture, format="png", dpi=144, bbox_inches="tight")
                self.pictures.append(picture.getvalue())
        if self._pyplot:
            self._pyplot.close("all")
