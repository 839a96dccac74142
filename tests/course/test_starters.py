import pytest

from labrun.course.catalog import Course
from labrun.course.model import CourseError
from labrun.course.prose import columns, wrap
from labrun.course.starters import find_blanks, make_starter
from tests.course.small_course import write_course


def starter_of(tmp_path, program):
    course = Course(write_course(tmp_path, program=program))
    lab, (part,) = course.find("1-1")
    return make_starter(course, lab, part, "en").split("\n\n", 1)[1]


@pytest.mark.parametrize(
    ("solution", "starter"),
    [
        ("a, b = f()  # step 1\n", "a, b = ...  # TODO step 1\n"),
        ("名 = f(\n    1,\n)  # step 2\nrest()\n", "名 = ...  # TODO step 2\nrest()\n"),
        ("def f():\n    return 1  # step 1\n", "def f():\n    return ...  # TODO step 1\n"),
        ("with f() as g:  # step 1\n    g()\n", "with ... as g:  # TODO step 1\n    g()\n"),
        ("for i in f():  # step 1\n    g()\n", "for i in ...:  # TODO step 1\n    g()\n"),
        ("s = '# step 1'\nf(s)  # step 3\n", "s = '# step 1'\n...  # TODO step 3\n"),
    ],
)
def test_a_marked_statement_keeps_only_its_outline(tmp_path, solution, starter):
    assert starter_of(tmp_path, solution) == starter
    assert len(find_blanks(starter)) == 1


def test_a_solution_without_marks_is_not_handed_out(tmp_path):
    with pytest.raises(CourseError, match="would be the whole solution"):
        starter_of(tmp_path, "a = 1\n")


def test_a_gap_that_was_filled_is_no_longer_one():
    assert find_blanks("a = f(x[..., 0])  # TODO step 1\n") == []


@pytest.mark.parametrize("width", range(20, 40, 3))
def test_chinese_wraps_by_columns_and_never_before_its_punctuation(width):
    text = "1. 已知两个张量，计算它们的和（用 `tf.add`），输出结果，并在 TensorBoard 中显示计算图。"
    lines = wrap(text, width)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(columns(line) <= width for line in lines)
    assert all(line.startswith("   ") and line[3] not in "，。）" for line in lines[1:])


def test_long_code_is_broken_to_fit():
    text = f"Build `{'long.' * 12}name(x)`, and run it for `range(201)`."
    assert max(map(len, wrap(text, 30))) == 30
