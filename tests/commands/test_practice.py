"""`new` and `check`, as a student uses them."""

import json
import signal
import sys

from tests.commands.process import labrun, start_labrun
from tests.course.answers import edited_solution
from tests.course.small_course import PROGRAM, write_course


def test_new_writes_starters_and_data_and_overwrites_nothing(tmp_path):
    (tmp_path / "lab3_4_1.py").write_text("mine", encoding="utf-8")
    assert "kept   lab3_4_1.py" in labrun("new", "3-4", "--lang", "en", cwd=tmp_path).stdout
    assert (tmp_path / "lab3_4_1.py").read_text(encoding="utf-8") == "mine"
    assert "# 1. Make a vector" in (tmp_path / "lab3_4_2.py").read_text(encoding="utf-8")

    labrun("new", "5-1", "--lang", "zh", cwd=tmp_path)
    assert "# 实验 5-1" in (tmp_path / "lab5_1.py").read_text(encoding="utf-8")
    assert len(list(tmp_path.glob("mnist/*.gz"))) == 4


def test_an_untouched_starter_is_told_what_is_left(tmp_path):
    labrun("new", "3-4.2", cwd=tmp_path)
    done = labrun("check", "3-4.2", cwd=tmp_path)
    assert done.returncode == 1
    assert "step 2  lab3_4_2.py:14" in done.stdout
    assert "ellipsis" not in done.stdout.lower()


def test_a_failure_gives_expected_found_place_and_then_the_hint(tmp_path):
    source = edited_solution("3-4.2", ("[2, 3, 2]", "[3, 2, 2]"))
    (tmp_path / "我的 答案.py").write_text(source, encoding="utf-8-sig", newline="\r\n")
    done = labrun("check", "3-4.2", "我的 答案.py", cwd=tmp_path)
    texts = ["expected  shape [2, 3, 2]", "found     shape [3, 2, 2]", "我的 答案.py:6", "hint  "]
    places = [done.stdout.index(text) for text in texts]
    assert (done.returncode, places) == (1, sorted(places))

    data = json.loads(labrun("check", "3-4.2", "我的 答案.py", "--json", cwd=tmp_path).stdout)
    (check,) = data["parts"][0]["checks"]
    assert (check["passed"], check["path"], check["line"]) == (False, "我的 答案.py", 6)


def test_check_before_new_says_what_to_do(tmp_path):
    assert "`labrun new 4-1` writes it" in labrun("check", "4-1", cwd=tmp_path).stderr
    done = labrun("check", cwd=tmp_path)
    assert done.returncode == 1
    assert "labrun new 1-1" in done.stdout


def test_progress_covers_the_labs_started_here(tmp_path):
    (tmp_path / "lab1_1.py").write_text(edited_solution("1-1"), encoding="utf-8")
    done = labrun("check", cwd=tmp_path)
    assert done.returncode == 0
    assert "Next: `labrun new 1-2`" in done.stdout

    labrun("new", "3-4.2", cwd=tmp_path)
    done = labrun("check", cwd=tmp_path)
    assert done.returncode == 1
    assert "1 of 2 labs passed" in done.stdout
    data = json.loads(labrun("check", "--json", cwd=tmp_path).stdout)
    assert [(lab["lab"], lab["passed"]) for lab in data] == [("1-1", True), ("3-4", False)]


def test_the_course_in_the_teachers_page_works(tmp_path):
    course = {"LABRUN_COURSE": str(write_course(tmp_path))}
    assert labrun("run", "1-1", cwd=tmp_path, **course).returncode == 0
    assert labrun("new", "1-1", cwd=tmp_path, **course).returncode == 0
    assert labrun("check", "1-1", cwd=tmp_path, **course).returncode == 1
    (tmp_path / "lab1_1.py").write_text(PROGRAM, encoding="utf-8")
    assert labrun("check", "1-1", cwd=tmp_path, **course).returncode == 0


def test_watch_checks_again_on_each_save(tmp_path):
    def read_until(stream, text):
        assert any(text in line for line in stream)

    answer = tmp_path / "lab3_4_2.py"
    answer.write_text("", encoding="utf-8")
    with start_labrun("check", "3-4.2", "--watch", cwd=tmp_path) as process:
        try:
            read_until(process.stdout, b"0 of 1 checks passed")
            endless = "import sys\nprint('stuck', file=sys.stderr)\nwhile True: pass"
            answer.write_text(endless, encoding="utf-8")
            read_until(process.stderr, b"stuck")
            answer.write_text(edited_solution("3-4.2"), encoding="utf-8")
            read_until(process.stdout, b"1 of 1 checks passed")
        finally:
            # On Windows, Ctrl-C cannot be sent to one process.
            process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
        assert process.wait(30) == (1 if sys.platform == "win32" else 130)


def test_a_starter_needs_no_lab_number(tmp_path):
    for name in ("lab3_4_2.py", "mine.py"):
        (tmp_path / name).write_text(edited_solution("3-4.2"), encoding="utf-8")
    assert labrun("check", "lab3_4_2.py", cwd=tmp_path).returncode == 0
    assert "Name the lab that mine.py answers" in labrun("check", "mine.py", cwd=tmp_path).stderr


def test_advice_keeps_a_course_that_was_given_as_an_option(tmp_path):
    write_course(tmp_path)
    assert "--course course`" in labrun("check", "--course", "course", cwd=tmp_path).stdout
    assert "--course" not in labrun("check", cwd=tmp_path, LABRUN_COURSE="course").stdout
    missing = labrun("check", "1-1", "--course", "course", cwd=tmp_path)
    assert "`labrun new 1-1 --course course`" in missing.stderr
    labrun("new", "1-1", "--course", "course", cwd=tmp_path)
    starter = (tmp_path / "lab1_1.py").read_text(encoding="utf-8")
    assert "labrun check 1-1 --course course\n" in starter


def test_running_a_starter_points_at_its_gaps(tmp_path):
    labrun("new", "3-4.2", cwd=tmp_path)
    assert "lab3_4_2.py:11, 14 still has `...`" in labrun("run", "lab3_4_2.py", cwd=tmp_path).stderr


def test_a_part_that_changes_directory_does_not_lose_the_next(tmp_path):
    leave = "import os\nos.chdir(os.pardir)\n"
    (tmp_path / "lab3_4_1.py").write_text(edited_solution("3-4.1") + leave, encoding="utf-8")
    (tmp_path / "lab3_4_2.py").write_text(edited_solution("3-4.2"), encoding="utf-8")
    done = labrun("check", "3-4", cwd=tmp_path)
    assert done.returncode == 0
    assert done.stdout.endswith("`labrun report --lab 3-4`\n")
