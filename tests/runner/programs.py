"""Run small programs in the current folder, in this process or through the command."""

import os
import subprocess
from pathlib import Path
from textwrap import dedent

from labrun.runner.logs import RunFolder
from labrun.runner.run import run_program
from tests.commands.process import COMMAND


def save(text, name="lab.py"):
    """Line 1 of the file imports TensorFlow, so `text` starts at line 2."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("import tensorflow as tf\n" + dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def run_file(path, **options):
    return run_program(Path(path), RunFolder(Path("logs"), "lab"), **{"echo": False, **options})


def run(text, name="lab.py", **options):
    return run_file(save(text, name), **options)


def succeed(text, name="lab.py", **options):
    record = run(text, name, **options)
    assert record.failure is None, record.failure.traceback
    assert record.status == 0
    return record


def start(*args, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    env = os.environ | {"PYTHONIOENCODING": "utf-8"}  # on Windows a pipe has the code page
    return subprocess.Popen([*COMMAND, *map(str, args)], **{**pipes, "env": env, **options})


def command(*args, **options):
    with start(*args, **options) as process:
        stdout, stderr = process.communicate(timeout=120)
    return subprocess.CompletedProcess(args, process.returncode, stdout, stderr)
