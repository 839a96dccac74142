"""Where Windows differs: code pages, open files, names, shells, and processes without fork."""

import os
import threading
from pathlib import Path

import numpy as np
import pytest

from labrun.board import child
from labrun.engine import errors
from labrun.events import read_logs
from labrun.formats import files
from labrun.formats.checkpoint import writer
from labrun.formats.foreign import is_foreign
from labrun.runner.failure import describe
from labrun.tf.train import load_variable
from tests.commands.process import labrun
from tests.runner.programs import run, save, succeed

on_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows holds on to an open file")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def windows_names(monkeypatch):
    monkeypatch.setattr(files, "_ON_WINDOWS", True)


def test_a_spawned_worker_has_tensorflow_and_the_old_names():
    program = save("""
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor
        import numpy as np
        import tensorflow.contrib.slim

        def square(x):
            return np.int(tf.Session().run(tf.square(x)))

        if __name__ == "__main__":
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                print(list(pool.map(square, [2, 3])))
    """)
    done = labrun("run", program, cwd=".")
    assert (done.stdout, done.stderr) == ("[4, 9]\n", "")


def test_a_programs_arguments_arrive_as_typed():
    words = ["*.py", "~", "$PATH", "%PATH%"]
    done = labrun("run", save("import sys\nprint(sys.argv[1:])"), *words, cwd=".")
    assert done.stdout == f"{words}\n"


def test_a_tilde_that_the_shell_left_is_the_home_folder(tmp_path):
    home = str(tmp_path / "home")
    labrun("run", "3-4.1", "--logdir", "~/runs", cwd=".", HOME=home, USERPROFILE=home)
    assert [log.has_graph for log in read_logs(Path(home, "runs"))] == [True]


def test_a_childs_chinese_is_legible(tmp_path, monkeypatch):
    for name in ("PYTHONUTF8", "PYTHONIOENCODING"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(child, "PROGRAMS", tmp_path)
    Path("say.py").write_text("print('said: 找不到文件')", encoding="utf-8")
    process = child.Child("say.py")
    try:
        assert process.expect("said: ") == "找不到文件"
    finally:
        process.close()


@pytest.mark.parametrize("suffix", [".index", ".data-00000-of-00001"])
def test_a_save_waits_for_a_reader_of_the_old_checkpoint(suffix):
    writer.write("model", {"w": np.array(1)})
    with open(f"model{suffix}", "rb") as held:
        threading.Timer(0.3, held.close).start()
        writer.write("model", {"w": np.array(2)})
    assert load_variable("model", "w") == 2
    assert len(os.listdir()) == 2


@on_windows
def test_a_reader_that_stays_is_named_as_the_cause_and_nothing_is_lost():
    writer.write("model", {"w": np.array(1)})
    with open("model.index", "rb"), pytest.raises(errors.PermissionDeniedError) as caught:
        writer.write("model", {"w": np.array(2)})
    assert "file that is open" in caught.value.__notes__[0]
    assert load_variable("model", "w") == 1


@on_windows
def test_deleting_the_logs_under_an_open_writer_says_to_close_it():
    record = run("import shutil\nwriter = tf.summary.FileWriter('log')\nshutil.rmtree('logs')")
    assert "writer.close()" in describe(record.failure)


def test_a_file_read_in_the_systems_code_page_gets_advice():
    Path("words.txt").write_text("猫", encoding="utf-8")
    record = run("file = open('words.txt', encoding='gbk')\nwith file: file.read()")
    assert "encoding='utf-8'" in describe(record.failure)
    assert "open(" not in describe(run("'猫'.encode().decode('gbk')").failure)


def test_a_log_folder_named_by_the_time_goes_to_the_run_folder(windows_names):
    record = succeed("tf.summary.FileWriter('log/at 12:30', tf.get_default_graph())")
    assert [log.name for log in read_logs(record.logs)] == ["log/at 12_30"]
    assert "does not allow ':'" in record.notes[-1]
    assert not Path("log").exists()


def test_a_checkpoint_or_report_named_by_the_time_is_refused(windows_names):
    """NTFS would take what follows the colon for a hidden stream of the file before it."""
    from click.testing import CliRunner

    from labrun.cli import main

    record = run("v = tf.Variable(1)\ntf.train.Saver().save(tf.Session(), 'net-12:30')")
    assert "does not allow ':'" in describe(record.failure)
    refusal = CliRunner().invoke(main, ["report", "3-4", "-o", "at-12:30.html"])
    assert (refusal.exit_code, "does not allow ':'" in refusal.output) == (2, True)
    assert os.listdir() == ["lab.py"]


def test_a_folder_is_writable_only_if_it_takes_a_file(tmp_path, monkeypatch):
    assert not is_foreign(str(tmp_path))
    assert os.listdir() == []

    def denied(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(files, "open", denied, raising=False)
    assert is_foreign(str(tmp_path))
