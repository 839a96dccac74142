import io
import math
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from rich.console import Console

from labrun.course.targets import Program
from labrun.events import Curve
from labrun.render.progress import progress_bar
from labrun.render.terminal.chart import HEIGHT, draw_charts
from labrun.render.terminal.sheet import Sheet
from tests.course.answers import COURSE


def chart(**curves):
    curves = {name: Curve(list(range(len(values))), values) for name, values in curves.items()}
    return [line.plain for line in draw_charts(Sheet("en"), curves)]


def test_a_falling_curve_starts_top_left_and_ends_bottom_right():
    legend, top, *_, bottom, _, ticks = chart(loss=[8 - n / 10 for n in range(81)])
    assert "loss  8 → 0" in legend
    assert "┤─" in top and top.endswith(" ")
    assert "┤ " in bottom and bottom.endswith("─")
    assert ticks.split() == ["0", "step", "80"]


def test_a_curve_over_many_powers_of_ten_has_a_log_scale():
    lines = chart(loss=[10.0**-n for n in range(9)])
    assert [line.split()[0] for line in lines[1:-2:4]] == ["1e+00", "1e-04", "1e-08"]
    assert "log scale" in lines[-1]


@pytest.mark.parametrize(
    "values", [[1.0, 1.0], [0.0, 0.0], [1.0, math.nan, math.inf], [-3e38, 3e38], [3e38, 3e38]]
)
def test_an_awkward_curve_is_still_drawn(values):
    assert len(chart(loss=values)) == HEIGHT + 3


def test_a_curve_with_no_finite_point_is_left_out():
    assert chart(loss=[math.nan, math.nan]) == []


def test_the_progress_bar_shows_the_step_and_the_latest_loss(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setenv("TERM", "xterm")
    _, (part,) = COURSE.find("5-2")
    with progress_bar("en")(Program(Path("a.py"), part), SimpleNamespace(steps=350, loss=0.125)):
        pass
    assert "step 350/701  loss 0.125" in terminal.getvalue()


@pytest.mark.parametrize(("is_terminal", "tick"), [(True, "+ "), (False, "✓ ")])
def test_only_the_old_windows_console_is_drawn_in_ascii(is_terminal, tick):
    console = Console(file=io.StringIO(), legacy_windows=True, force_terminal=is_terminal)
    assert Sheet("en", console).mark(True).plain == tick
