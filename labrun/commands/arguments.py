"""Arguments as people type them: told apart, and completed in the shell."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from labrun.runner.paths import is_program_name

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

QUOTES = "'\"‘’“”"


def names_a_file(target: str) -> bool:
    """A name that ends like a program is a file even when it is missing, and is reported as one."""
    return is_program_name(target) or os.path.isfile(target)


def refuse_stray_quotes(folder: str) -> None:
    """cmd.exe passes single quotes on, and no shell removes Chinese ones."""
    bare = folder.strip(QUOTES + " ")
    if bare != folder and not os.path.isdir(folder):
        raise click.UsageError(
            f"There is no folder <{folder}>: the quotes or spaces at its ends arrived as part of "
            f'its name. Type it with plain double quotes: "{bare}"'
        )


class _Place(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)  # Windows' shells leave ~


class File(_Place):
    def __init__(self) -> None:
        super().__init__(dir_okay=False, path_type=Path)


class Folder(_Place):
    def __init__(self) -> None:
        super().__init__(file_okay=False, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        refuse_stray_quotes(str(value))
        return super().convert(value, param, ctx)


def complete_lab(context: click.Context, _: click.Parameter, typed: str) -> list[CompletionItem]:
    from click.shell_completion import CompletionItem

    from labrun.course.catalog import Course
    from labrun.course.language import choose_language
    from labrun.course.model import CourseError

    def option(name: str) -> str | None:
        return context.params.get(name) or context.find_root().params.get(name)

    folder, language = option("course"), choose_language(option("lang"))
    try:
        labs = Course(Path(folder) if folder else None).labs()
    except CourseError:
        return []
    titles = {lab.number: lab.title for lab in labs}
    titles |= {part.number: part.title for lab in labs for part in lab.parts}
    return [
        CompletionItem(number, help=title(language))
        for number, title in sorted(titles.items())
        if number.startswith(typed)
    ]


def complete_target(
    context: click.Context, parameter: click.Parameter, typed: str
) -> list[CompletionItem]:
    """Labs while one fits what was typed, and after that files."""
    labs = complete_lab(context, parameter, typed)
    return labs or click.Path().shell_complete(context, parameter, typed)
