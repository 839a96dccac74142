"""Read a lab.toml, and report any mistake with its file and field."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NoReturn

from labrun.course.language import Text
from labrun.course.model import Check, CourseError, Lab, Part
from labrun.course.rules import DASHBOARDS, KINDS
from labrun.course.spelling import nearest

FILE_NAME = "lab.toml"
NOT_UTF_8 = "not UTF-8. Save it again with the encoding UTF-8."


def read_lab(folder: Path) -> Lab:
    path = folder / FILE_NAME
    lab = _Table(_read_toml(path), path)
    lab.allow("title", "topic", "data", "part")
    title, topic = lab.text("title"), lab.text("topic")
    data = lab.get("data") or []
    for name in data:
        if not (folder / name).exists():
            lab.refuse("data", f"there is no {folder / name}")
    tables = lab.tables("part")
    if len(tables) == 1:
        parts = [_read_part(tables[0], folder.name, title)]
    else:
        parts = [_read_part(table, f"{folder.name}.{n}") for n, table in enumerate(tables, 1)]
    return Lab(folder.name, title, topic, folder, tuple(parts), tuple(data))


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        text = path.read_text(encoding="utf-8-sig")
        return tomllib.loads(text)
    except UnicodeDecodeError:
        raise CourseError(f"{path}: {NOT_UTF_8}") from None
    except OSError as error:
        raise CourseError(f"{path}: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{path}: {error}{_toml_advice(text, str(error))}") from None


def _toml_advice(text: str, message: str) -> str:
    """The line that TOML refused, and the cause if that is a character which looks right."""
    from labrun.runner.source import character_advice

    place = re.search(r"at line (\d+), column (\d+)", message)
    if place is None:
        return ""
    line = text.split("\n")[int(place[1]) - 1]
    character = line[int(place[2]) - 1 :][:1]
    looks_right = not character.isascii() and not character.isalpha()
    return f"\n    {line}" + (f"\n{character_advice(character)}" if looks_right else "")


def _read_part(part: _Table, number: str, default_title: Text | None = None) -> Part:
    part.allow("title", "task", "program", "steps", "check")
    program = part.file("program")
    title = part.text("title", default_title)
    task = part.text("task")
    checks = tuple(_read_check(table) for table in part.tables("check"))
    return Part(number, title, task, program, checks, part.get("steps"))


def _read_check(check: _Table) -> Check:
    rule = KINDS[check.require("kind")]
    check.allow("kind", "title", "hint", *rule._fields)
    fields = [key for key in rule._fields if key in check.values or key not in rule._field_defaults]
    if not fields:
        check.refuse("kind", f"this check asks nothing; give one of {', '.join(rule._fields)}")
    expected = {key: check.require(key) for key in fields}
    if "fed_from" in expected:
        expected["fed_from"] = check.file("fed_from")
    for key in ("steps", "at_least", "at_most"):
        if key in expected and expected.get("dashboard", "scalars") != "scalars":
            check.refuse(key, 'only dashboard = "scalars" has this field')
    return Check(check.text("title"), check.text("hint"), rule(**expected))


class _Table:
    """A TOML table that knows its place in its file, such as `part[2].check[1].`."""

    def __init__(self, values: dict[str, Any], path: Path, place: str = "") -> None:
        self.values, self.path, self.place = values, path, place

    def refuse(self, key: str, problem: str) -> NoReturn:
        raise CourseError(f"{self.path}: {self.place}{key}: {problem}.")

    def allow(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                hint = f"the nearest is {nearest(key, keys)}, and the fields are {', '.join(keys)}"
                self.refuse(key, f"unknown field; {hint}")

    def get(self, key: str) -> Any:
        return self.require(key) if key in self.values else None

    def require(self, key: str) -> Any:
        wanted, fits = _FORMS[key]
        if key not in self.values:
            self.refuse(key, f"missing; expected {wanted}")
        if not fits(self.values[key]):
            self.refuse(key, f"expected {wanted}, found {self.values[key]!r}")
        return self.values[key]

    def file(self, key: str) -> Path:
        path = Path(self.path.parent, self.require(key))
        if not path.is_file():
            self.refuse(key, f"there is no file {path}")
        return path

    def text(self, key: str, default: Text | None = None) -> Text:
        if default and key not in self.values:
            return default
        value = self.require(key)
        if isinstance(value, str):
            return Text.same(value.strip())
        return Text(*(value.get(side, next(iter(value.values()))).strip() for side in Text._fields))

    def tables(self, key: str) -> list[_Table]:
        found = enumerate(self.require(key), 1)
        return [_Table(values, self.path, f"{self.place}{key}[{n}].") for n, values in found]


Test = Callable[[Any], bool]


def _is_string(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_text(value: Any) -> bool:
    if isinstance(value, dict) and value:
        return all(side in Text._fields and _is_string(text) for side, text in value.items())
    return _is_string(value)


def _array_shape(value: Any) -> tuple[int, ...] | None:
    """The shape of a number or of evenly nested lists of numbers; None for anything else."""
    if not isinstance(value, list):
        return () if isinstance(value, int | float) else None
    inner = {_array_shape(item) for item in value}
    shape = inner.pop() if len(inner) == 1 else None
    return None if shape is None else (len(value), *shape)


def _is_array(value: Any) -> bool:
    return _array_shape(value) is not None


def _list_of(fits: Test) -> Test:
    return lambda value: isinstance(value, list) and all(map(fits, value))


def _one_of(choices: Iterable[str]) -> tuple[str, Test]:
    return f"one of {', '.join(choices)}", lambda value: value in list(choices)


def _tables(header: str) -> tuple[str, Test]:
    fits = _list_of(lambda item: isinstance(item, dict))
    return f"one or more {header} tables", lambda value: bool(value) and fits(value)


# A field has the same form wherever it appears.
_FORMS: dict[str, tuple[str, Test]] = {
    key: form
    for keys, form in {
        "title topic task hint": ("text, or a table of texts under en and zh", _is_text),
        "program fed_from dtype name op device after tag raises message": ("a string", _is_string),
        "data ops": ("a list of strings", _list_of(_is_string)),
        "steps rows times exactly graphs tags writers": (
            "a whole number above 0",
            lambda value: type(value) is int and value > 0,
        ),
        "tolerance at_least at_most": ("a number", lambda value: type(value) in (int, float)),
        "constant trained repeats": ("true or false", lambda value: isinstance(value, bool)),
        "shape": ("a list of whole numbers", _list_of(lambda size: type(size) is int)),
        "equals": ("a number, or evenly nested lists of numbers", _is_array),
        "inputs": ("a list of numbers or arrays", _list_of(_is_array)),
        "kind": _one_of(KINDS),
        "dashboard": _one_of(DASHBOARDS),
        "part": _tables("[[part]]"),
        "check": _tables("[[part.check]]"),
    }.items()
    for key in keys.split()
}
