"""Keep the matplotlib figures that a program shows, in place of opening windows."""

from __future__ import annotations

import importlib.util
import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from labrun.runner.patches import replaced

_PYPLOT = "matplotlib.pyplot"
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
        if _PYPLOT in sys.modules:
            self._take_over(sys.modules[_PYPLOT])
        with self._patches, replaced(sys, meta_path=[self, *sys.meta_path]):
            try:
                yield
            finally:
                self._close_windows()

    def end_cell(self) -> None:
        """A notebook shows its open figures after each cell."""
        if self._pyplot:
            self._show(block=True)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != _PYPLOT:
            return None
        with replaced(sys, meta_path=[finder for finder in sys.meta_path if finder is not self]):
            spec: Any = importlib.util.find_spec(name)
        load = spec.loader.exec_module

        def load_and_take_over(module: ModuleType) -> None:
            load(module)
            self._take_over(module)

        spec.loader.exec_module = load_and_take_over
        return spec  # type: ignore[no-any-return]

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
