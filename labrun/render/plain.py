"""Text that is safe to put on a terminal. Nothing here needs rich."""

from __future__ import annotations

import re

import click

# C0 and C1 controls but tab and newline, and the characters that reverse the direction of a line.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spell out control characters, which could otherwise move the cursor or recolour the page."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def excerpt(output: str, *, ends: int, width: int, gap: str) -> list[str]:
    """The lines at the two ends of an output. `gap` has a `{}` for how many lie between."""
    # Of a line that was redrawn in place, a terminal shows the last version.
    lines = [line.rstrip("\r").rpartition("\r")[2] for line in output.rstrip().split("\n")]
    if (between := len(lines) - 2 * ends) > 1:
        lines[ends:-ends] = [gap.format(between)]
    return [line[:width] + " ..." * (len(line) > width) for line in lines if output]


def remark(text: str) -> None:
    """Print on stderr, which leaves stdout to the program."""
    click.echo(printable(text), err=True)


def note(text: str) -> None:
    """A remark that is signed, so that nobody takes it for the program's."""
    remark(f"labrun: {text}")
