"""The hooks that go by the global step: stopping, saving and summarising."""

import os
from collections.abc import Sequence
from typing import Any

from tensorboard.compat.proto.summary_pb2 import Summary

from labrun.engine import nest
from labrun.engine.errors import advised
from labrun.engine.graph import get_default_graph
from labrun.tf._graph_files.messages import write_pbtxt
from labrun.tf._platform import logger
from labrun.tf.summary._writer import FileWriterCache
from labrun.tf.train._global_step import get_global_step
from labrun.tf.train._hooks import (
    SecondOrStepTimer,
    SessionRunArgs,
    SessionRunContext,
    SessionRunHook,
    SessionRunValues,
)


class _StepHook(SessionRunHook):
    def begin(self) -> None:
        self._global_step: Any = get_global_step()
        if self._global_step is None:
            raise advised(
                RuntimeError(f"{type(self).__name__} needs a global step, and the graph has none."),
                "Write step = tf.train.get_or_create_global_step(), and pass it to "
                "minimize(loss, global_step=step).",
            )

    def _step(self, session: Any) -> int:
        return int(session.run(self._global_step))


class StopAtStepHook(_StepHook):
    def __init__(self, num_steps: int | None = None, last_step: int | None = None) -> None:
        if (num_steps is None) == (last_step is None):
            raise ValueError("Give either num_steps or last_step.")
        self._num_steps, self._last_step = num_steps, last_step or 0

    def after_create_session(self, session: Any, coord: Any) -> None:
        if self._num_steps is not None:
            self._last_step = self._step(session) + self._num_steps

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        if self._step(run_context.session) >= self._last_step:
            run_context.request_stop()


class CheckpointSaverListener:
    def begin(self) -> None:
        """Called while ops can still be added to the graph."""

    def before_save(self, session: Any, global_step_value: int) -> None:
        """Called before each save."""

    def after_save(self, session: Any, global_step_value: int) -> bool | None:
        """Return True to stop training."""
        return None

    def end(self, session: Any, global_step_value: int) -> None:
        """Called after the last save."""


class CheckpointSaverHook(_StepHook):
    """Saves at the start, at each interval and at the end."""

    def __init__(
        self,
        checkpoint_dir: str,
        save_secs: float | None = None,
        save_steps: int | None = None,
        saver: Any = None,
        checkpoint_basename: str = "model.ckpt",
        scaffold: Any = None,
        listeners: Sequence[CheckpointSaverListener] | None = None,
    ) -> None:
        if saver and scaffold:
            raise ValueError("Give either saver or scaffold.")
        self._folder = checkpoint_dir
        self._path = os.path.join(checkpoint_dir, checkpoint_basename)
        self._timer = SecondOrStepTimer(save_secs, save_steps)
        self._saver, self._scaffold, self._listeners = saver, scaffold, listeners or []

    def begin(self) -> None:
        super().begin()
        FileWriterCache.get(self._folder)  # which logs the graph
        for listener in self._listeners:
            listener.begin()

    def after_create_session(self, session: Any, coord: Any) -> None:
        if self._saver is None:
            savers = get_default_graph().get_collection("savers")
            if not self._scaffold and len(savers) != 1:
                raise RuntimeError("CheckpointSaverHook needs a saver or a scaffold.")
            self._saver = self._scaffold.saver if self._scaffold else savers[0]
        self._save(session, self._step(session))
        write_pbtxt(session.graph, self._folder)

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        step = self._step(run_context.session)
        if self._timer.should_trigger_for_step(step) and self._save(run_context.session, step):
            run_context.request_stop()

    def end(self, session: Any) -> None:
        step = self._step(session)
        if step != self._timer.last_triggered_step():
            self._save(session, step)
        for listener in self._listeners:
            listener.end(session, step)

    def _save(self, session: Any, step: int) -> bool:
        """Returns whether a listener asks to stop."""
        self._timer.update_last_triggered_step(step)
        logger.info("Saving checkpoints for %d into %s.", step, self._path)
        for listener in self._listeners:
            listener.before_save(session, step)
        self._saver.save(session, self._path, step)
        wishes = [listener.after_save(session, step) for listener in self._listeners]
        return any(wishes)


class _WritingHook(_StepHook):
    def __init__(self, timer: SecondOrStepTimer, output_dir: str | None, writer: Any) -> None:
        self._timer, self._folder, self._writer = timer, output_dir, writer

    def begin(self) -> None:
        super().begin()
        if self._writer is None and self._folder:
            self._writer = FileWriterCache.get(self._folder)


class StepCounterHook(_WritingHook):
    def __init__(
        self,
        every_n_steps: int | None = 100,
        every_n_secs: float | None = None,
        output_dir: str | None = None,
        summary_writer: Any = None,
    ) -> None:
        super().__init__(SecondOrStepTimer(every_n_secs, every_n_steps), output_dir, summary_writer)

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        log_speed(self._timer, self._global_step, run_context.session, self._writer)


def log_speed(timer: SecondOrStepTimer, global_step: Any, session: Any, writer: Any) -> None:
    """When the timer is due, log the steps a second since it last was."""
    step = int(session.run(global_step))
    if timer.should_trigger_for_step(step):
        seconds, steps = timer.update_last_triggered_step(step)
        if seconds and steps:
            tag, speed = f"{global_step.op.name}/sec", steps / seconds
            logger.info("%s: %g", tag, speed)
            if writer:
                writer.add_summary(Summary(value=[{"tag": tag, "simple_value": speed}]), step)


class SummarySaverHook(_WritingHook):
    def __init__(
        self,
        save_steps: int | None = None,
        save_secs: float | None = None,
        output_dir: str | None = None,
        summary_writer: Any = None,
        scaffold: Any = None,
        summary_op: Any = None,
    ) -> None:
        if (scaffold is None) == (summary_op is None):
            raise ValueError("Give either scaffold or summary_op.")
        super().__init__(SecondOrStepTimer(save_secs, save_steps), output_dir, summary_writer)
        self._scaffold, self._summary_op = scaffold, summary_op

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs | None:
        summaries = self._scaffold.summary_op if self._scaffold else self._summary_op
        due = self._timer.should_trigger_for_step(self._step(run_context.session) + 1)
        return SessionRunArgs(summaries) if due and self._writer else None

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        if run_values.results is not None:
            step = self._step(run_context.session)
            self._timer.update_last_triggered_step(step)
            for summary in nest.flatten(run_values.results):
                self._writer.add_summary(summary, step)
