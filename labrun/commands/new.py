"""`labrun new`: write a lab's starters and data here, and touch nothing that exists."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from rich.text import Text as Line

from labrun.course.catalog import Course
from labrun.course.language import Text, choose_language
from labrun.course.model import Lab
from labrun.course.starters import data_name, make_starter
from labrun.render.terminal.sheet import GOOD, Sheet, join, line

WROTE = Text("wrote  ", "已写入  ")
KEPT = Text("kept   ", "已保留  ")
ALREADY_HERE = Text("  (it was here already)", "（文件已存在）")
NEXT = Text(
    "The task is at the top of each program. Fill in the gaps, then run `labrun check {}`.",
    "任务写在每个程序的开头。补全空缺之后，运行 `labrun check {}`。",
)


def new(number: str, *, course: Path | None, lang: str | None) -> None:
    labs, sheet = Course(course), Sheet(choose_language(lang))
    lab, parts = labs.find(number)
    starters = [
        (Path(part.starter_name), make_starter(labs, lab, part, sheet.language).encode())
        for part in parts
    ]
    for path, content in [*starters, *_data(lab)]:
        if _write_if_absent(path, content):
            sheet.print(join(sheet.say(WROTE, GOOD), line(path)))
        else:
            sheet.print(join(sheet.say(KEPT, "yellow"), line(path), sheet.say(ALREADY_HERE)))
    sheet.print(Line(), *sheet.prose(NEXT.format(labs.spelt(lab.number_of(parts))), sheet.width))


def _data(lab: Lab) -> Iterator[tuple[Path, bytes]]:
    for name in lab.data:
        source = lab.folder / name
        for file in [source, *sorted(source.rglob("*"))]:
            if file.is_file():
                yield Path(data_name(name), file.relative_to(source)), file.read_bytes()


def _write_if_absent(path: Path, content: bytes) -> bool:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return False
    except OSError:
        path.unlink(missing_ok=True)  # half a file would be kept as the student's next time
        raise
    return True
