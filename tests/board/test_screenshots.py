"""A real TensorBoard in a real browser, on the logs of real labs."""

import io
import subprocess

import numpy as np
import pytest
from PIL import Image

from labrun.board.browser import Browser
from labrun.board.screenshots import SCALE, Camera, Miss, Screenshot, has_ink, photograph
from labrun.board.server import ANY_PORT, Board
from labrun.runner.logs import find_runs
from tests.board.support import BROWSER, eventually, needs_browser, serving, write_scalars
from tests.commands.process import COMMAND

pytestmark = needs_browser

ONE_OP = """
import tensorflow as tf
total = tf.add(tf.constant([1, 3, 5, 7]), tf.constant([2, 4, 4, 8]))
print(tf.Session().run(total))
tf.summary.FileWriter("mine", tf.get_default_graph()).close()
"""


@pytest.fixture(scope="module")
def browser():
    with Browser(BROWSER) as browser:
        yield browser


@pytest.fixture
def board():
    with Board(ANY_PORT) as board:
        yield board


def run(lab, folder):
    subprocess.run([*COMMAND, "run", lab], cwd=folder, check=True, capture_output=True)
    [logs] = find_runs(folder / "logs")
    return logs


def content(shot):
    """The pixels right of the sidebar and below the row of tabs."""
    assert isinstance(shot, Screenshot), shot
    image = Image.open(io.BytesIO(shot.png)).convert("RGB")
    return np.asarray(image, dtype=int)[70 * SCALE :, 300 * SCALE :]


def colour(shot):
    """How many pixels are not a shade of grey. Data is drawn in colour, and axes are not."""
    return int((np.ptp(content(shot), axis=2) > 60).sum())


def grey_share(shot):
    pixels = content(shot)
    return ((np.ptp(pixels, axis=2) < 10) & (pixels[..., 0] < 215)).mean()


def texts(browser, selector):
    return browser.evaluate(f"pose.all({selector!r}).map((e) => e.textContent.trim())")


def node_names(browser):
    return set(texts(browser, "svg .nodelabel title, svg .annotation text title"))


def test_each_part_of_lab_3_4_has_its_graph(browser, board, tmp_path):
    shots = photograph(browser, board.url, board.load(run("3-4", tmp_path)))
    assert [shot.runs[0].split("/")[0] for shot in shots] == ["3-4.1", "3-4.2"]
    for shot in shots:
        assert 0.003 < grey_share(shot) < 0.05
        rows = np.flatnonzero((content(shot)[60 * SCALE :] < 200).any(axis=(1, 2)))
        assert np.ptp(rows) > 0.5 * len(content(shot)), "the graph should fill the picture"


def test_one_op_is_drawn_legibly_and_not_as_a_grey_wedge(browser, board, tmp_path):
    (tmp_path / "add.py").write_text(ONE_OP, encoding="utf-8")
    with serving("run", "add.py", "--board", cwd=tmp_path) as (_, url, _):
        [name] = board.load(find_runs(tmp_path / "logs")[0])["graphs"]
        shot = Camera(browser, url, 1).graph((name,))
        assert {"Add", "Const", "Const_1"} <= node_names(browser)
        assert 0.003 < grey_share(shot) < 0.05


def test_the_measure_of_a_wedge_does_catch_one(browser, board, tmp_path):
    (tmp_path / "add.py").write_text(ONE_OP, encoding="utf-8")
    run("add.py", tmp_path)
    [shot] = photograph(browser, board.url, board.load(tmp_path / "mine"))
    assert isinstance(shot, Miss) or grey_share(shot) > 0.05


def test_the_four_tabs_of_lab_4_1(browser, board, tmp_path):
    shots = photograph(browser, board.url, board.load(run("4-1", tmp_path)))
    assert [shot.tab for shot in shots] == ["graphs", "scalars", "distributions", "histograms"]
    assert "train" in node_names(browser)
    assert grey_share(shots[0]) > 0.003
    for shot in shots[1:]:
        assert colour(shot) > 5000, shot.tab


