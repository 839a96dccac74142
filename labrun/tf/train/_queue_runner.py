"""Queue runners, which keep a queue filled."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterable
from typing import Any

from labrun.engine import nest
from labrun.engine.call import Call
from labrun.engine.errors import CancelledError, DeadlineExceededError, OutOfRangeError, advised
from labrun.engine.graph import get_default_graph, get_default_session
from labrun.engine.session import Session
from labrun.tf._core.graphs import GraphKeys
from labrun.tf._input.channel import WAKE_EVERY, Channel
from labrun.tf.train._coordinator import Coordinator


class QueueRunner:
    """Runs each enqueue op over and over, in a thread of its own."""

    def __init__(
        self,
        queue: Any = None,
        enqueue_ops: Iterable[Any] | None = None,
        close_op: Any = None,
        cancel_op: Any = None,
        queue_closed_exception_types: Iterable[type[Exception]] | None = None,
    ) -> None:
        self.queue, self.enqueue_ops = queue, list(enqueue_ops or ())
        if queue is None or not self.enqueue_ops:
            raise ValueError("A QueueRunner needs a queue and a list of enqueue ops.")
        self.name = queue.name
        self.close_op = queue.close() if close_op is None else close_op
        self.cancel_op = queue.close(True) if cancel_op is None else cancel_op
        self.queue_closed_exception_types = tuple(queue_closed_exception_types or [OutOfRangeError])
        self.exceptions_raised: list[Exception] = []

    def create_threads(
        self,
        sess: Any,
        coord: Coordinator | None = None,
        daemon: bool = False,  # they always are: no runner keeps a finished program alive
        start: bool = False,
    ) -> list[threading.Thread]:
        filling = _Filling(self, sess, coord)
        if self in filling.channel.runners:
            return []
        filling.channel.runners.add(self)
        self.exceptions_raised = []
        threads = [threading.Thread(target=job, daemon=True) for job in self._jobs(filling)]
        for thread in threads:
            thread.name = f"QueueRunnerThread-{self.name}"
            if coord:
                coord.register_thread(thread)
            if start:
                thread.start()
        return threads

    def _jobs(self, filling: _Filling) -> list[Callable[[], None]]:
        def repeat(step: Callable[[], bool]) -> Callable[[], None]:
            def job() -> None:
                while not filling.should_stop() and step():
                    pass

            return job

        jobs = [repeat(filling.step(op)) for op in self.enqueue_ops]
        return [*jobs, filling.cancel_on_stop] if filling.coord else jobs


class OnDemandRunner(QueueRunner):
    """Has no threads: whoever dequeues runs the enqueue ops, as often as that takes.

    Python's threads take turns at one lock, so they would only slow the training step down.
    """

    def _jobs(self, filling: _Filling) -> list[Callable[[], None]]:
        filling.channel.add_suppliers(map(filling.step, self.enqueue_ops))
        return []


class _Filling:
    """One runner at work in one session."""

    def __init__(self, runner: QueueRunner, session: Any, coord: Coordinator | None) -> None:
        self.runner, self.session, self.coord = runner, session, coord
        queue = session.graph.as_graph_element(runner.queue.queue_ref).op
        self.channel: Channel = session.state.setdefault(queue, queue.definition.create())
        self._unfinished = len(runner.enqueue_ops)
        self._lock = threading.Lock()

    def _call(self, op: Any) -> Call:
        """Not through Session.run, as these are no steps of the program's to record."""
        ops = [self.session.graph.as_graph_element(one) for one in nest.flatten(op)]
        return Call(self.session.state, ops, [], self.session.rewrite)

    def should_stop(self) -> bool:
        return self.session.closed or bool(self.coord and self.coord.should_stop())

    def step(self, op: Any) -> Callable[[], bool]:
        """A function that enqueues once, and tells whether it can be called again."""
        enqueue = self._call(op).run

        def step() -> bool:
            try:
                enqueue(())
            except DeadlineExceededError:
                raise  # a wait without hope, in the program's own thread
            except Exception as error:
                self._end(error)
                return False
            return True

        return step

    def _end(self, error: Exception) -> None:
        if isinstance(error, (CancelledError, *self.runner.queue_closed_exception_types)):
            # The queue before this one may have ended by a failure, which explains this end too.
            self.channel.failure = self.channel.failure or error.__cause__
            with self._lock:
                self._unfinished -= 1
                last = not self._unfinished
            if last and not self.session.closed:
                self._call(self.runner.close_op).run(())
            return
        self.channel.failure = error
        self.channel.close(cancel_pending_enqueues=True)
        if self.coord and not self.coord.joined:
            self.coord.request_stop(error)
        else:
            self.runner.exceptions_raised.append(error)
            print(f"Filling the queue '{self.runner.name}' failed: {error}", file=sys.stderr)

    def cancel_on_stop(self) -> None:
        while self.coord and not self.should_stop():
            self.coord.wait_for_stop(WAKE_EVERY)
        if not self.session.closed:
            self._call(self.runner.cancel_op).run(())


def add_queue_runner(qr: QueueRunner, collection: str = GraphKeys.QUEUE_RUNNERS) -> None:
    get_default_graph().add_to_collection(collection, qr)


def start_queue_runners(
    sess: Any = None,
    coord: Coordinator | None = None,
    daemon: bool = True,
    start: bool = True,
    collection: str = GraphKeys.QUEUE_RUNNERS,
) -> list[threading.Thread]:
    sess = sess or get_default_session()
    if sess is None:
        raise advised(
            ValueError("start_queue_runners needs a session, and there is no default session."),
            "Write tf.train.start_queue_runners(sess=sess, coord=coord).",
        )
    if not isinstance(sess, Session):
        if hasattr(sess, "should_stop"):  # a monitored session has started them already
            return []
        raise TypeError(f"Expected a tf.Session as sess, found {type(sess).__name__}.")
    runners = sess.graph.get_collection(collection)
    return [t for runner in runners for t in runner.create_threads(sess, coord, daemon, start)]
