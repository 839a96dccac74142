import base64
import re
import sys
from html.parser import HTMLParser

import pytest
from PIL import Image

from labrun.board.browser import Browser
from labrun.course.catalog import Course
from tests.board.support import BROWSER, needs_browser
from tests.commands.process import labrun

NO_BROWSER = ("--browser", "no-such-browser")


class Report(HTMLParser):
    """A report as a reader meets it."""

    def __init__(self, path):
        super().__init__()
        self.text, self.tags, self.links = "", [], []
        self.feed(re.sub(r"(?s)<style>.*?</style>", "", path.read_text(encoding="utf-8"), count=1))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data

    @property
    def pictures(self):
        return [
            base64.b64decode(link.partition(",")[2]) for link in self.links if "png" in link[:20]
        ]


@pytest.fixture
def report(tmp_path):
    def run(*arguments, program=None, status=0):
        if program is not None:
            (tmp_path / "mine.py").write_text(program, encoding="utf-8")
        done = labrun("report", *arguments, cwd=tmp_path, PYTHONUTF8="1")
        assert done.returncode == status, done.stderr
        return done

    return run


@needs_browser
def test_lab_4_1(report, tmp_path):
    done = report("4-1", "--name", "姓名", "--id", "0042", "-o", "交 作业/r.html")
    assert done.stderr == ""
    page = Report(tmp_path / "交 作业/r.html")
    lab, [part] = Course().find("4-1")
    for text in (lab.title.en, "姓名", "0042", part.program.read_text(encoding="utf-8")):
        assert text in page.text
    assert page.text.count("Passed") == len(part.checks)
    assert all(link.startswith("data:") for link in page.links)
    assert "script" not in page.tags
    tabs = ("graphs", "scalars", "distributions", "histograms")
    for tab, embedded in zip(tabs, page.pictures, strict=True):
        assert (tmp_path / f"交 作业/r-{tab}.png").read_bytes().startswith(embedded[:-12])
        assert f"r-{tab}.png" in done.stdout


@needs_browser
def test_each_parts_graph_stands_with_its_part(report, tmp_path):
    report("3-4")
    page = Report(tmp_path / "report-3-4.html")
    order = re.findall(r"Part \d|Figure \d", page.text)
    assert order == ["Part 1", "Figure 1", "Part 2", "Figure 2"]
    assert len(set(page.pictures)) == 2


@needs_browser
def test_a_pdf_is_a4_and_holds_the_screenshot(report, tmp_path):
    report("3-4.1", "--lang", "zh", "-o", "r.pdf")
    pdf = (tmp_path / "r.pdf").read_bytes()
    width, height = re.search(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf).groups()
    assert (float(width), float(height)) == pytest.approx((595, 842), abs=1.5)
    with Image.open(tmp_path / "r-graphs.png") as image:
        assert b"/Width %d\n/Height %d" % image.size in pdf
    assert not list(tmp_path.glob("*.html"))


@pytest.mark.parametrize(
    ("browser", "reason"), [("no-such-browser", "--browser"), (sys.executable, "did not start")]
)
def test_without_a_browser_the_curves_are_labruns_own(report, tmp_path, browser, reason):
    done = report("4-1", "--browser", browser)
    assert "no screenshot of Graphs, Scalars, Distributions, Histograms" in done.stderr
    assert reason in done.stderr
    page = Report(tmp_path / "report-4-1.html")
    assert "polyline" in page.tags
    assert "drawn by labrun from the logs. This is not a TensorBoard screenshot" in page.text
    assert not page.pictures


def test_without_a_browser_a_pdf_becomes_html_beside_the_students_own(report, tmp_path):
    (tmp_path / "r.html").write_text("mine", encoding="utf-8")
    assert "no PDF" in report("3-4.2", "-o", "r.pdf", *NO_BROWSER, status=1).stderr
    assert (tmp_path / "r.html").read_text(encoding="utf-8") == "mine"
    assert "[2, 3, 2]" in Report(tmp_path / "r (2).html").text


def test_chinese(report, tmp_path):
    report("3-4", "--lang", "zh", *NO_BROWSER)
    text = Report(tmp_path / "report-3-4.html").text
    lab, parts = Course().find("3-4")
    for words in ("实验报告", "学号", lab.title.zh, *(part.title.zh for part in parts)):
        assert words in text


