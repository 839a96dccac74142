import json
import signal
import sys
import time

import pytest

from labrun.course.prose import columns
from tests.commands.process import labrun, start_labrun
from tests.course.small_course import LAB_FILE, PROGRAM, write_course


def test_a_lab_shows_its_task_tensors_graph_checks_and_logs(tmp_path):
    done = labrun("run", "3-4", cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1")
    assert done.returncode == 0
    (run,) = (tmp_path / "logs" / "3-4").iterdir()
    for text in (
        "Add the tensors [1, 3, 5, 7]",
        "│ [ 3  7  9 15]",
        "sum:0  int32  [4]    [ 3  7  9 15]",
        "[2, 3, 2]  [[[ 1.  2.]",
        "├─ a  Const  int32 [4] = [1, 3, 5, 7]",
        "✓ 3 of 3 checks passed",
        str(run.relative_to(tmp_path)),
    ):
        assert text in done.stdout
    assert "pygments" not in done.stderr


@pytest.mark.parametrize("language", ["en", "zh"])
def test_piped_output_is_plain_and_fits_80_columns(tmp_path, language):
    shown = labrun("run", "4-1", "--lang", language, cwd=tmp_path).stdout
    assert "╰─" in shown.split("loss  ")[-1]  # the curve
    assert "\x1b" not in shown
    assert all(columns(line) <= 80 and line == line.rstrip() for line in shown.splitlines())


@pytest.mark.parametrize("encoding", ["ascii", "cp437", "gbk"])
def test_a_console_that_lacks_characters_does_not_crash(tmp_path, encoding):
    done = labrun("run", "4-1", "--lang", "zh", cwd=tmp_path, PYTHONIOENCODING=encoding)
    assert (done.returncode, done.stderr) == (0, "")
    assert "+ 7 / 7" in done.stdout


def test_a_part_as_json(tmp_path):
    data = json.loads(labrun("run", "3-4.2", "--json", cwd=tmp_path).stdout)
    (part,) = data["parts"]
    assert (data["lab"], data["passed"], part["number"]) == ("3-4", True, "3-4.2")
    assert part["tensors"][1] == {
        "name": "blocks:0",
        "dtype": "float32",
        "shape": [2, 3, 2],
        "value": [[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, 12]]],
    }


def test_all_runs_every_lab_and_exits_1_if_one_fails(tmp_path):
    write_course(tmp_path, program=PROGRAM.replace("tf.matmul", "tf.multiply"))
    course = write_course(tmp_path, number="1-2")
    done = labrun("run", "all", "--course", course, cwd=tmp_path)
    assert done.returncode == 1
    assert "1 of 2 labs passed" in done.stdout


def test_markup_and_control_characters_stay_text(tmp_path):
    lab_file = LAB_FILE.replace("Multiply two", "[red]Multiply[/oops] \\u001b[2J two")
    program = PROGRAM + "print('[bold]x[/nothing] :smile: \\x1b]0;title\\x07')\n"
    course = write_course(tmp_path, lab_file, program)
    shown = labrun("run", "1-1", "--course", course, cwd=tmp_path, FORCE_COLOR="1").stdout
    assert "[red]Multiply[/oops] \\x1b[2J two" in shown
    assert "[bold]x[/nothing] :smile: \\x1b]0;title\\x07" in shown


def test_huge_tensors_and_output_are_abbreviated(tmp_path):
    more = "tf.Session().run([tf.ones([900, 900]), tf.ones([2] * 16)])\nprint('x\\n' * 5000)\n"
    course = write_course(tmp_path, program=PROGRAM + more)
    shown = labrun("run", "1-1", "--course", course, cwd=tmp_path).stdout
    assert "[900, 900]" in shown
    assert "more lines" in shown
    assert len(shown.splitlines()) < 170


