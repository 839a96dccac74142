"""Starters, derived from the solutions.

A statement that carries the comment `# step 2` is the student's to write. In the starter it keeps
its outline, with `...` for the work: `total = ...  # TODO step 2`.
"""

from __future__ import annotations

import ast
import io
import re
import tokenize
from pathlib import Path
from typing import NamedTuple

from labrun.course.catalog import Course
from labrun.course.labfile import NOT_UTF_8
from labrun.course.language import Language, Text
from labrun.course.model import CourseError, Lab, Part
from labrun.course.prose import wrap

_MARK = re.compile(r"#\s*step (\d+)\s*")
_TODO = Text("# TODO step {}", "# TODO 第 {} 步")
_BLANK = re.compile(r"^[^#]*\.\.\.(?: as \w+)?:?\s*# TODO (?:step |第 )(\d+)")
_FOOTER = Text(
    "Replace each `...` with your code, then run: labrun check {}",
    "把每个 `...` 换成你的代码，然后运行：labrun check {}",
)


class Blank(NamedTuple):
    line: int
    step: int


def find_blanks(source: str) -> list[Blank]:
    """The gaps of a starter that are still as they were."""
    found = ((n, _BLANK.match(line)) for n, line in enumerate(source.splitlines(), 1))
    return [Blank(n, int(match[1])) for n, match in found if match]


def solution_for_student(lab: Lab, part: Part) -> str:
    """The solution as it would stand in a student's folder, with the lab's data beside it."""
    try:
        with tokenize.open(part.program) as file:
            source = file.read()
    except (SyntaxError, UnicodeDecodeError):
        raise CourseError(f"{part.program}: {NOT_UTF_8}") from None
    for name in lab.data:
        source = source.replace(name, data_name(name))
    return source


def make_starter(course: Course, lab: Lab, part: Part, language: Language) -> str:
    source = solution_for_student(lab, part)
    try:
        body = _blank_out(source, language)
    except SyntaxError as error:
        raise CourseError(f"{part.program}:{error.lineno}: {error.msg}") from None
    if not find_blanks(body):
        raise CourseError(
            f"{part.program}: no statement ends in a comment such as `# step 1`, "
            "so the starter would be the whole solution."
        )
    return _header(course, part, language) + body


def data_name(name: str) -> str:
    """Where one of a lab's data files goes in the student's folder."""
    path = Path(name)
    return path.name if path.is_absolute() or ".." in path.parts else name


def _header(course: Course, part: Part, language: Language) -> str:
    title = Text("Lab {}: {}", "实验 {}：{}").format(part.number, part.title)
    lines = wrap(f"{title(language)}\n\n{part.task(language)}", 86)
    footer = _FOOTER.format(course.spelt(part.number))  # on one line, so that it can be copied
    return "".join(f"# {line}".rstrip() + "\n" for line in [*lines, "", footer(language)]) + "\n"


def _blank_out(source: str, language: Language) -> str:
    tree = ast.parse(source)
    marks = {
        token.start[0]: match[1]
        for token in tokenize.generate_tokens(io.StringIO(source).readline)
        if token.type == tokenize.COMMENT and (match := _MARK.fullmatch(token.string))
    }
    lines = source.split("\n")
    statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
    for node in sorted(statements, key=lambda node: node.lineno, reverse=True):
        last = _last_own_line(node, marks)
        step = next((marks.pop(n) for n in range(node.lineno, last + 1) if n in marks), None)
        if step is not None:
            lead = lines[node.lineno - 1].encode()[: node.col_offset].decode()
            lines[node.lineno - 1 : last] = [
                f"{lead}{_outline(node)}  {_TODO.format(step)(language)}"
            ]
    return "\n".join(lines)


def _last_own_line(node: ast.stmt, marks: dict[int, str]) -> int:
    """A block's body is not part of it: only its heading is left blank."""
    if isinstance(node, ast.With | ast.For | ast.While):
        heading = range(node.lineno, node.body[0].lineno)
        return next((line for line in heading if line in marks), node.lineno - 1)
    return node.lineno - 1 if hasattr(node, "body") else node.end_lineno or node.lineno


def _outline(node: ast.stmt) -> str:
    match node:
        case ast.Assign(targets=targets):
            names = (ast.unparse(target).removeprefix("(").removesuffix(")") for target in targets)
            return " = ".join([*names, "..."])
        case ast.Return():
            return "return ..."
        case ast.While():
            return "while ...:"
        case ast.For(target=target):
            return f"for {ast.unparse(target)} in ...:"
        case ast.With(items=items):
            alias = items[-1].optional_vars
            return f"with ... as {ast.unparse(alias)}:" if alias else "with ...:"
    return "..."