@pytest.mark.parametrize(
    ("ending", "shown"), [("1 / 0", "ZeroDivisionError"), ("raise SystemExit(7)", "exit status 7")]
)
def test_a_failure_is_in_the_report(report, tmp_path, ending, shown):
    report("mine.py", *NO_BROWSER, program=f"print('so' + ' far')\n{ending}", status=1)
    text = Report(tmp_path / "report-mine.html").text
    assert all(words in text for words in ("The program failed", "so far", shown))


def test_own_files_are_judged_by_a_labs_checks(report, tmp_path):
    report("--lab", "3-4.1", "mine.py", *NO_BROWSER, program="print([3, 7, 9, 15])", status=1)
    text = Report(tmp_path / "report-3-4.1.html").text
    assert all(words in text for words in ("Task", "Failed", "Expected: ", "mine.py:", "Hint: "))


def test_a_student_is_told_when_the_report_is_not_of_their_own_work(report, tmp_path):
    assert "For your own" not in report("3-4", *NO_BROWSER).stderr
    labrun("new", "3-4", cwd=tmp_path)
    assert "For your own: `labrun report --lab 3-4`" in report("3-4", *NO_BROWSER).stderr


HOSTILE = "</pre><script>alert(1)</script><img src=x>{0}&amp;"


@needs_browser
def test_text_stays_text(report, tmp_path):
    program = f"""
import tensorflow as tf
text = {HOSTILE!r}
print(text)
tf.Session().run(tf.constant("<img src=x>"))
writer = tf.summary.FileWriter("out")
for step in range(2):
    writer.add_summary(tf.Summary(value=[tf.Summary.Value(tag=text, simple_value=step)]), step)
raise ValueError(text)
"""
    report("mine.py", "--name", HOSTILE, *NO_BROWSER, program=program, status=1)
    with Browser(BROWSER) as browser:
        browser.show((tmp_path / "report-mine.html").read_text(encoding="utf-8"))
        assert browser.evaluate("document.querySelectorAll('script, img').length") == 0
        # The name, the program, its output, its error and the curve's caption.
        assert browser.evaluate("document.body.innerText").count(HOSTILE) == 5
        assert browser.evaluate("performance.getEntriesByType('resource').length") == 0


def test_huge_things_are_abbreviated(report, tmp_path):
    program = """
import tensorflow as tf
sess = tf.Session()
for n in range(200):
    sess.run(tf.ones([100, 100]))
for n in range(100_000):
    print("line", n)
print("x" * 10_000)
"""
    report("mine.py", *NO_BROWSER, program=program)
    path = tmp_path / "report-mine.html"
    text = Report(path).text
    assert all(words in text for words in ("line 0\n", "line 99999\n", "left out", "more tensors"))
    assert path.stat().st_size < 40_000


def test_figures_arguments_and_a_change_of_directory(report, tmp_path):
    pytest.importorskip("matplotlib")
    program = """
import os, sys
import matplotlib.pyplot as plt
os.chdir(os.pardir)
print("rate is", sys.argv[2])
plt.plot([1, 2])
plt.show()
"""
    report("mine.py", *NO_BROWSER, "--", "--rate", "0.5", program=program)
    page = Report(tmp_path / "report-mine.html")
    assert "rate is 0.5" in page.text
    assert len(page.pictures) == 1
    assert (tmp_path / "report-mine-figure.png").is_file()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mine.py", "-o", "mine.py"], "must end in .html or .pdf"),
        (["mine.py", "mine.py"], "--lab"),
        ([], "Name one lab or one file"),
        (["missing.py"], "There is no file"),
    ],
)
def test_bad_arguments_are_refused_before_anything_runs(report, tmp_path, arguments, message):
    assert message in report(*arguments, program="open('ran', 'w')", status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]


def test_an_unwritable_place_is_found_before_the_run(report, tmp_path):
    done = report("mine.py", "-o", "mine.py/r.html", program="open('ran', 'w')", status=1)
    assert "Cannot write in" in done.stderr
    assert not (tmp_path / "ran").exists()