def test_a_file_keeps_its_arguments_output_and_status(tmp_path):
    (tmp_path / "a.py").write_text("import sys\nprint(sys.argv[1:])\nsys.exit(7)", encoding="utf-8")
    done = labrun("run", "a.py", "x", "--", "--json", cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1")
    assert (done.stdout, done.returncode) == ("['x', '--json']\n", 7)
    assert "labrun.runner" in done.stderr
    assert " rich" not in done.stderr
    assert "labrun.course" not in done.stderr


def test_a_file_as_json_has_no_nan(tmp_path):
    source = "import tensorflow as tf\nprint(tf.Session().run(tf.log([-1.0, 1.0])))"
    (tmp_path / "a.py").write_text(source, encoding="utf-8")
    (part,) = json.loads(labrun("run", "a.py", "--json", cwd=tmp_path).stdout)["parts"]
    assert part["tensors"][0]["value"] == ["nan", 0]
    assert part["output"] == "[nan  0.]\n"


def test_only_traceback_shows_labruns_frames(tmp_path):
    source = "import tensorflow as tf\ntf.reshape([1, 2, 3], [2])"
    (tmp_path / "a.py").write_text(source, encoding="utf-8")
    short, full = (labrun("run", "a.py", *more, cwd=tmp_path) for more in ([], ["--traceback"]))
    assert (short.returncode, full.returncode) == (1, 1)
    assert short.stderr.count('File "') == 1 < full.stderr.count('File "')


def test_a_missing_file_exits_2(tmp_path):
    done = labrun("run", "nothing.py", cwd=tmp_path)
    assert done.returncode == 2
    assert "There is no file 'nothing.py'" in done.stderr


def test_an_unusable_log_folder_is_one_message(tmp_path):
    (tmp_path / "file").touch()
    done = labrun("run", "3-4", "--logdir", "file/logs", cwd=tmp_path)
    assert done.returncode == 1
    assert "Cannot write logs" in done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process there")
@pytest.mark.parametrize("target", ["1-1", "course/1-1/product.py"])
def test_ctrl_c_exits_130_and_says_where_the_logs_are(tmp_path, target):
    endless = "tf.summary.FileWriter('out', tf.get_default_graph())\nwhile True: pass\n"
    write_course(tmp_path, program=PROGRAM + endless)
    with start_labrun("run", target, "--course", "course", cwd=tmp_path) as process:
        try:
            while process.poll() is None and not list(tmp_path.glob("logs/**/*tfevents*")):
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        finally:
            process.kill()
        assert b"The logs so far are in logs/" in process.stderr.read()


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["mine"], "Did you mean mine.py?"),
        (["'mine.py'"], "Did you mean mine.py?"),
        (["mnie.py"], "Did you mean mine.py?"),
        (["notepad.py"], "Did you mean notepad.py.txt?"),
        (["9-9"], "no lab '9-9'. `labrun list`"),
        (["other"], "no lab 'other'. `labrun list`"),
        (["mine.py", "--steps", "3"], "FILE -- --steps"),
        (["3-4", "4-1"], "Name one lab"),
    ],
)
def test_a_slip_on_the_command_line_gets_advice_that_fits(tmp_path, arguments, advice):
    (tmp_path / "mine.py").touch()
    (tmp_path / "notepad.py.txt").touch()
    done = labrun("run", *arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert advice in done.stderr


def test_remarks_are_signed_and_name_a_command_that_can_be_typed(tmp_path):
    (tmp_path / "我的 作业.py").write_text(
        "import tensorflow as tf\ntf.summary.FileWriter('log')\none = tf.constant(1)\n"
        "sess = tf.Session()\nfor _ in range(20): sess.run(-one)",
        encoding="utf-8",
    )
    done = labrun("run", "我的 作业.py", "--logdir", "out", cwd=tmp_path, LC_ALL="C.UTF-8")
    growth, logs = done.stderr.splitlines()
    assert growth.startswith("labrun: 我的 作业.py:5 adds ops")
    assert logs.endswith('`labrun board "我的 作业.py" --logdir out`.')
