"""Execute a target for `run`, `check` or `report`: with a progress bar, notes, and Ctrl-C."""

from __future__ import annotations

from collections.abc import Sequence

from labrun.commands.running import stopping_at_ctrl_c
from labrun.course.execution import Execution, execute
from labrun.course.language import Language
from labrun.course.targets import Target
from labrun.render.plain import note
from labrun.render.progress import progress_bar
from labrun.runner.logs import RunFolder


def run_target(
    target: Target,
    folder: RunFolder,
    language: Language,
    args: Sequence[str] = (),
    *,
    keep_figures: bool = False,
) -> Execution:
    with stopping_at_ctrl_c(folder):
        execution = execute(
            target, folder, args=args, keep_figures=keep_figures, watcher=progress_bar(language)
        )
        for result in execution.results:
            for text in result.record.notes:
                note(text)
        if execution.interrupted:
            raise KeyboardInterrupt
    return execution
