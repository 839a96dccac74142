"""Photograph each tab of a loaded board.

`programs/pose.js` arranges a tab and waits for its data to be drawn. Here the window is cut to fit,
and the pixels are checked too: a picture is kept only if every chart in it has ink.
"""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from PIL import Image

from labrun.board.browser import Browser, BrowserError
from labrun.board.child import PROGRAMS
from labrun.board.server import Tabs

# Sizes are in CSS pixels. The narrower the window, the larger its text is on paper.
SCALE = 2
TWO_COLUMNS, THREE_COLUMNS = 1060, 1500
SHORTEST, TALLEST = 440, 1400
SCALARS_SIDEBAR_HEIGHT, TRACE_SIDEBAR_HEIGHT = 620, 900
GRAPH_MARGINS = (330, 160)  # the sidebar and the headings, and some air
LARGEST_ZOOM = 5
MOST_GRAPHS = 8

Box = Sequence[float]


@dataclass(frozen=True)
class Screenshot:
    tab: str
    png: bytes
    runs: tuple[str, ...] = ()
    """For a graph, the runs that logged it."""
    trace: str | None = None
    """For a graph coloured by compute time, the tag of the traced step."""
    left_out: int = 0
    """How many of the tab's cards did not fit."""


@dataclass(frozen=True)
class Miss:
    """A tab that has data but gave no picture worth showing."""

    tab: str
    reason: str
    runs: tuple[str, ...] = ()

    @property
    def subject(self) -> str:
        runs = ", ".join(run for run in self.runs if run != ".")
        return self.tab.title() + (f" ({runs})" if runs else "")


def photograph(browser: Browser, url: str, tabs: Tabs) -> list[Screenshot | Miss]:
    """A picture of each of `tabs`, and of each different graph, from one load of the page."""
    graphs = tabs.get("graphs", {})
    try:
        camera = Camera(browser, url, len(tabs))
        groups = camera.group_by_graph(list(graphs))
    except BrowserError as error:
        return [Miss(tab, str(error)) for tab in tabs]

    def attempt(
        tab: str, runs: tuple[str, ...] = (), trace: str | None = None
    ) -> Screenshot | Miss:
        try:
            if tab == "graphs":
                return camera.graph(runs, trace)
            return camera.projector() if tab == "projector" else camera.cards(tab)
        except BrowserError as error:
            return Miss(tab, str(error), runs)

    shots = [attempt("graphs", runs) for runs in groups[:MOST_GRAPHS]]
    if surplus := sum(groups[MOST_GRAPHS:], ()):
        shots.append(Miss("graphs", f"a report holds {MOST_GRAPHS} graphs at most", surplus))
    if traced := next((run for run, traces in graphs.items() if traces), None):
        shots.append(attempt("graphs", (traced,), graphs[traced][-1]))
    return shots + [attempt(tab) for tab in tabs if tab != "graphs"]


class Camera:
    def __init__(self, browser: Browser, url: str, tab_count: int) -> None:
        self._browser = browser
        self._narrowest = max(TWO_COLUMNS, 680 + 90 * tab_count)  # room for every tab's name
        self._resize(self._narrowest, SCALARS_SIDEBAR_HEIGHT)
        browser.command(
            "Emulation.setEmulatedMedia",
            features=[{"name": "prefers-color-scheme", "value": "light"}],
        )
        browser.visit(f"{url}#graphs&_smoothingWeight=0")
        browser.evaluate((PROGRAMS / "pose.js").read_text(encoding="utf-8"))

    def cards(self, tab: str) -> Screenshot:
        """A tab that is a grid of cards: any but graphs and projector."""
        count = self._pose("openCards", tab)
        width = THREE_COLUMNS if count > 4 else self._narrowest
        # Lay out in a tall window first, to learn how tall the picture has to be.
        self._resize(width, TALLEST)
        layout = self._pose("finishCards", tab)
        bottoms = [bottom + 12 for *_, bottom in layout["cards"]]
        fitting = [bottom for bottom in bottoms if bottom <= TALLEST] or [TALLEST / 2]
        self._resize(width, max(*fitting, SCALARS_SIDEBAR_HEIGHT if tab == "scalars" else SHORTEST))
        pictures = self._pose("finishCards", tab)["pictures"][: len(fitting)]
        # An image summary may truly be all white.
        shot = self._take(tab, [] if tab == "images" else pictures)
        return replace(shot, left_out=count - len(fitting))

    def group_by_graph(self, runs: list[str]) -> list[tuple[str, ...]]:
        """Train and test writers usually log the same graph, which needs one picture."""
        groups: dict[str, tuple[str, ...]] = {}
        for run in sorted(runs):
            graph = self._pose("graphText", run)
            groups[graph] = (*groups.get(graph, ()), run)
        return list(groups.values())

    def graph(self, runs: tuple[str, ...], trace: str | None = None) -> Screenshot:
        width, height = self._pose("openGraph", runs[0], trace)
        beside, above = GRAPH_MARGINS
        # Node names are set at 9 pixels or less, so a large graph gets a larger window.
        window = min(max(self._narrowest, 1.3 * width + beside), 1800)
        zoom = min((window - beside) / width, LARGEST_ZOOM)
        shortest = TRACE_SIDEBAR_HEIGHT if trace else SHORTEST
        # Half a sheet of paper, or up to a whole one if the names would otherwise be too small.
        tallest = min(max(0.64 * window, 2.2 * height + above), 1.25 * window)
        self._resize(window, max(shortest, min(zoom * height + above, tallest)))
        shot = self._take("graphs", [self._pose("fillWithGraph", LARGEST_ZOOM)])
        return replace(shot, runs=runs, trace=trace)

    def projector(self) -> Screenshot:
        self._resize(max(self._narrowest, 1300), 860)
        return self._take("projector", [self._pose("openProjector")])

    def _pose(self, function: str, *arguments: object) -> Any:
        return self._browser.evaluate(f"pose.{function}(...{json.dumps(arguments)})")

    def _resize(self, width: float, height: float) -> None:
        self._browser.resize(round(width), round(height), SCALE)

    def _take(self, tab: str, pictures: list[Box]) -> Screenshot:
        png = self._browser.screenshot()
        with Image.open(io.BytesIO(png)) as image:
            if not all(has_ink(image, box) for box in pictures):
                raise BrowserError("TensorBoard left it blank")
        return Screenshot(tab, png)


def has_ink(image: Image.Image, box: Box) -> bool:
    """Whether anything is drawn in this part of a screenshot."""
    left, top, right, bottom = (round(edge * SCALE) for edge in box)
    right, bottom = min(right, image.width), min(bottom, image.height)
    if not (0 <= left < right and 0 <= top < bottom):
        return False
    shades = image.crop((left, top, right, bottom)).convert("L").histogram()
    present = [shade for shade, pixels in enumerate(shades) if pixels]
    return present[-1] - present[0] > 48
