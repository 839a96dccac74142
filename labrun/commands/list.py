"""`labrun list`."""

from __future__ import annotations

from pathlib import Path

from labrun.course.catalog import Course
from labrun.course.language import choose_language


def list_labs(*, course: Path | None, lang: str | None, as_json: bool) -> None:
    catalog, language = Course(course), choose_language(lang)
    labs = catalog.labs()
    if as_json:
        from labrun.render.as_json import lab_json, print_json

        print_json([lab_json(lab, language) for lab in labs])
    else:
        from labrun.render.terminal.labs import print_list
        from labrun.render.terminal.sheet import Sheet

        print_list(Sheet(language), labs, example=catalog.spelt(labs[0].number))
