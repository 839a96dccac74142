"""Ctrl-C stops a run with 130, even where Python would lose the exception."""

import subprocess
import sys

import pytest

from tests.commands.process import COMMAND, environment

SCRIPT = [sys.executable, "-P", "-c", "from labrun.cli import main; main()"]
PRESS = "import signal, weakref\ndef press(*_): signal.raise_signal(signal.SIGINT)\n"
MODULES = {
    "plain": "press()",
    # As extension modules do.
    "disguising": "try: press()\nexcept BaseException: pass\nraise ImportError",
    "silent": "try: press()\nexcept BaseException: pass",
}
PLACES = {
    "generated code": "exec('press()')",
    "__del__": "class A:\n    def __del__(self): press()\nA()",
    "nested __del__": "class A: __del__ = press\nclass B:\n    def __del__(self): A()\nB()",
    "a weakref callback": "class A: pass\na = A()\nreference = weakref.ref(a, press)\ndel a",
    "__set_name__": "class A:\n    def __set_name__(*_): press()\nclass B: a = A()",
    **{f"a {name} import": f"import {name}" for name in MODULES},
    "an optional import": "try: import disguising\nexcept ImportError: pass",
}


def run(folder, program, command=COMMAND):
    for name, text in {**MODULES, "mine": program}.items():
        (folder / f"{name}.py").write_text(PRESS + text, encoding="utf-8")
    return subprocess.run(
        [*command, "run", "mine.py"],
        cwd=folder,
        env=environment(),
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


@pytest.mark.parametrize("command", [COMMAND, SCRIPT], ids=["python -m labrun", "labrun"])
@pytest.mark.parametrize("place", PLACES)
def test_it_stops_the_run(tmp_path, place, command):
    done = run(tmp_path, PLACES[place] + "\nprint('went on')", command)
    assert (done.returncode, done.stdout) == (130, "")
    assert done.stderr == "labrun: stopped. Nothing was logged.\n"


@pytest.mark.parametrize("line", ["press()", "import plain", "import silent"])
def test_a_program_may_still_catch_it(tmp_path, line):
    program = f"try:\n    {line}\n    print(1)\nexcept KeyboardInterrupt:\n    print('saved')"
    done = run(tmp_path, program)
    assert (done.returncode, done.stdout, done.stderr) == (0, "saved\n", "")


def test_other_errors_in_del_are_reported_as_usual(tmp_path):
    done = run(tmp_path, "class A:\n    def __del__(self): 1 / 0\nA()")
    assert (done.returncode, "ZeroDivisionError" in done.stderr) == (0, True)
