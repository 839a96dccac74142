"""Paths as people type them, and as advice should spell them."""

from __future__ import annotations

import os
from pathlib import Path


def is_program_name(name: str) -> bool:
    return name.lower().endswith((".py", ".ipynb"))


def short_path(path: str | Path) -> str:
    """Without the current folder, where it is inside that."""
    return str(path).removeprefix(os.path.join(os.getcwd(), ""))


def quoted(argument: str | Path) -> str:
    """As it is typed in a shell."""
    text = str(argument)
    return text if all(c.isalnum() or c in f"-_./:{os.sep}" for c in text) else f'"{text}"'


def similar_program(path: Path) -> Path | None:
    """What may have been meant: `lab.py` for `lab` or `'lab.py'`, or the `lab.py.txt` that
    Notepad saved and Explorer shows as `lab.py`."""
    from difflib import get_close_matches

    names = [file.name for kind in ("*.py*", "*.ipynb*") for file in path.parent.glob(kind)]
    return next((path.parent / name for name in get_close_matches(path.name, names, 1)), None)


def no_such_program(path: Path) -> str:
    where = "" if path.is_absolute() else f" in {Path.cwd()}"
    similar = similar_program(path)
    guess = f" Did you mean {similar}?" if similar else ""
    return f"There is no file {str(path)!r}{where}.{guess}"
