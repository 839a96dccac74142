"""Start TensorBoard, know that it has loaded, stop it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import click

from labrun.board.child import Child, ChildError

DEFAULT_PORT = 6006
ANY_PORT = 0

# For each tab that has data, its runs, and each run's tags. A graph's tags are its traced steps.
Tabs = dict[str, dict[str, list[str]]]


class BoardError(click.ClickException):
    """TensorBoard could not start, or has stopped."""


class Board:
    """TensorBoard in a child process. It has a port at once, and data after `load`."""

    def __init__(self, port: int | None = None) -> None:
        """Take `port`, or else the first free one from `DEFAULT_PORT`."""
        first, last = (DEFAULT_PORT, DEFAULT_PORT + 99) if port is None else (port, port)
        self._here = Path.cwd()  # a program that labrun runs may change it
        self._child = Child("serve.py", str(first), str(last))
        answer = self._expect("port: ")
        if not answer.isdigit():
            self.close()
            raise BoardError(_no_port(port, denied=answer == "denied"))
        self.port = int(answer)
        self.url = f"http://127.0.0.1:{self.port}/"

    def load(self, root: Path, folders: Sequence[Path] | None = None) -> Tabs:
        """Show the events under `root`, or only those in its `folders`, and wait until all is read.

        Call it again to show what has been written since. A board keeps its first root.
        """
        shown = [root] if folders is None else folders
        request = {
            "root": str((self._here / root).resolve()),
            "label": str(root),
            "folders": [str((self._here / folder).resolve()) for folder in shown],
        }
        self._child.send(json.dumps(request))
        tabs: Tabs = json.loads(self._expect("loaded: "))
        return tabs

    def _expect(self, prefix: str) -> str:
        try:
            return self._child.expect(prefix)
        except ChildError as error:
            raise BoardError(f"TensorBoard stopped:\n{error}") from None

    def close(self) -> None:
        self._child.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _no_port(port: int | None, *, denied: bool) -> str:
    if port is None:
        return f"No port from {DEFAULT_PORT} to {DEFAULT_PORT + 99} is free. Name one with --port."
    problem = "is reserved by the system" if denied else "is already in use by another program"
    return f"Port {port} {problem}. Choose another, or leave out --port to take a free one."
