from xml.etree import ElementTree

import pytest

from labrun.events import Curve
from labrun.render.report.curves import BOTTOM, LEFT, RIGHT, TOP, WIDTH, draw_curve, ticks

NAN = float("nan")


def points(values):
    svg = ElementTree.fromstring(draw_curve(Curve(list(range(len(values))), values), "<step>"))
    return [tuple(map(float, p.split(","))) for p in svg.find("polyline").get("points").split()]


def test_ticks_are_round_and_enclose_the_numbers():
    assert ticks([3, 97]) == [0, 20, 40, 60, 80, 100]
    assert ticks([0, 2], smallest_gap=1) == [0, 1, 2]


def test_a_falling_line_runs_from_corner_to_corner():
    assert points([1, 0]) == [(LEFT, TOP), (RIGHT, BOTTOM)]


@pytest.mark.parametrize(
    ("values", "count"), [([0, 0], 2), ([NAN, NAN], 0), ([1, float("inf"), -3e38], 2)]
)
def test_odd_values_stay_inside_the_frame(values, count):
    assert sum(LEFT <= x <= RIGHT and TOP <= y <= BOTTOM for x, y in points(values)) == count


def test_a_long_curve_is_thinned_but_keeps_its_spike():
    values = [0] * 100_000
    values[54_321] = 1
    drawn = points(values)
    assert len(drawn) <= 2 * WIDTH
    assert min(y for _, y in drawn) == TOP
