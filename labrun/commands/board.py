"""`labrun board`, and the board of `labrun run --board`."""

from contextlib import AbstractContextManager
from pathlib import Path


def board(target: str | None, *, logdir: Path, port: int | None, open_browser: bool) -> None:
    """Serve a lab's latest run, a folder, or all runs under `logdir`, until Ctrl-C."""
    raise NotImplementedError


def live_board(
    folder: Path, *, port: int | None, open_browser: bool
) -> AbstractContextManager[None]:
    """Serve `folder` while the body fills it, and afterwards until Ctrl-C."""
    raise NotImplementedError
