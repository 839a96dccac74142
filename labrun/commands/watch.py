"""`labrun check --watch`. Each check is a new process, so nothing is left over from the last."""

from __future__ import annotations

import contextlib
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NoReturn

import click

from labrun.course.catalog import Course
from labrun.course.language import Text, choose_language
from labrun.course.targets import student_target
from labrun.render.plain import remark

POLL_SECONDS = 0.2
WAITING = Text(
    "\nWatching: save to check again. Ctrl-C stops.",
    "\n正在监视：保存后会重新检查。按 Ctrl-C 停止。",
)


def watch(
    number: str | None,
    files: Sequence[Path],
    *,
    course: Path | None,
    lang: str | None,
    logdir: Path,
    as_json: bool,
    traceback: bool,
) -> NoReturn:
    labs, language = Course(course), choose_language(lang)
    if number is None:
        watched = [Path(part.starter_name) for lab in labs.labs() for part in lab.parts]
    else:
        watched = [program.path for program in student_target(labs, number, files).programs]
    # -P keeps the student's folder, which may hold a `random.py`, off labrun's own import path.
    command = [sys.executable, "-P", "-m", "labrun", "check"]
    command += [f"--course={labs.folder}", f"--lang={language}", f"--logdir={logdir}"]
    command += ["--json"] * as_json + ["--traceback"] * traceback
    command += [] if number is None else ["--", number, *map(str, files)]
    while True:
        saved, announced = _stamps(watched), False
        if not as_json:
            click.clear()
        with subprocess.Popen(command) as child:
            try:
                while _stamps(watched) == saved:
                    if not announced and child.poll() is not None:
                        announced = True
                        remark(WAITING(language))
                    time.sleep(POLL_SECONDS)
            finally:
                child.kill()  # a program that is still running is out of date, and may never end
        time.sleep(POLL_SECONDS)  # an editor may save in several writes


def _stamps(paths: Iterable[Path]) -> dict[Path, tuple[int, int]]:
    stamps = {}
    for path in paths:
        with contextlib.suppress(FileNotFoundError):
            status = path.stat()
            stamps[path] = status.st_mtime_ns, status.st_size
    return stamps
