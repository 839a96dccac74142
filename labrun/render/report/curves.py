"""A curve as SVG, for a report that has no screenshot of the Scalars tab."""

from __future__ import annotations

import math

from markupsafe import Markup, escape

from labrun.events import Curve

WIDTH, HEIGHT = 640, 260
LEFT, RIGHT, TOP, BOTTOM = 70, 620, 14, 216


def draw_curve(curve: Curve, step_label: str) -> Markup:
    """NaN and infinite values have no place on the axis, and are left out."""
    points = [
        point for point in zip(curve.steps, curve.values, strict=True) if math.isfinite(point[1])
    ]
    steps = ticks([step for step, _ in points] or curve.steps, smallest_gap=1)
    values = ticks([value for _, value in points] or [0])

    def x(step: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (step - steps[0]) / (steps[-1] - steps[0]), 1)

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - values[0]) / (values[-1] - values[0]), 1)

    marks = []
    for value in values:
        marks.append(f'<path d="M{LEFT} {y(value)}H{RIGHT}"/>')
        marks.append(f'<text x="{LEFT - 8}" y="{y(value) + 4}" class="y">{value:.6g}</text>')
    for step in steps:
        marks.append(f'<path d="M{x(step)} {TOP}V{BOTTOM}"/>')
        marks.append(f'<text x="{x(step)}" y="{BOTTOM + 18}">{step:.0f}</text>')
    line = " ".join(f"{x(step)},{y(value)}" for step, value in _thinned(points))
    return Markup(
        f'<svg class="curve" viewBox="0 0 {WIDTH} {HEIGHT}">{"".join(marks)}'
        f'<polyline points="{line}"/>'
        f'<text x="{(LEFT + RIGHT) / 2}" y="{HEIGHT - 6}">{escape(step_label)}</text></svg>'
    )


def ticks(numbers: list[int] | list[float], smallest_gap: float = 0) -> list[float]:
    """Round numbers, evenly spaced, that enclose `numbers`."""
    low, high = min(numbers), max(numbers)
    if low == high:
        low, high = low - (abs(low) or 1), high + (abs(high) or 1)
    rough = max((high - low) / 6, smallest_gap)
    power = 10.0 ** math.floor(math.log10(rough))
    gap = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    return [index * gap for index in range(math.floor(low / gap), math.ceil(high / gap) + 1)]


def _thinned(points: list[tuple[int, float]]) -> list[tuple[int, float]]:
    """No more points than can be seen, with every spike kept."""
    size = math.ceil(len(points) / WIDTH) or 1
    kept = []
    for start in range(0, len(points), size):
        stretch = points[start : start + size]
        kept += sorted({extreme(stretch, key=lambda point: point[1]) for extreme in (min, max)})
    return kept
