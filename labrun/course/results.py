"""Which of a run's tensors, curves and graphs are worth a reader's attention."""

from __future__ import annotations

from typing import TYPE_CHECKING

from labrun.course.evidence import Evidence
from labrun.runner.record import Fetch

if TYPE_CHECKING:
    from labrun.events import Curve


def shown_tensors(evidence: Evidence) -> list[Fetch]:
    """The fetches that have a value, without the serialized summaries and the saver's own."""
    return [
        fetch
        for fetch in evidence.record.fetches
        if fetch.dtype is not None and (fetch.dtype != "string" or not _is_plumbing(fetch))
    ]


def _is_plumbing(fetch: Fetch) -> bool:
    op = getattr(fetch.target, "op", None)
    return op is not None and ("Summary" in op.type or op.name.startswith("save"))


def shown_curves(evidence: Evidence) -> dict[str, Curve]:
    """The logged scalars that have more than one point, as `tag` or, to tell writers apart, as
    `writer/tag`."""
    logs = [log for log in evidence.logs if log.scalars]
    return {
        f"{log.folder.name}/{tag}" if len(logs) > 1 else tag: curve
        for log in logs
        for tag, curve in log.scalars.items()
        if len(curve.values) > 1
    }
