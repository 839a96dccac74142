"""The account of one execution. Terminal, JSON, checks and report are all made from it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from labrun.engine.graph import Graph, Operation, Tensor
    from labrun.engine.origin import Origin

INTERRUPTED = 130
"""The exit status of a program stopped by Ctrl-C."""


@dataclass(frozen=True)
class Frame:
    """A line of the student's program."""

    path: str
    line: int
    source: str
    function: str = ""


@dataclass(frozen=True)
class Failure:
    """An exception, as a student should see it."""

    kind: str
    """The exception's class, such as `InvalidArgumentError`."""
    message: str
    advice: tuple[str, ...] = ()
    frames: tuple[Frame, ...] = ()
    """The student's own frames, outermost first."""
    built_at: Frame | None = None
    """The line that built the op which failed at run time."""
    cause: Failure | None = None
    """The exception that the program was handling when it raised this one."""
    traceback: str = ""
    """Python's own account, with labrun's frames."""


@dataclass(frozen=True)
class Fetch:
    """One tensor or operation that the program ran, however often."""

    target: Tensor | Operation
    name: str
    dtype: str | None
    """Such as `float32`; None for an operation."""
    shape: tuple[int, ...] | None
    """The shape of the last value; None where there is no value."""
    last: Any
    """As `Session.run` gave it. None for an operation, or a value too large to keep."""
    count: int
    fed: tuple[Tensor, ...] = ()
    """Every tensor that was fed in a run that fetched this."""
    last_feeds: Mapping[Tensor, Any] = field(default_factory=dict)
    """What was fed in its last run, where the values were kept."""
    earlier: Sequence[tuple[Any, Mapping[Tensor, Any]]] = ()
    """The value and the feeds of its first few runs, but for the last."""


@dataclass
class RunRecord:
    program: Path
    source: str = ""
    """The program's text; for a notebook, its code cells."""
    stdout: str = ""
    """What it printed. The middle of a very long output is left out."""
    status: int = 0
    seconds: float = 0.0
    graphs: list[Graph] = field(default_factory=list)
    """Those that were run or logged, in that order, then the default graph if it has nodes."""
    fetches: list[Fetch] = field(default_factory=list)
    """In order of first fetch."""
    variables: dict[str, Any] = field(default_factory=dict)
    """The last value of each variable that was initialised, by a name such as `w:0`."""
    fills: set[Operation] = field(default_factory=set)
    """The constants that were filled, as by `tf.zeros` or `tf.constant(8, shape=...)`."""
    caught: list[Failure] = field(default_factory=list)
    """Errors of `Session.run` and `get_variable` that the program handled itself."""
    logged_too_early: Origin | None = None
    """The line that gave a FileWriter the graph before the model was built, if one did."""
    logs: Path | None = None
    """Where this program's events are, for `events.read_logs`; None if it logged nothing."""
    figures: list[bytes] = field(default_factory=list)
    """The matplotlib figures that it showed, as PNG, when they were asked for."""
    notes: list[str] = field(default_factory=list)
    failure: Failure | None = None

    @property
    def interrupted(self) -> bool:
        return self.status == INTERRUPTED
