"""Training curves, drawn with characters."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from rich.text import Text as Line

from labrun.course.language import Text
from labrun.render.terminal.sheet import FAINT, Sheet, join, line

if TYPE_CHECKING:
    from labrun.events import Curve

HEIGHT = 9
LABEL_WIDTH = len("-1.23e+05")
MOST_CHARTS = 3
# The longest curve is a line and the others are points, so they differ without colour too.
PENS = [("─", "blue"), ("•", "magenta"), ("×", "green")]


def draw_charts(sheet: Sheet, curves: Mapping[str, Curve]) -> list[Line]:
    """One chart for each quantity: `train/loss` and `test/loss` share one."""
    groups: dict[str, dict[str, Curve]] = {}
    for name, curve in sorted(curves.items(), key=lambda item: -len(item[1].steps)):
        if np.isfinite(curve.values).any():
            groups.setdefault(name.rpartition("/")[2], {})[name] = curve
    lines: list[Line] = []
    for group in list(groups.values())[:MOST_CHARTS]:
        lines += [*_chart(sheet, dict(list(group.items())[: len(PENS)])), Line()]
    return lines[:-1]


def _chart(sheet: Sheet, curves: Mapping[str, Curve]) -> list[Line]:
    width = sheet.inner - LABEL_WIDTH - 2
    steps = np.concatenate([curve.steps for curve in curves.values()])
    first, last = int(steps.min()), int(steps.max())
    series = [_by_column(curve, first, last, width) for curve in curves.values()]
    values = np.concatenate([means for _, means in series])
    positive = values[values > 0]
    logarithmic = bool(values.min() >= 0 < positive.size and values.max() > 1000 * positive.min())

    def scaled(numbers: Any) -> Any:
        return np.log10(np.maximum(numbers, positive.min())) if logarithmic else numbers

    low, high = scaled(values).min(), scaled(values).max()
    if logarithmic:  # so that each label is a power of ten
        high = np.ceil(high)
        low = high - np.ceil((high - low) / (HEIGHT // 2)) * (HEIGHT // 2)
    elif 0 < low < high / 4:
        low = 0
    elif low == high:
        margin = abs(low) or 1
        low, high = low - margin, high + margin
    grid = [[Line(" ")] * width for _ in range(HEIGHT)]
    for (columns, means), (glyph, colour) in zip(series, PENS, strict=False):
        heights = (scaled(means) - low) / (high - low) * (HEIGHT - 1)
        if glyph == "─":
            cells = _stroke(columns, heights)
        else:
            cells = [(x, round(y), glyph) for x, y in zip(columns, heights, strict=True)]
        for x, y, drawn in cells:
            grid[y][x] = sheet.draw(drawn, colour)

    lines = _legend(sheet, curves)
    for y in reversed(range(HEIGHT)):
        level = low + (high - low) * y / (HEIGHT - 1)
        label = "" if y % 2 else f"{10**level:.0e}" if logarithmic else f"{level:.3g}"
        axis = sheet.draw(" │" if y % 2 else " ┤")
        lines.append(join(line(label.rjust(LABEL_WIDTH), FAINT), axis, *grid[y]))
    caption = sheet.say(
        Text("step (values on a log scale)", "步（纵轴为对数刻度）")
        if logarithmic
        else Text("step", "步")
    )
    room = width - len(str(first)) - len(str(last)) - caption.cell_len
    ticks = f"{first}{' ' * (room // 2)}{caption.plain}{' ' * (room - room // 2)}{last}"
    indent = " " * (LABEL_WIDTH + 1)
    return [*lines, sheet.draw(f"{indent}└{'─' * width}"), line(f"{indent} {ticks}", FAINT)]


def _by_column(curve: Curve, first: int, last: int, width: int) -> tuple[Any, Any]:
    """The columns that hold points, and the mean of the points in each."""
    values = np.array(curve.values)
    finite = np.isfinite(values)
    share = (np.array(curve.steps)[finite] - first) / max(last - first, 1)
    columns, place = np.unique(np.rint(share * (width - 1)).astype(int), return_inverse=True)
    return columns, np.bincount(place, values[finite]) / np.bincount(place)


def _stroke(columns: Any, heights: Any) -> list[tuple[int, int, str]]:
    xs = range(columns[0], columns[-1] + 1)
    ys = [round(y) for y in np.interp(xs, columns, heights)]
    cells = []
    for x, y, next_y in zip(xs, ys, [*ys[1:], ys[-1]], strict=True):
        if y == next_y:
            cells.append((x, y, "─"))
        else:
            leave, arrive = "╯╭" if next_y > y else "╮╰"
            cells += [(x, y, leave), (x, next_y, arrive)]
            cells += [(x, between, "│") for between in range(min(y, next_y) + 1, max(y, next_y))]
    return cells


def _legend(sheet: Sheet, curves: Mapping[str, Curve]) -> list[Line]:
    return [
        join(
            sheet.draw(f"{glyph * 2} ", colour),
            line(name, "bold"),
            f"  {curve.values[0]:.3g} ",
            sheet.draw("→"),
            f" {curve.values[-1]:.3g}",
        )
        for (name, curve), (glyph, colour) in zip(curves.items(), PENS, strict=False)
    ]
