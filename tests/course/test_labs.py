"""The built-in course: every solution passes, and every starter fails."""

import gzip
import re
from pathlib import Path

import pytest

from labrun.commands.new import new
from labrun.course.execution import execute
from labrun.course.starters import find_blanks, make_starter
from labrun.course.targets import lab_target, student_target
from labrun.runner.logs import RunFolder
from tests.course.answers import COURSE, faults

PARTS = {part.number: (lab, part) for lab in COURSE.labs() for part in lab.parts}
CHINESE = re.compile(r"[\u4e00-\u9fff]")


def test_the_course_has_its_fifteen_labs():
    assert " ".join(COURSE.numbers) == "1-1 1-2 2-1 2-2 2-3 3-1 3-2 3-3 3-4 4-1 4-2 5-1 5-2 5-3 6-1"


@pytest.mark.parametrize("number", COURSE.numbers)
def test_the_solution_passes_offline(number, monkeypatch):
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("a lab made a connection"))
    monkeypatch.setattr("socket.getaddrinfo", lambda *_: pytest.fail("a lab looked up a host"))
    execution = execute(lab_target(COURSE, number), RunFolder(Path("logs"), number))
    for result in execution.results:
        assert result.record.failure is None
        assert faults(result) == []
        assert result.record.notes == [] or number == "2-3"  # which shows a mistake
    assert execution.passed
    assert {path.name for path in Path().iterdir()} <= {"logs"}


@pytest.mark.parametrize("number", PARTS)
def test_the_starter_fails(number):
    new(number, course=None, lang="en")
    (result,) = execute(student_target(COURSE, number), RunFolder(Path("logs"), number)).results
    assert faults(result)
    lines = result.record.source.splitlines()
    assert all(1 <= line <= len(lines) for _, _, line in faults(result))


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("number", PARTS)
def test_the_gaps_of_a_starter_are_the_steps_of_its_task(number, language):
    lab, part = PARTS[number]
    starter = make_starter(COURSE, lab, part, language)
    compile(starter, "starter", "exec")
    steps = {int(step) for step in re.findall(r"^(\d+)\. ", part.task(language), re.MULTILINE)}
    assert {blank.step for blank in find_blanks(starter)} == steps
    assert not re.search(r"# step \d", starter)


@pytest.mark.parametrize("number", PARTS)
def test_a_lab_speaks_both_languages(number):
    lab, part = PARTS[number]
    for text in (lab.title, part.title, part.task, *(c.hint for c in part.checks)):
        assert CHINESE.search(text.zh)
        assert not CHINESE.search(text.en)
    assert all(check.title.en != check.title.zh for check in part.checks)


@pytest.mark.parametrize("number", PARTS)
def test_only_its_imports_name_labrun(number):
    lines = PARTS[number][1].program.read_text(encoding="utf-8").splitlines()
    assert all(re.match(r"(import|from) labrun\.tf\b", line) for line in lines if "labrun" in line)


@pytest.mark.parametrize(("prefix", "count"), [("train", 5000), ("t10k", 1000)])
def test_the_digit_sample_is_whole(prefix, count):
    def read(name):
        return gzip.decompress((COURSE.folder / "mnist" / f"{prefix}-{name}-ubyte.gz").read_bytes())

    assert len(read("images-idx3")) == 16 + count * 28 * 28
    assert len(read("labels-idx1")) == 8 + count
    assert set(read("labels-idx1")[8:]) == set(range(10))
