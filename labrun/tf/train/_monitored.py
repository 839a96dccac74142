"""Sessions that get themselves ready, run the queues and call hooks."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any, Self

from labrun import tf
from labrun.engine.errors import OutOfRangeError, advised
from labrun.engine.graph import get_default_graph
from labrun.tf.train._hooks import (
    SessionRunArgs,
    SessionRunContext,
    SessionRunHook,
    SessionRunValues,
)
from labrun.tf.train._scaffold import ChiefSessionCreator, Scaffold, require_chief
from labrun.tf.train._step_hooks import CheckpointSaverHook, StepCounterHook, SummarySaverHook

Hooks = Sequence[SessionRunHook] | None
_UNSET: Any = object()


class MonitoredSession:
    def __init__(
        self, session_creator: Any = None, hooks: Hooks = None, stop_grace_period_secs: float = 120
    ) -> None:
        self.graph = get_default_graph()
        self._was_finalized = self.graph.finalized
        self._hooks, self._grace = list(hooks or []), stop_grace_period_secs
        self._stopped = self._closed = False
        for hook in self._hooks:
            hook.begin()
        self._session = (session_creator or ChiefSessionCreator()).create_session()
        self._coord = tf.train.Coordinator(clean_stop_exception_types=[])
        if self.graph.get_collection("queue_runners"):
            tf.train.start_queue_runners(self._session, self._coord)
        for hook in self._hooks:
            hook.after_create_session(self._session, self._coord)

    def should_stop(self) -> bool:
        if self._closed:
            return True
        self._coord.raise_requested_exception()
        return self._stopped or self._coord.should_stop()

    def run(
        self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None
    ) -> Any:
        if self._stopped:
            raise advised(
                RuntimeError("run was called after the session was told to stop."),
                "Loop with `while not sess.should_stop():`, and call run once in each turn.",
            )
        context = SessionRunContext(SessionRunArgs(fetches, feed_dict), self._session)
        requests = [hook.before_run(context) or SessionRunArgs(None) for hook in self._hooks]
        extra = {at: ask.fetches for at, ask in enumerate(requests) if ask.fetches is not None}
        feeds = _merge_feeds([feed_dict, *(request.feed_dict for request in requests)])
        options = options or next((ask.options for ask in requests if ask.options), None)
        if options and run_metadata is None:
            run_metadata = tf.RunMetadata()
        result, extra = self._session.run((fetches, extra), feeds, options, run_metadata)
        for at, hook in enumerate(self._hooks):
            hook.after_run(context, SessionRunValues(extra.get(at), options, run_metadata))
        self._stopped = context.stop_requested
        return result

    def close(self) -> None:
        self._close(finished=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        """Running out of data is the normal way to finish."""
        finished = kind in (None, OutOfRangeError, StopIteration)
        self._close(finished)
        return finished

    def _close(self, finished: bool) -> None:
        if self._closed:
            raise RuntimeError("The session is closed already.")
        self._closed = True
        try:
            for hook in self._hooks if finished else []:
                hook.end(self._session)
        finally:
            self.graph.finalized = self._was_finalized
            self._coord.request_stop()
            with closing(self._session):
                self._coord.join(stop_grace_period_secs=self._grace, ignore_live_threads=True)


def _merge_feeds(feed_dicts: list[Any]) -> dict[Any, Any]:
    merged: dict[Any, Any] = {}
    for feeds in filter(None, feed_dicts):
        if twice := merged.keys() & feeds.keys():
            raise RuntimeError(f"A hook feeds what is fed already: {list(twice)}")
        merged.update(feeds)
    return merged


class SingularMonitoredSession(MonitoredSession):
    def __init__(
        self,
        hooks: Hooks = None,
        scaffold: Scaffold | None = None,
        master: str = "",
        config: Any = None,
        checkpoint_dir: str | None = None,
        stop_grace_period_secs: float = 120,
        checkpoint_filename_with_path: str | None = None,
    ) -> None:
        source = checkpoint_dir, checkpoint_filename_with_path
        creator = ChiefSessionCreator(scaffold, master, config, *source)
        super().__init__(creator, hooks, stop_grace_period_secs)

    def raw_session(self) -> Any:
        return self._session


def MonitoredTrainingSession(
    master: str = "",
    is_chief: bool = True,
    checkpoint_dir: str | None = None,
    scaffold: Scaffold | None = None,
    hooks: Hooks = None,
    chief_only_hooks: Hooks = None,
    save_checkpoint_secs: float | None = _UNSET,
    save_summaries_steps: int | None = _UNSET,
    save_summaries_secs: float | None = _UNSET,
    config: Any = None,
    stop_grace_period_secs: float = 120,
    log_step_count_steps: int | None = 100,
    *,
    save_checkpoint_steps: int | None = _UNSET,
    summary_dir: str | None = None,
) -> MonitoredSession:
    """A MonitoredSession that keeps checkpoints and summaries in `checkpoint_dir`."""
    require_chief(is_chief)
    scaffold = scaffold or Scaffold()
    summarising = _interval(save_summaries_secs, save_summaries_steps) or {"save_steps": 100}
    saving = _interval(save_checkpoint_secs, save_checkpoint_steps) or {"save_secs": 600}
    standard: list[SessionRunHook] = []
    if logs := summary_dir or checkpoint_dir:
        if log_step_count_steps:
            standard.append(StepCounterHook(log_step_count_steps, output_dir=logs))
        if any(summarising.values()):
            standard.append(SummarySaverHook(output_dir=logs, scaffold=scaffold, **summarising))
    if checkpoint_dir and any(saving.values()):
        standard.append(CheckpointSaverHook(checkpoint_dir, scaffold=scaffold, **saving))
    creator = ChiefSessionCreator(scaffold, master, config, checkpoint_dir)
    every_hook = [*(chief_only_hooks or []), *standard, *(hooks or [])]
    return MonitoredSession(creator, every_hook, stop_grace_period_secs)


def _interval(secs: float | None, steps: int | None) -> dict[str, Any]:
    """A hook's keywords for those of the two that were given."""
    given = {"save_secs": secs, "save_steps": steps}
    return {keyword: value for keyword, value in given.items() if value is not _UNSET}
