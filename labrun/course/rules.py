"""What a check can ask of a program: one class for each `kind` in a lab.toml.

The fields are the keys that a teacher writes; docs/teachers.md explains them. Names and tags are
patterns in which `*` stands for anything, and an op type may list alternatives, as `Add|Sub`.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple


class Value(NamedTuple):
    """The program fetched a tensor like this one, and computed it."""

    equals: Any = None
    tolerance: float = 1e-5
    at_least: float | None = None
    at_most: float | None = None
    dtype: str | None = None
    shape: list[int] | None = None
    name: str | None = None
    ops: list[str] | None = None
    inputs: list[Any] | None = None
    constant: bool = False
    rows: int | None = None
    fed_from: Path | None = None
    trained: bool = False
    times: int | None = None
    repeats: bool = False


class Variable(NamedTuple):
    """The program ended with a variable like this one."""

    name: str | None = None
    shape: list[int] | None = None
    equals: Any = None
    tolerance: float = 1e-5
    constant: bool = False
    exactly: int | None = None


class Node(NamedTuple):
    """One of the program's graphs holds a node like this one."""

    op: str | None = None
    name: str | None = None
    device: str | None = None
    after: str | None = None
    exactly: int | None = None
    graphs: int = 1


class Run(NamedTuple):
    """An op of this type was executed."""

    op: str
    times: int | None = None


class Summary(NamedTuple):
    """The program logged this for TensorBoard."""

    dashboard: str
    tag: str = "*"
    tags: int = 1
    writers: int = 1
    steps: int | None = None
    at_least: float | None = None
    at_most: float | None = None


class Error(NamedTuple):
    """The program brought this error about, and caught it."""

    raises: str
    message: str = ""


Rule = Value | Variable | Node | Run | Summary | Error

KINDS: dict[str, type[Rule]] = {
    "value": Value,
    "variable": Variable,
    "node": Node,
    "run": Run,
    "summary": Summary,
    "error": Error,
}

DASHBOARDS = ("scalars", "histograms", "images", "audio", "text", "graph", "trace", "embeddings")
