"""labrun as a user starts it."""

import os
import signal
import subprocess
import sys

COMMAND = [sys.executable, "-P", "-m", "labrun"]

# A shell starts a background job deaf to Ctrl-C, and the job's children would inherit that.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


def environment(**settings):
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("LABRUN_") and name not in ("FORCE_COLOR", "NO_COLOR")
    }
    return inherited | {"LC_ALL": "C", "PYTHONIOENCODING": "utf-8"} | settings


def labrun(*args, cwd, **settings):
    return subprocess.run(
        [*COMMAND, *map(str, args)],
        cwd=cwd,
        env=environment(**settings),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=120,
    )


def start_labrun(*args, cwd, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.Popen([*COMMAND, *args], cwd=cwd, env=environment(), **streams)
