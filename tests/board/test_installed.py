import sys
from pathlib import Path

import pytest

from labrun.board.installed import find_browser

ON_WINDOWS = sys.platform == "win32"
CHROMIUM_ON_PATH = "PATH/chromium.exe" if ON_WINDOWS else "PATH/chromium"
has_bundles = pytest.mark.skipif(ON_WINDOWS, reason="Windows runs no file without an extension")


def install(path):
    path.parent.mkdir(parents=True)
    path.touch(0o755)
    return path


@pytest.fixture(autouse=True)
def bare_machine(monkeypatch, tmp_path):
    for variable in ("PATH", "PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA", "HOME"):
        monkeypatch.setenv(variable, str(tmp_path / variable))
    if find_browser():
        pytest.skip("a browser in /Applications cannot be hidden")


@pytest.mark.parametrize(
    "place",
    [
        "PROGRAMFILES/Google/Chrome/Application/chrome.exe",
        "PROGRAMFILES(X86)/Microsoft/Edge/Application/msedge.exe",
        "LOCALAPPDATA/Google/Chrome/Application/chrome.exe",
        pytest.param(
            "HOME/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge", marks=has_bundles
        ),
        CHROMIUM_ON_PATH,
    ],
)
def test_the_usual_places(tmp_path, place):
    assert install(tmp_path / place) == Path(find_browser())


def test_a_choice_is_never_replaced_by_another_browser(tmp_path):
    install(tmp_path / CHROMIUM_ON_PATH)
    assert find_browser(str(tmp_path / "missing")) is None


@has_bundles
def test_a_mac_application_may_be_named_by_its_bundle(tmp_path):
    program = install(tmp_path / "Chromium.app/Contents/MacOS/Chromium")
    assert find_browser(str(tmp_path / "Chromium.app")) == str(program)
