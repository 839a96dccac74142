"""`labrun report`: run, photograph TensorBoard, write the page."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from pathlib import Path

import click

from labrun.board.browser import Browser, BrowserError
from labrun.board.installed import find_browser
from labrun.board.screenshots import Miss, Screenshot, photograph
from labrun.board.server import ANY_PORT, Board
from labrun.commands.arguments import names_a_file
from labrun.commands.executing import run_target
from labrun.commands.running import tell_failure
from labrun.course.catalog import Course
from labrun.course.execution import Execution
from labrun.course.language import choose_language
from labrun.course.targets import Target, file_target, lab_target, student_target
from labrun.formats.files import check_writable, name_advice
from labrun.render.plain import note, printable
from labrun.render.report.files import save
from labrun.render.report.page import Page
from labrun.render.report.pictures import pictures_to_save
from labrun.runner.logs import RunFolder, safe_name
from labrun.runner.paths import short_path


def report(
    targets: Sequence[str],
    *,
    output: Path | None,
    name: str | None,
    student_id: str | None,
    lab: str | None,
    browser: str | None,
    logdir: Path,
    course: Path | None,
    lang: str | None,
) -> bool:
    """Write the report. True if the programs passed and the file asked for was made."""
    target, args = _target(targets, lab, course)
    language = choose_language(lang)
    path = _writable(output or Path(f"report-{_subject(target)}.html"))
    wants_pdf = path.suffix.lower() == ".pdf"
    program = find_browser(browser)

    with contextlib.ExitStack() as children:
        # Both start while the program runs.
        board = children.enter_context(Board(ANY_PORT))
        chrome = children.enter_context(Browser(program)) if program else None
        folder = RunFolder(logdir, target.name)
        execution = run_target(target, folder, language, args, keep_figures=True)
        _tell_problems(execution)

        tabs = board.load(Path(short_path(execution.folder))) if execution.folder else {}
        if chrome and tabs:
            shots = photograph(chrome, board.url, tabs)
        else:
            shots = [Miss(tab, _no_browser(browser)) for tab in tabs]
        board.close()
        screenshots = [shot for shot in shots if isinstance(shot, Screenshot)]
        misses = [shot for shot in shots if isinstance(shot, Miss)]
        _tell_misses(misses)

        html = Page(execution, language, name, student_id, screenshots, misses).html()
        pdf = _print(chrome, html, browser) if wants_pdf else None

    if pdf:
        path = _save(path, pdf, asked_for=True)
    else:
        page = html.encode("utf-8", "replace")
        as_asked = output is not None and not wants_pdf
        path = _save(path.with_suffix(".html") if wants_pdf else path, page, asked_for=as_asked)
    click.echo(printable(f"Report:  {short_path(path)}"))
    for picture in pictures_to_save(execution, screenshots):
        saved = _save(path.with_name(f"{path.stem}-{picture.name}.png"), picture.png)
        click.echo(printable(f"Picture: {short_path(saved)}"))
    return execution.passed and bool(pdf) == wants_pdf


def _target(
    words: Sequence[str], lab: str | None, course: Path | None
) -> tuple[Target, Sequence[str]]:
    """What to run, and the arguments for it."""
    if lab is not None:
        return student_target(Course(course), lab, [Path(word) for word in words]), ()
    if words and names_a_file(words[0]) and not any(word.endswith(".py") for word in words[1:]):
        return file_target(Path(words[0])), words[1:]
    if len(words) == 1:
        labs = Course(course)
        target = lab_target(labs, words[0])
        if any(Path(part.starter_name).is_file() for _, part in target.programs if part):
            note(
                "this report is of the course's solution. For your own: "
                f"`labrun report --lab {labs.spelt(_subject(target))}`."
            )
        return target, ()
    raise click.UsageError(
        "Name one lab or one file, as in `labrun report 3-4`. For your own files with a lab's "
        "task and checks: `labrun report --lab 3-4 first.py second.py`."
    )


def _subject(target: Target) -> str:
    """`3-4`, `3-4.2` or a file's stem: each has a report of its own."""
    part = target.programs[0].part
    return safe_name(part.number if part and len(target.programs) == 1 else target.name)


def _writable(path: Path) -> Path:
    """Find out before a long run, and before the program can change the working directory."""
    if path.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise click.UsageError(f"The report's name must end in .html or .pdf, not {path.name!r}.")
    if advice := name_advice(path):
        raise click.UsageError(f"{advice} Choose another name for the report.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        check_writable(str(path.parent))
    except OSError as error:
        raise click.ClickException(
            f"Cannot write in {path.parent.absolute()}: {error.strerror}. Choose a place with -o."
        ) from None
    return path.absolute()


def _save(path: Path, content: bytes, *, asked_for: bool = False) -> Path:
    try:
        return save(path, content, asked_for=asked_for)
    except OSError as error:
        raise click.ClickException(
            f"Cannot write {path}: {error.strerror}. If another program has it open, close it."
        ) from None


def _print(chrome: Browser | None, html: str, choice: str | None) -> bytes | None:
    reason = _no_browser(choice)
    if chrome:
        try:
            chrome.show(html)
            return chrome.pdf()
        except BrowserError as error:
            reason = str(error)
    note(f"no PDF, so the report is HTML, which any browser can print: {reason}")
    return None


def _no_browser(choice: str | None) -> str:
    if choice:
        return f"there is no program {choice!r}. Give --browser the path of Chrome or Edge."
    return "no Chrome, Edge or Chromium was found. Install one, or give its path with --browser."


def _tell_problems(execution: Execution) -> None:
    for result in execution.results:
        tell_failure(result.record)
    if not execution.passed:
        crashed = any(result.record.status for result in execution.results)
        note(f"{'the program' if crashed else 'a check'} failed, as the report shows.")


def _tell_misses(misses: Sequence[Miss]) -> None:
    for reason in dict.fromkeys(miss.reason for miss in misses):
        tabs = (miss.subject for miss in misses if miss.reason == reason)
        note(f"no screenshot of {', '.join(tabs)}: {reason}")
    if any(miss.tab == "scalars" for miss in misses):
        note("the report has curves drawn by labrun instead, and says so.")
