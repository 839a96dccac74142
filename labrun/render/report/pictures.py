"""Name and caption the pictures of a run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from labrun.board.screenshots import Screenshot
from labrun.course.execution import Execution
from labrun.course.language import Text
from labrun.render.report import words


def caption(shot: Screenshot, *, with_runs: bool) -> Text:
    if shot.trace:
        return words.QUALIFIED.format(words.TRACE, shot.trace)
    subject = words.TABS[shot.tab]
    if shot.left_out:
        return words.QUALIFIED.format(subject, words.CARDS_LEFT_OUT.format(shot.left_out))
    if with_runs and shot.runs:
        return words.QUALIFIED.format(subject, ", ".join(shot.runs))
    return subject


class Picture(NamedTuple):
    name: str
    """Unique in its report, and fit for a file name: `scalars`, `graphs-2`."""
    png: bytes


def pictures_to_save(execution: Execution, screenshots: Sequence[Screenshot]) -> list[Picture]:
    pictures = [Picture("graphs-time" if s.trace else s.tab, s.png) for s in screenshots]
    pictures += [Picture("figure", png) for r in execution.results for png in r.record.figures]
    totals = Counter(picture.name for picture in pictures)
    seen: Counter[str] = Counter()
    for index, (name, png) in enumerate(pictures):
        seen[name] += 1
        if totals[name] > 1:
            pictures[index] = Picture(f"{name}-{seen[name]}", png)
    return pictures
