"""Event files to serve, and ways to watch a board from outside."""

import contextlib
import json
import re
import socket
import subprocess
import sys
import time
import urllib.parse
import urllib.request

import pytest
from tensorboard.compat.proto.summary_pb2 import Summary

from labrun.board.installed import find_browser
from labrun.events import SUMMARY, create_event_file, event_record
from tests.commands.process import COMMAND

BROWSER = find_browser()
needs_browser = pytest.mark.skipif(not BROWSER, reason="no Chrome, Edge or Chromium was found")
needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")


def write_scalars(folder, values, tags=("loss",)):
    file = create_event_file(folder)
    for step, value in enumerate(values):
        summary = Summary(value=[Summary.Value(tag=tag, simple_value=value) for tag in tags])
        file.write_framed(event_record(SUMMARY, summary.SerializeToString(), step))
    file.close()


def fetch(url):
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=60)


def ask(url, route, **query):
    with fetch(f"{url}data/{route}?{urllib.parse.urlencode(query)}") as reply:
        return json.load(reply)


def losses(url, run="."):
    return [value for _, _, value in ask(url, "plugin/scalars/scalars", run=run, tag="loss")]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)


def is_free(url):
    try:
        socket.create_server(("127.0.0.1", urllib.parse.urlsplit(url).port)).close()
    except OSError:
        return False
    return True


@contextlib.contextmanager
def serving(*arguments, cwd):
    """Start labrun on any port. Gives the process, the address, and what it printed until then."""
    command = [*COMMAND, *arguments, "--port", "0"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=cwd, encoding="utf-8", errors="replace", **pipes) as process:
        try:
            printed = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\d+/", printed)):
                line = process.stdout.readline()
                assert line, f"labrun ended without an address:\n{printed}"
                printed += line
            yield process, address[0], printed
        finally:
            process.kill()
