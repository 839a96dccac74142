"""Finding labs, and mistakes in a lab.toml."""

import pytest

from labrun.course.catalog import Course
from labrun.course.language import choose_language
from labrun.course.model import CourseError
from tests.course.small_course import LAB_FILE, write_course


@pytest.mark.parametrize("typed", ["3-4", "3_4", "3－4", "３－４", "3—4", " lab3_4", "实验3-4"])
def test_a_number_is_understood_however_it_is_typed(typed):
    lab, parts = Course().find(typed)
    assert (lab.number, [part.number for part in parts]) == ("3-4", ["3-4.1", "3-4.2"])


def test_a_part_is_found_alone():
    assert [part.number for part in Course().find("3_4.2")[1]] == ["3-4.2"]


@pytest.mark.parametrize(
    ("typed", "advice"),
    [("3-5", "3-4"), ("34", "3-4"), ("3.4", "3-4"), ("6-2", "6-1"), ("3-4.3", "3-4.1 or 3-4.2")],
)
def test_an_unknown_number_suggests_the_nearest(typed, advice):
    with pytest.raises(CourseError, match=f"Did you mean {advice}\\?"):
        Course().find(typed)


def test_labs_are_in_numerical_order(tmp_path):
    for number in ("2-10", "10-1", "2-9"):
        folder = write_course(tmp_path, number=number)
    assert Course(folder).numbers == ["2-9", "2-10", "10-1"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('topic = "Tensors"', "", "topic: missing"),
        ("title.zh", "title.cn", "title: expected text"),
        ("product.py", "other.py", r"part\[1\].program: there is no file"),
        ('"value"', '"values"', r"part\[1\].check\[1\].kind: expected one of value, "),
        ("equals", "equal", r"part\[1\].check\[1\].equal: unknown field; the nearest is equals"),
        ("[43, 50]", "[43]", r"check\[1\].equals: expected a number, or evenly nested"),
        ('["MatMul"]', '"MatMul"', r"check\[1\].ops: expected a list of strings, found 'MatMul'"),
        ("[[part]]", "[part]", r"part: expected one or more \[\[part\]\] tables"),
        ("[[part]]", 'data = ["x.csv"]\n[[part]]', "data: there is no .*x.csv"),
        ('kind = "value"', "kind = value", r".*\(at line \d+"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_field(tmp_path, old, new, message):
    assert old in LAB_FILE
    with pytest.raises(CourseError, match=f"lab.toml: .*{message}"):
        Course(write_course(tmp_path, LAB_FILE.replace(old, new))).labs()


@pytest.mark.parametrize(
    ("line", "cause"), [('topic\xa0= "T"', "no-break space"), ("topic = “T”", 'English "')]
)
def test_a_character_that_only_looks_right_is_named(tmp_path, line, cause):
    with pytest.raises(CourseError, match=f"{line}\n.*{cause}"):
        Course(write_course(tmp_path, LAB_FILE.replace('topic = "Tensors"', line))).labs()


def test_a_lab_file_may_have_a_bom_and_crlf_but_not_be_gbk(tmp_path):
    folder = write_course(tmp_path)
    expected, path = Course(folder).labs(), folder / "1-1" / "lab.toml"
    path.write_bytes(LAB_FILE.replace("\n", "\r\n").encode("utf-8-sig"))
    assert Course(folder).labs() == expected
    path.write_bytes(LAB_FILE.encode("gbk"))
    with pytest.raises(CourseError, match=r"lab\.toml: not UTF-8"):
        Course(folder).labs()


def test_a_folder_without_labs_is_not_a_course(tmp_path):
    with pytest.raises(CourseError, match="There is no lab in"):
        Course(tmp_path)


@pytest.mark.parametrize(
    ("asked", "setting", "language"),
    [
        (None, "zh_CN.UTF-8", "zh"),
        (None, "Chinese (Simplified)_China.936", "zh"),
        (None, "fr_FR", "en"),
        ("en", "zh_TW", "en"),
    ],
)
def test_the_language_is_the_one_asked_for_or_the_locales(monkeypatch, asked, setting, language):
    monkeypatch.setenv("LC_ALL", setting)
    assert choose_language(asked) == language
