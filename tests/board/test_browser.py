import os
import socket
import subprocess
import sys

import pytest

from labrun.board.browser import Browser, BrowserError
from labrun.board.server import ANY_PORT, Board
from tests.board.support import BROWSER, eventually, needs_browser, needs_signals, write_scalars


def test_a_program_that_is_no_browser_is_named():
    its_words = r"(?s)did not start.*--headless"  # not a wait that ran out
    with Browser(sys.executable) as browser, pytest.raises(BrowserError, match=its_words):
        browser.visit("about:blank")


@needs_browser
def test_a_proxy_is_not_used(tmp_path, monkeypatch):
    write_scalars(tmp_path, [1])
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        for name in ("http_proxy", "https_proxy", "all_proxy", "ws_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        with Board(ANY_PORT) as board, Browser(BROWSER) as browser:
            board.load(tmp_path)
            browser.visit(board.url)
            assert browser.evaluate("document.title") == "TensorBoard"
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()


HOLDER = """
import sys
from labrun.board.browser import Browser
browser = Browser(sys.argv[1])
processes = browser._ask("SystemInfo.getProcessInfo", {})["processInfo"]
print(next(p["id"] for p in processes if p["type"] == "browser"), flush=True)
input()
"""


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@needs_browser
@needs_signals
def test_the_browser_and_its_profile_go_when_labrun_is_killed(tmp_path_factory, monkeypatch):
    temporary = tmp_path_factory.mktemp("t")  # short, since the browser puts a socket there
    monkeypatch.setenv("TMPDIR", str(temporary))
    command = [sys.executable, "-c", HOLDER, BROWSER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        browser = int(holder.stdout.readline())
        assert is_running(browser)
        assert list(temporary.glob("labrun-*"))
        holder.kill()
    eventually(lambda: not is_running(browser) and not list(temporary.glob("labrun-*")))
