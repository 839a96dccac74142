"""Find the Chrome, Edge or Chromium on this machine."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

_COMMANDS = (
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
    "microsoft-edge-stable",
    "msedge",
)
_WINDOWS_ROOTS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Chromium/Application/chrome.exe",
)
_MAC_APPLICATIONS = ("Google Chrome", "Microsoft Edge", "Chromium")


def find_browser(choice: str | None = None) -> str | None:
    """The program that `choice` names, by command or path; without one, any that is installed."""
    places = _usual_places() if choice is None else (choice, _inside_bundle(Path(choice)))
    return next(filter(None, (shutil.which(str(place)) for place in places)), None)


def _usual_places() -> Iterator[str | Path]:
    yield from _COMMANDS
    for program in _WINDOWS_PROGRAMS:
        yield from (Path(os.environ[r], program) for r in _WINDOWS_ROOTS if r in os.environ)
    for application in _MAC_APPLICATIONS:
        for folder in ("/Applications", os.path.expanduser("~/Applications")):
            yield _inside_bundle(Path(folder, f"{application}.app"))


def _inside_bundle(application: Path) -> Path:
    return application / "Contents" / "MacOS" / application.stem
