import sys
from pathlib import Path

import pytest

from labrun.runner.failure import describe
from tests.runner.programs import command, run, run_file, save

UNFED = """
    x = tf.placeholder(tf.float32, name="x")
    def evaluate():
        return tf.Session().run(x + 1)
    evaluate()
"""


def test_only_the_students_frames_and_the_line_that_built_the_op():
    failure = run(UNFED).failure
    assert failure.kind == "InvalidArgumentError"
    assert [(frame.line, frame.function) for frame in failure.frames] == [
        (5, "<module>"),
        (4, "evaluate"),
    ]
    assert failure.built_at.source == 'x = tf.placeholder(tf.float32, name="x")'
    assert failure.advice
    assert all(advice in describe(failure) for advice in failure.advice)


def test_traceback_shows_labruns_frames_too():
    short, full = command("run", save(UNFED)), command("run", "--traceback", "lab.py")
    assert (short.returncode, short.stdout, full.returncode) == (1, "", 1)
    assert 'File "lab.py", line 4, in evaluate' in short.stderr
    assert "session.py" not in short.stderr
    assert "session.py" in full.stderr


def test_an_error_raised_while_handling_another():
    failure = run("try:\n    {}['key']\nexcept KeyError:\n    1 / 0").failure
    assert (failure.cause.kind, failure.kind) == ("KeyError", "ZeroDivisionError")
    assert describe(failure).index("KeyError") < describe(failure).index("ZeroDivisionError")


def test_runaway_recursion_is_short():
    assert len(run("def again():\n    again()\nagain()").failure.frames) == 2


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("x = 1\n\n# 注释\n".encode("gbk"), "not UTF-8"),
        ("# 注释\n".encode("gbk"), "coding: gbk"),
        ("x = 1".encode("utf-16"), "not UTF-8"),
        (b"print 'hello'", "Python 2"),
        pytest.param(
            b"try:\n  pass\nexcept OSError, e:\n  pass",
            "Python 2",
            marks=pytest.mark.skipif(sys.version_info >= (3, 14), reason="valid from Python 3.14"),
        ),
        (b"for i in xrange(3): pass", "use range"),
        ("x\xa0= 1".encode(), "no-break space"),
        ("if 1:\n\u3000x = 1".encode(), "ordinary space"),
        ("print（1）".encode(), "English ("),
        ("x = [1，2]".encode(), "English ,"),
        ("x = “a”".encode(), 'English "'),
        ("x = 1\u200b".encode(), "zero width space"),
        (rb"logdir = 'C:\Users\me'", "C:/Users/me"),
        (b"%matplotlib inline", "notebook command"),
        (b"length = 1\nprint(lenght)", "Did you mean length?"),
        (b"\x1b[0mx = 1", "(control character) has no place here"),
        (b"tf = __import__('tensorflow'); tf.Sesion", "the nearest name is tf.Session"),
        (b"[].apend(1)", "Did you mean append?"),
        (b"x = 1\0", "null"),
    ],
)
def test_a_file_that_python_refuses(content, words):
    Path("lab.py").write_bytes(content)
    record = run_file("lab.py")
    assert record.status == 1
    assert words in describe(record.failure)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("import tensorflow.keras", "keras"),
        ("from tensorflow import keras", "keras"),
        ("from tensorflow.keras.layers import Dense", "keras"),
        ("from tensorflow.contrib.tensor_forest.python import tensor_forest", "tensor_forest"),
        ("import tensorflow.summary.nothing", "nothing"),
        ("import tensorflow.gfile.nothing", "nothing"),
        ("from tensorflow.summary import scaler", "scalar"),
    ],
)
def test_a_missing_module_is_one_sentence_at_the_students_line(line, name):
    failure = run(line).failure
    assert failure.kind in ("ImportError", "ModuleNotFoundError")
    assert name in failure.message
    assert "labrun.tf" not in failure.message
    assert "No module" not in failure.message
    assert ([frame.source for frame in failure.frames], failure.cause) == ([line], None)


def test_a_missing_library_is_answered_with_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    (advice,) = run("import sklearn").failure.advice
    assert sys.executable in advice
    assert advice.endswith(" scikit-learn")


def test_a_missing_file_of_the_course():
    assert "same folder" in run("import mnist_inference").failure.advice[0]
