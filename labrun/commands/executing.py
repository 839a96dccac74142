"""Execute a target as `run` and `check` do: with a progress bar, notes on stderr, and Ctrl-C."""

from __future__ import annotations

from collections.abc import Sequence

from labrun.commands.running import exit_interrupted
from labrun.course.execution import Execution, execute
from labrun.course.language import Language
from labrun.course.targets import Target
from labrun.render.plain import remark
from labrun.render.progress import progress_bar
from labrun.runner.logs import RunFolder


def run_target(
    target: Target, folder: RunFolder, language: Language, args: Sequence[str] = ()
) -> Execution:
    try:
        execution = execute(target, folder, args=args, watcher=progress_bar(language))
    except KeyboardInterrupt:  # between two programs, or while one is judged
        exit_interrupted(folder.path)
    for result in execution.results:
        for note in result.record.notes:
            remark(note)
    if execution.interrupted:
        exit_interrupted(execution.folder)
    return execution
