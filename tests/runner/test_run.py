"""A file runs as Python would run it, and leaves the process as it found it."""

import io
import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from labrun.runner.output import KEPT_BYTES
from tests.runner.programs import command, run, run_file, save, succeed


def notebook(*cells):
    content = [{"cell_type": "markdown", "source": ["# Title"]}]
    content += [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]
    Path("lab.ipynb").write_text(json.dumps({"cells": content}), encoding="utf-8")
    return "lab.ipynb"


def test_main_argv_and_neighbouring_modules():
    before = list(sys.path), list(sys.argv), list(sys.meta_path), sys.modules["__main__"]
    for folder in ("实验 一", "second"):
        save(f"NAME = {folder!r}", f"{folder}/helper.py")
        text = "import sys, helper\nprint(__name__, sys.argv[1:], helper.NAME, tf.constant(0).name)"
        record = succeed(text, f"{folder}/lab.py", args=["--rate", "1"])
        assert record.stdout == f"__main__ ['--rate', '1'] {folder} Const:0\n"
    assert before == (sys.path, sys.argv, sys.meta_path, sys.modules["__main__"])
    assert "tensorflow" not in sys.modules
    assert not Path("logs").exists()


def test_nothing_passes_from_one_program_to_the_next():
    text = """
        assert tf.get_default_session() is None
        tf.get_variable("weights", [])
        tf.InteractiveSession(graph=tf.Graph())
        tf.flags.DEFINE_integer("steps", {}, "")
        print(tf.flags.FLAGS.steps)
    """
    assert succeed(text.format(1), args=["--steps=5"]).stdout == "5\n"
    assert succeed(text.format(2)).stdout == "2\n"


def test_every_way_in_gives_the_same_modules():
    succeed("""
        import labrun.tf, labrun.tf.summary
        import tensorflow.compat.v1 as v1
        import tensorflow.compat.v1.summary as summary
        from tensorflow.compat.v1.train import Saver
        from tensorflow.summary import FileWriter
        assert tf is v1 is labrun.tf and tf.__spec__.name == "labrun.tf"
        assert summary is labrun.tf.summary and FileWriter is summary.FileWriter
        assert Saver is tf.train.Saver
    """)


@pytest.mark.parametrize(
    ("ending", "status"), [("sys.exit()", 0), ("sys.exit(3)", 3), ("sys.exit('no data')", 1)]
)
def test_stdout_and_status_are_the_programs_own(ending, status):
    done = command("run", save(f"import sys\nprint('[bold]结果')\n{ending}"))
    assert (done.returncode, done.stdout) == (status, "[bold]结果\n")
    assert ("no data" in done.stderr) == (status == 1)


def test_old_printing_and_names_last_only_for_the_run():
    record = succeed("""
        import collections, time, numpy as np
        print([np.int32(3), np.float32(0.1)], np.zeros(1, np.int), np.float(1), np.product([2, 3]))
        print(isinstance([], collections.Iterable), time.clock() > 0)
    """)
    assert record.stdout == "[3, 0.1] [0] 1.0 6\nTrue True\n"
    assert repr(np.int32(3)) == "np.int32(3)"
    assert "float_" not in vars(np)


@pytest.mark.parametrize(
    "content",
    [
        "print('你好')\r\n".encode("utf-8-sig"),
        "# coding: gbk\r\nprint('你好')\r\n".encode("gbk"),
        "print('你好')".encode(),
    ],
)
def test_files_as_students_save_them(content):
    Path("我的 实验.py").write_bytes(content)
    record = run_file("我的 实验.py")
    assert record.stdout == "你好\n"
    assert "print('你好')" in record.source


@pytest.mark.parametrize("name", ["tensorboard.py", "tensorflow.py", "wave.py"])
def test_a_script_named_after_a_library(name):
    save("tf.summary.FileWriter('log', tf.constant(1).graph)\nprint('once')", name)
    done = command("run", name)
    assert (done.returncode, done.stdout) == (0, "once\n"), done.stderr


def test_a_script_that_wraps_stdout_again():
    text = """
        import io, sys
        sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf8")
        print("好")
    """
    assert succeed(text).stdout == "好\n"
    assert command("run", "lab.py").stdout == "好\n"


def test_a_console_that_cannot_encode_a_character():
    done = command("run", save("print('a好b')"), env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stdout) == (0, "a?b\n")


def test_long_output_keeps_both_ends():
    record = succeed("for n in range(30000): print(str(n).ljust(99))")
    assert record.stdout.startswith("0 ")
    assert record.stdout.split()[-1] == "29999"
    left_out = 30000 * (99 + len(os.linesep)) - 1_000_000
    assert f"{left_out:,} bytes left out" in record.stdout
    assert len(record.stdout) < 2 * KEPT_BYTES + 100


def test_threads_are_awaited_but_an_idle_pool_is_not():
    record = succeed("""
        import threading
        from concurrent.futures import ThreadPoolExecutor
        pool = ThreadPoolExecutor()
        pool.submit(print, "pool").result()
        threading.Timer(0.1, print, ["late"]).start()
    """)
    assert record.stdout == "pool\nlate\n"


def test_notebook_cells_run_in_order():
    cells = "%matplotlib inline\nx = (7\n% 4)", "", "from __future__ import division\nprint(x)"
    record = run_file(notebook(*cells))
    assert (record.status, record.stdout) == (0, "3\n")
    assert "Title" not in record.source


@pytest.mark.parametrize("magic", ["%%time", "%load_ext", "!pip"])
def test_another_magic_is_refused_by_name_before_anything_runs(magic):
    record = run_file(notebook("print(1)", f"{magic} x"))
    assert (record.status, record.stdout) == (1, "")
    assert magic in record.failure.message
    assert record.failure.frames[-1].path.endswith("[cell 2]")


def test_a_notebook_error_names_cell_and_line():
    (frame,) = run_file(notebook("x = 0", "y = 1\ny / x")).failure.frames
    assert (frame.path.endswith("[cell 2]"), frame.line, frame.source) == (True, 2, "y / x")


def test_a_web_page_saved_as_a_notebook():
    Path("lab.ipynb").write_text("<html>", encoding="utf-8")
    assert "not a notebook" in run_file("lab.ipynb").failure.message


def test_shown_figures_are_kept_and_an_animation_is_one():
    text = """
        import matplotlib
        matplotlib.use("TkAgg")
        import matplotlib.pyplot as plt
        plt.plot([1, 2]); plt.show()
        plt.ion(); plt.figure(figsize=(2, 2))
        for step in range(5):
            plt.plot([0, step]); plt.pause(60)
        plt.figure()  # never shown
    """
    first, second = succeed(text, keep_figures=True).figures
    assert Image.open(io.BytesIO(first)).width > 2 * Image.open(io.BytesIO(second)).width


def test_a_notebook_shows_figures_without_being_told():
    path = notebook("import matplotlib.pyplot as plt", "plt.plot([1])", "plt.plot([2])")
    assert len(run_file(path, keep_figures=True).figures) == 2


def test_a_missing_file_is_a_failure():
    assert "Cannot read" in run_file("absent.py").failure.message
    assert run("").status == 0


def test_numpy_calls_that_have_since_been_removed_still_work():
    text = """
        import numpy as np
        pixels = np.fromstring(np.uint8([1, 2]).tostring(), np.uint8)
        print(np.reshape(pixels, newshape=(1, 2)), np.fromstring("3 4", sep=" "))
    """
    assert succeed(text).stdout == "[[1 2]] [3. 4.]\n"
