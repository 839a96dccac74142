"""tf.train.Supervisor, the forerunner of MonitoredTrainingSession."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from labrun import tf
from labrun.engine.graph import Graph, get_default_graph
from labrun.tf._graph_files.messages import write_pbtxt
from labrun.tf.summary._writer import FileWriter
from labrun.tf.train._global_step import get_global_step
from labrun.tf.train._hooks import SecondOrStepTimer
from labrun.tf.train._scaffold import default_part, prepare, require_chief
from labrun.tf.train._step_hooks import log_speed


class Supervisor:
    """Gets a session ready, then saves and summarises in the background. None turns a part off."""

    USE_DEFAULT: Any = 0

    def __init__(
        self,
        graph: Graph | None = None,
        ready_op: Any = USE_DEFAULT,
        *,
        is_chief: bool = True,
        init_op: Any = USE_DEFAULT,
        init_feed_dict: Any = None,
        local_init_op: Any = USE_DEFAULT,
        logdir: str | None = None,
        summary_op: Any = USE_DEFAULT,
        saver: Any = USE_DEFAULT,
        global_step: Any = USE_DEFAULT,
        save_summaries_secs: float = 120,
        save_model_secs: float = 600,
        stop_grace_secs: float = 120,
        checkpoint_basename: str = "model.ckpt",
        summary_writer: Any = USE_DEFAULT,
        init_fn: Callable[[Any], object] | None = None,
    ) -> None:
        def chosen(given: Any, part: str) -> Any:
            return default_part(part) if given is self.USE_DEFAULT else given

        require_chief(is_chief)
        self._graph = graph or get_default_graph()
        with self._graph.as_default():
            self.ready_op = chosen(ready_op, "ready_op")
            self.init_op = chosen(init_op, "init_op")
            self.local_init_op = chosen(local_init_op, "local_init_op")
            self.saver = chosen(saver, "saver")
            self.summary_op = chosen(summary_op, "summary_op")
            self.global_step = get_global_step() if global_step is self.USE_DEFAULT else global_step
        if summary_writer is self.USE_DEFAULT:
            summary_writer = FileWriter(logdir) if logdir else None
        self.summary_writer = summary_writer
        self.is_chief, self.init_feed_dict, self.init_fn = is_chief, init_feed_dict, init_fn
        self.save_summaries_secs, self.save_model_secs = save_summaries_secs, save_model_secs
        self.save_path = os.path.join(logdir, checkpoint_basename) if logdir else None
        self.coord = tf.train.Coordinator()
        self._logdir, self._grace = logdir, stop_grace_secs
        self._graph.finalize()

    @contextmanager
    def managed_session(
        self,
        master: str = "",
        config: Any = None,
        start_standard_services: bool = True,
        close_summary_writer: bool = True,
    ) -> Iterator[Any]:
        session = self.prepare_or_wait_for_session(
            master, config, start_standard_services=start_standard_services
        )
        try:
            with self.coord.stop_on_exception():
                yield session
        finally:
            try:
                self.stop(close_summary_writer=close_summary_writer)
            finally:
                session.close()

    def prepare_or_wait_for_session(
        self, master: str = "", config: Any = None, *, start_standard_services: bool = True
    ) -> Any:
        self.coord.clear_stop()
        session = prepare(tf.Session(master, self._graph, config), self, self._logdir)
        if self._logdir:
            write_pbtxt(self._graph, self._logdir)
        if self.summary_writer:
            self.summary_writer.reopen()
            self.summary_writer.add_graph(self._graph)
        if start_standard_services:
            self.start_standard_services(session)
            self.start_queue_runners(session)
        return session

    def start_standard_services(self, sess: Any) -> list[threading.Thread]:
        if not self._logdir:
            return []
        timer = SecondOrStepTimer(every_secs=0)

        def summarise() -> None:
            if self.summary_op is not None:
                self.summary_computed(sess, sess.run(self.summary_op))
            if self.global_step is not None:
                log_speed(timer, self.global_step, sess, self.summary_writer)

        def save() -> None:
            self.saver.save(sess, self.save_path, self.global_step)

        services = [
            (self.summary_writer and self.save_summaries_secs, summarise),
            (self.saver and self.save_model_secs, save),
        ]
        return [self.loop(seconds, service) for seconds, service in services if seconds]

    def start_queue_runners(
        self, sess: Any, queue_runners: Sequence[Any] | None = None
    ) -> list[threading.Thread]:
        if queue_runners is None:
            queue_runners = self._graph.get_collection("queue_runners")
        return [
            thread
            for runner in queue_runners
            for thread in runner.create_threads(sess, self.coord, daemon=True, start=True)
        ]

    def loop(
        self,
        timer_interval_secs: float | None,
        target: Callable[..., object],
        args: Sequence[Any] | None = None,
        kwargs: dict[str, Any] | None = None,
    ) -> threading.Thread:
        """Call `target` now and after each interval, in a thread, until the Supervisor stops."""

        def repeat() -> None:
            with self.coord.stop_on_exception():
                while True:
                    target(*(args or ()), **(kwargs or {}))
                    if self.coord.wait_for_stop(timer_interval_secs or 0):
                        break

        thread = threading.Thread(target=repeat, daemon=True)
        self.coord.register_thread(thread)
        thread.start()
        return thread

    def summary_computed(self, sess: Any, summary: Any, global_step: int | None = None) -> None:
        if self.summary_writer is None:
            raise RuntimeError("This Supervisor has no logdir to write summaries in.")
        if global_step is None and self.global_step is not None:
            global_step = sess.run(self.global_step)
        self.summary_writer.add_summary(summary, global_step)

    def should_stop(self) -> bool:
        return bool(self.coord.should_stop())

    def request_stop(self, ex: BaseException | None = None) -> None:
        self.coord.request_stop(ex)

    def stop(
        self, threads: Sequence[threading.Thread] | None = None, close_summary_writer: bool = True
    ) -> None:
        """Wait for the threads, and raise the first error that any of them reported."""
        self.coord.request_stop()
        try:
            self.coord.join(threads, stop_grace_period_secs=self._grace)
        finally:
            if close_summary_writer and self.summary_writer:
                self.summary_writer.close()