def test_the_seven_dashboards_of_lab_4_2(browser, board, tmp_path):
    shots = photograph(browser, board.url, board.load(run("4-2", tmp_path)))
    assert [shot for shot in shots if isinstance(shot, Miss)] == []
    by_tab = {"time" if shot.trace else shot.tab: shot for shot in shots}
    assert {"hidden", "output", "train"} <= node_names(browser)
    for tab in ("time", "scalars", "distributions", "histograms", "projector"):
        assert colour(by_tab[tab]) > 5000, tab
    assert (content(by_tab["images"]).max(axis=2) < 40).mean() > 0.05  # digits are on black
    assert set(browser.evaluate("pose.all('audio').map((audio) => audio.duration)")) == {0.5}
    assert browser.evaluate("pose.all('vz-projector')[0].dataSet.points.length") == 400


def test_a_tab_with_nothing_drawn_gives_no_picture(browser, board, tmp_path, monkeypatch):
    write_scalars(tmp_path, [3, 2, 1])
    tabs = board.load(tmp_path)
    take = browser.screenshot

    def take_blank():
        browser.evaluate("pose.all('vz-line-chart2').forEach((chart) => chart.style.opacity = 0)")
        return take()

    [drawn] = photograph(browser, board.url, tabs)
    assert colour(drawn) > 5000
    monkeypatch.setattr(browser, "screenshot", take_blank)
    assert photograph(browser, board.url, tabs) == [Miss("scalars", "TensorBoard left it blank")]


UNDRAWABLE = """
import tensorflow as tf
tf.summary.FileWriter("a", tf.Graph()).close()
tf.tanh(tf.placeholder(tf.float32))
for name in "bc":
    tf.summary.FileWriter(name, tf.get_default_graph()).close()
tf.reset_default_graph()
tf.constant(1)
tf.summary.FileWriter("d", tf.get_default_graph()).close()
"""


def test_equal_graphs_share_a_picture_and_undrawable_ones_are_named(browser, board, tmp_path):
    (tmp_path / "graphs.py").write_text(UNDRAWABLE, encoding="utf-8")
    run("graphs.py", tmp_path)
    tabs = board.load(tmp_path, [tmp_path / name for name in "abcd"])
    shots = [(type(shot), shot.runs) for shot in photograph(browser, board.url, tabs)]
    assert shots == [(Miss, ("a",)), (Screenshot, ("b", "c")), (Miss, ("d",))]


def test_a_box_outside_the_picture_has_no_ink():
    image = Image.new("RGB", (100, 100), "white")
    image.paste("black", (0, 0, 10, 10))
    assert has_ink(image, (0, 0, 20, 20))
    assert not has_ink(image, (20, 20, 40, 40))
    assert not has_ink(image, (0, 60, 20, 80))


def test_cards_that_do_not_fit_are_counted(browser, board, tmp_path):
    write_scalars(tmp_path, [1, 2], tags=[f"layer{n}/mean" for n in range(30)])
    [shot] = photograph(browser, board.url, board.load(tmp_path))
    assert shot.left_out == 18


@pytest.mark.parametrize("values", [[1], [float("nan")] * 3, [1, float("inf"), 2]], ids=str)
def test_odd_curves_still_give_a_picture(browser, board, tmp_path, values):
    write_scalars(tmp_path, values)
    [shot] = photograph(browser, board.url, board.load(tmp_path))
    assert isinstance(shot, Screenshot), shot


def test_an_open_page_follows_the_run(browser, board, tmp_path):
    write_scalars(tmp_path / "train", [1, 2])
    board.load(tmp_path)
    Camera(browser, board.url, 1).cards("scalars")
    write_scalars(tmp_path / "train", [1, 2], tags=["accuracy"])
    board.load(tmp_path)
    tags = "pose.all('tf-scalar-card').map((card) => card.tag)"
    eventually(lambda: "accuracy" in browser.evaluate(tags))
