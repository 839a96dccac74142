"""The command line: options and exit codes. Each command imports its work when it is called."""

from __future__ import annotations

import gc
import io
import sys
from pathlib import Path
from typing import Any

import click

from labrun import __version__
from labrun.commands import ctrl_c
from labrun.commands.arguments import File, Folder, complete_lab, complete_target, names_a_file
from labrun.render.plain import printable, remark
from labrun.runner.pipes import discard_the_rest, reader_has_left

FOLDER = Folder()
FILE = File()
COURSE: dict[str, Any] = {"type": FOLDER, "metavar": "DIR", "help": "A teacher's own course."}
LANG: dict[str, Any] = {
    "type": click.Choice(["en", "zh"]),
    "help": "Language. Default: the locale's.",
}

course_option = click.option("--course", **COURSE)
lang_option = click.option("--lang", **LANG)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for a script.")
traceback_option = click.option(
    "--traceback", is_flag=True, help="Show labrun's own frames in an error too."
)
logdir_option = click.option(
    "--logdir", type=FOLDER, default="logs", metavar="DIR", help="Where runs go. Default: logs."
)
port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help="TensorBoard's port. Default: 6006, or the next that is free.",
)
no_browser_option = click.option("--no-browser", is_flag=True, help="Do not open the browser.")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order in which a student meets them

    def main(self, *args: Any, **options: Any) -> Any:
        # On Windows click would expand *, ~ and $NAME even in quotes, in a program's arguments too.
        return super().main(*args, windows_expand_args=False, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with ctrl_c.never_lost():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(130)
        except click.NoSuchOption as error:
            if ctx.invoked_subcommand not in ("run", "report"):
                raise
            advice = f"If it is for your program, put -- before it: FILE -- {error.option_name}"
            raise click.UsageError(f"{error.format_message()}\n{advice}", error.ctx) from None
        except click.ClickException as error:
            if printable(error.message) == error.message:
                raise
            remark(f"Error: {error.message}")  # it quotes a name with control characters
            ctx.exit(error.exit_code)
        except OSError as error:
            if reader_has_left(error, sys.stdout):
                discard_the_rest(sys.stdout)
                ctx.exit(1)
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--course", envvar="LABRUN_COURSE", show_envvar=True, **COURSE)
@click.option("--lang", envvar="LABRUN_LANG", show_envvar=True, **LANG)
@click.version_option(__version__, prog_name="labrun", message="%(prog)s %(version)s")
@click.pass_context
def main(context: click.Context, /, **shared: object) -> None:
    """Run TensorFlow 1 labs and scripts, see them in TensorBoard, hand in the report.

    Start with `labrun list`, then `labrun run 3-4 --board`.
    """
    gc.set_threshold(50_000)  # imports and graphs make many objects, and little garbage
    # Both options are accepted before the command as well as after it.
    given = {name: value for name, value in shared.items() if value is not None}
    context.default_map = dict.fromkeys(main.commands, given)
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors != "replace":
        sys.stdout.reconfigure(errors="replace")


@main.command("list")
@json_option
@course_option
@lang_option
def list_command(**options: Any) -> None:
    """List the labs."""
    from labrun.commands.list import list_labs

    list_labs(**options)


@main.command()
@click.argument("lab", shell_complete=complete_lab)
@course_option
@lang_option
def show(lab: str, **options: Any) -> None:
    """Show a lab's task and its program."""
    from labrun.commands.show import show

    show(lab, **options)


@main.command()
@click.argument("target", shell_complete=complete_target)
@click.argument("args", nargs=-1)
@click.option("--board", is_flag=True, help="Serve this run in TensorBoard, until Ctrl-C.")
@port_option
@no_browser_option
@logdir_option
@json_option
@traceback_option
@course_option
@lang_option
def run(
    target: str,
    args: tuple[str, ...],
    board: bool,
    port: int | None,
    no_browser: bool,
    as_json: bool,
    course: Path | None,
    lang: str | None,
    **options: Any,
) -> None:
    """Run a lab, or a TensorFlow 1 program of your own.

    TARGET is a lab (3-4), a part (3-4.2), all, or a .py or .ipynb file. ARGS go to the program;
    put -- before any that start with a dash.
    """
    from labrun.commands.running import BoardOptions

    if port is not None and not board:
        raise click.UsageError("--port is the port of --board. Give both, or neither.")
    if args and not names_a_file(target):
        raise click.UsageError(
            f"{target!r} is not a file, so it takes no arguments. Name one lab, or `all`."
        )
    options["board"] = BoardOptions(port, not no_browser) if board else None
    if names_a_file(target) and not as_json:
        from labrun.commands.run_file import run_file

        sys.exit(run_file(Path(target), args, **options))
    from labrun.commands.run import run

    sys.exit(run(target, args, course=course, lang=lang, as_json=as_json, **options))


@main.command()
@click.argument("target", metavar="[LAB | FOLDER]", required=False, shell_complete=complete_target)
@port_option
@no_browser_option
@logdir_option
@course_option
def board(target: str | None, no_browser: bool, **options: Any) -> None:
    """Open TensorBoard on a lab's latest run, a folder, or all runs."""
    from labrun.commands.board import board

    board(target, open_browser=not no_browser, **options)


@main.command()
@click.argument("lab", shell_complete=complete_lab)
@course_option
@lang_option
def new(lab: str, **options: Any) -> None:
    """Write a lab's starter files into this folder."""
    from labrun.commands.new import new

    new(lab, **options)


@main.command()
@click.argument("lab", required=False, shell_complete=complete_lab)
@click.argument("files", metavar="[FILE]...", nargs=-1, type=FILE)
@click.option("--watch", is_flag=True, help="Check again each time a file is saved.")
@logdir_option
@json_option
@traceback_option
@course_option
@lang_option
def check(lab: str | None, files: tuple[Path, ...], watch: bool, **options: Any) -> None:
    """Check your version of a lab, or show your progress.

    Without FILE, checks the files that `labrun new LAB` wrote here. Without LAB, checks every lab
    that was started in this folder.
    """
    if watch:
        from labrun.commands.watch import watch as keep_checking

        keep_checking(lab, files, **options)
    from labrun.commands.check import check

    sys.exit(check(lab, files, **options))


@main.command()
@click.argument("targets", metavar="TARGET...", nargs=-1, shell_complete=complete_target)
@click.option("-o", "--output", type=FILE, help="The report's file, ending in .html or .pdf.")
@click.option("--name", help="Your name.")
@click.option("--id", "student_id", help="Your student number.")
@click.option("--lab", shell_complete=complete_lab, help="The lab that your files answer.")
@click.option("--browser", metavar="PATH", help="The Chrome, Edge or Chromium to use.")
@logdir_option
@course_option
@lang_option
def report(targets: tuple[str, ...], **options: Any) -> None:
    """Run a lab or your own files, and write the report to hand in.

    TARGET is a lab (3-4), a part (3-4.2), or a .py or .ipynb file followed by its arguments; put
    -- before any that start with a dash. For your own answer to a lab, use --lab: alone
    for the files that `labrun new` wrote, or with one file for each part.
    """
    from labrun.commands.report import report

    sys.exit(0 if report(targets, **options) else 1)
