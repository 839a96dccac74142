import json
import os

import pytest

from labrun import __version__
from labrun.course.prose import columns
from tests.commands.process import labrun, start_labrun
from tests.course.small_course import write_course


def test_version(tmp_path):
    assert labrun("--version", cwd=tmp_path).stdout == f"labrun {__version__}\n"


def test_list_is_a_plain_table_and_needs_no_numpy(tmp_path):
    done = labrun("list", cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1")
    assert ["3-4", "Adding", "and", "reshaping", "tensors", "Tensors"] in [
        line.split() for line in done.stdout.splitlines()
    ]
    assert "\x1b" not in done.stdout
    assert "click" in done.stderr
    assert "numpy" not in done.stderr


@pytest.mark.parametrize("args", [["list", "--lang", "zh"], ["--lang", "zh", "list"]])
def test_chinese_columns_line_up(tmp_path, args):
    lines = labrun(*args, cwd=tmp_path).stdout.splitlines()
    assert "张量的加法与变形" in lines[10]
    assert len({columns(line.rpartition("  ")[0]) for line in lines}) == 1


def test_list_as_json(tmp_path):
    labs = json.loads(labrun("list", "--json", cwd=tmp_path, LC_ALL="zh_CN.UTF-8").stdout)
    assert len(labs) == 15
    assert labs[8]["parts"][1] == {"number": "3-4.2", "title": "改变张量的形状"}


def test_a_course_is_chosen_by_option_before_variable(tmp_path):
    course = str(write_course(tmp_path))
    assert "Multiply" in labrun("list", cwd=tmp_path, LABRUN_COURSE=course).stdout
    assert "Multiply" in labrun("list", "--course", course, cwd=tmp_path, LABRUN_COURSE="x").stdout


def test_a_reader_that_leaves_gets_no_complaint(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with start_labrun("list", cwd=tmp_path, stdout=writer) as process:
        os.close(writer)
        assert process.stderr.read() == b""


def test_show_gives_the_task_and_the_program(tmp_path):
    shown = labrun("show", "3_4.2", cwd=tmp_path).stdout
    assert "Give the twelve numbers" in shown
    assert "\nblocks = tf.reshape(flat, [2, 3, 2]" in shown
    assert "tf.add" not in shown


@pytest.mark.parametrize("command", ["show", "run", "new", "check"])
def test_an_unknown_lab_exits_2(tmp_path, command):
    done = labrun(command, "3-5", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Did you mean 3-4?" in done.stderr


def test_the_shell_completes_lab_numbers(tmp_path):
    words = {"COMP_WORDS": "labrun run 3-4", "COMP_CWORD": "2"}
    done = labrun(cwd=tmp_path, _LABRUN_COMPLETE="bash_complete", **words)
    assert done.stdout.split() == ["plain,3-4", "plain,3-4.1", "plain,3-4.2"]


def test_an_error_spells_out_the_control_characters_that_it_quotes(tmp_path):
    course = write_course(tmp_path, '"\\u001b[2J" = 1')
    done = labrun("list", "--course", course, cwd=tmp_path)
    assert done.returncode == 2
    assert "lab.toml: \\x1b[2J: unknown field" in done.stderr
