"""Hooks: code that a MonitoredSession calls around each `run`."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from labrun.engine.errors import advised
from labrun.tf._platform import logger


class SessionRunArgs(NamedTuple):
    fetches: Any
    feed_dict: Any = None
    options: Any = None


class SessionRunValues(NamedTuple):
    results: Any
    options: Any
    run_metadata: Any


class SessionRunContext:
    def __init__(self, original_args: SessionRunArgs, session: Any) -> None:
        self.original_args = original_args
        self.session = session
        self.stop_requested = False

    def request_stop(self) -> None:
        self.stop_requested = True


class SessionRunHook:
    def begin(self) -> None:
        """Called while ops can still be added to the graph."""

    def after_create_session(self, session: Any, coord: Any) -> None:
        """Called once the variables are initialised or restored."""

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs | None:
        """Return what else to fetch and to feed in this run."""
        return None

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        """Called with the results of what `before_run` asked for."""

    def end(self, session: Any) -> None:
        """Called before the session closes, unless an error is closing it."""


class SecondOrStepTimer:
    def __init__(self, every_secs: float | None = None, every_steps: int | None = None) -> None:
        if (every_secs is None) == (every_steps is None):
            raise ValueError("Give either a number of seconds or a number of steps.")
        self._every_secs, self._every_steps = every_secs, every_steps
        self.reset()

    def reset(self) -> None:
        self._step: int | None = None
        self._time = 0.0

    def last_triggered_step(self) -> int | None:
        return self._step

    def should_trigger_for_step(self, step: int) -> bool:
        if self._step is None or step == self._step:
            return self._step is None
        if self._every_secs is not None:
            return time.perf_counter() - self._time >= self._every_secs
        return step - self._step >= (self._every_steps or 0)

    def update_last_triggered_step(self, step: int) -> tuple[float, int] | tuple[None, None]:
        """The seconds and the steps since the last time, if there was one."""
        last_time, last_step = self._time, self._step
        self._time, self._step = time.perf_counter(), step
        return (None, None) if last_step is None else (self._time - last_time, step - last_step)


class LoggingTensorHook(SessionRunHook):
    def __init__(
        self,
        tensors: Any,
        every_n_iter: int | None = None,
        every_n_secs: float | None = None,
        at_end: bool = False,
        formatter: Callable[[dict[Any, Any]], str] | None = None,
    ) -> None:
        if every_n_iter is not None and every_n_iter < 1:
            raise ValueError(f"every_n_iter must be at least 1, not {every_n_iter}.")
        end_only = at_end and every_n_iter is every_n_secs is None
        self._timer = None if end_only else SecondOrStepTimer(every_n_secs, every_n_iter)
        self._tensors = (
            {label: tensors[label] for label in sorted(tensors)}
            if isinstance(tensors, dict)
            else {tensor: tensor for tensor in tensors}
        )
        self._at_end, self._formatter = at_end, formatter

    def begin(self) -> None:
        self._runs = 0
        if self._timer:
            self._timer.reset()

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs | None:
        due = self._timer and self._timer.should_trigger_for_step(self._runs)
        return SessionRunArgs(self._tensors) if due else None

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        if run_values.results is not None:
            self._log(run_values.results)
        self._runs += 1

    def end(self, session: Any) -> None:
        if self._at_end:
            self._log(session.run(self._tensors))

    def _log(self, values: dict[Any, Any]) -> None:
        seconds = self._timer.update_last_triggered_step(self._runs)[0] if self._timer else None
        with np.printoptions(suppress=True):
            if self._formatter:
                line = self._formatter(values)
            else:
                line = ", ".join(f"{label} = {value!s}" for label, value in values.items())
                line += "" if seconds is None else f" ({seconds:.3f} sec)"
        logger.info("%s", line)


class NanLossDuringTrainingError(RuntimeError):
    pass


class NanTensorHook(SessionRunHook):
    def __init__(self, loss_tensor: Any, fail_on_nan_loss: bool = True) -> None:
        self._loss, self._fail = loss_tensor, fail_on_nan_loss

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
        return SessionRunArgs(self._loss)

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        if not np.isnan(run_values.results):
            return
        if self._fail:
            raise advised(
                NanLossDuringTrainingError("The loss became NaN during training."),
                "Try a lower learning rate, and look for a log or a division that can reach 0.",
            )
        logger.warning("The loss became NaN, so training stops.")
        run_context.request_stop()


class FeedFnHook(SessionRunHook):
    def __init__(self, feed_fn: Callable[[], dict[Any, Any]]) -> None:
        self.feed_fn = feed_fn

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
        return SessionRunArgs(None, self.feed_fn())


class FinalOpsHook(SessionRunHook):
    def __init__(self, final_ops: Any, final_ops_feed_dict: Any = None) -> None:
        self._fetches, self._feeds = final_ops, final_ops_feed_dict
        self.final_ops_values: Any = None

    def end(self, session: Any) -> None:
        if self._fetches is not None:
            self.final_ops_values = session.run(self._fetches, self._feeds)
