"""A queue as one session holds it: its elements, and the threads that wait on it."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from labrun.engine.errors import CancelledError, DeadlineExceededError, OutOfRangeError, advised
from labrun.engine.graph import Operation
from labrun.tf._input.elements import Element, random_words

WAKE_EVERY = 0.1  # seconds; on Windows, Ctrl-C reaches a waiting thread only when its wait ends
PATIENCE = 1.0  # seconds; after that a wait is checked for whether it can ever end
_MIXED_AMONG = 1000  # elements, at least, where a shuffling queue is filled on demand

_waiting_since: dict[threading.Thread, float] = {}


class Channel:
    """First in, first out."""

    reserve = 0  # elements that stay behind until the queue is closed
    lookahead = 0  # elements that suppliers add beyond those wanted

    def __init__(self, op: Operation) -> None:
        self.op = op
        self.capacity = op.attrs["capacity"] if op.attrs["capacity"] >= 0 else float("inf")
        self.items: Any = deque()
        self.closed = False
        self.failure: BaseException | None = None  # what stopped a runner
        self.runners: set[object] = set()  # those that were started
        # Each adds some elements when called, or returns False. A thread that dequeues calls them.
        self.suppliers: deque[Callable[[], bool]] = deque()
        self._cancelled = self._session_closed = False
        self._putting = 0  # enqueues that wait for room
        self._lock = threading.RLock()
        self._changed = threading.Condition(self._lock)

    def _pop(self, count: int) -> list[Element]:
        return [self.items.popleft() for _ in range(count)]

    def put(self, elements: Iterable[Element]) -> None:
        with self._lock:
            if self.closed:
                raise self._cancellation()
            if self.suppliers:  # their thread is the one that would make room
                self.items.extend(elements)
                return
            for element in elements:
                if len(self.items) >= self.capacity:
                    self._wait(lambda: len(self.items) < self.capacity or self._cancelled, "full")
                    if self._cancelled:
                        raise self._cancellation()
                self.items.append(element)
            self._changed.notify_all()

    def take(self, count: int, or_fewer: bool = False) -> list[Element]:
        taken: list[Element] = []
        with self._lock:
            try:
                while True:
                    self._supply(count - len(taken))
                    taken += self._pop(min(count - len(taken), self._available()))
                    if len(taken) == count or self._session_closed:
                        break
                    if self.closed and not self._is_being_filled():
                        break
                    self._wait(self._can_go_on, "empty")
                if self._session_closed:
                    raise self._cancellation()
                if len(taken) < count and not (taken and or_fewer):
                    raise self._exhaustion(count, len(taken))
            except BaseException:
                self.items = type(self.items)([*taken, *self.items])
                raise
            if not self.suppliers:
                self._changed.notify_all()
        return taken

    def _available(self) -> int:
        return max(0, len(self.items) - (0 if self.closed else self.reserve))

    def _is_being_filled(self) -> bool:
        """Whether an enqueue still waits for room. It may finish although the queue is closed."""
        return bool(self._putting) and not self._cancelled

    def _can_go_on(self) -> bool:
        ended = self.closed and not self._is_being_filled()
        return bool(self._available() or self.suppliers or ended)

    def _supply(self, count: int) -> None:
        wanted = count + self.reserve + self.lookahead
        while self.suppliers and len(self.items) < wanted and not self.closed:
            if self.suppliers[0]():
                self.suppliers.rotate(-1)
            else:
                self.suppliers.popleft()

    def add_suppliers(self, suppliers: Iterable[Callable[[], bool]]) -> None:
        with self._lock:
            self.suppliers.extend(suppliers)
            self._changed.notify_all()

    def close(self, cancel_pending_enqueues: bool = False) -> None:
        with self._lock:
            self.closed = True
            self._cancelled |= cancel_pending_enqueues
            self._changed.notify_all()

    def cancel(self) -> None:
        """Called as the session closes. It takes no lock, which a waiting supplier could hold."""
        self.closed = self._cancelled = self._session_closed = True

    def _wait(self, ready: Callable[[], bool], state: str) -> None:
        thread = threading.current_thread()
        _waiting_since[thread] = start = time.monotonic()
        self._putting += state == "full"
        self._changed.notify_all()
        try:
            while not self._changed.wait_for(ready, WAKE_EVERY):
                if not thread.daemon and time.monotonic() - start > PATIENCE:
                    self._check_hope(state)
        finally:
            self._putting -= state == "full"
            del _waiting_since[thread]

    def _check_hope(self, state: str) -> None:
        runners = self.op.graph.get_collection("queue_runners")
        if state == "empty" and not self.runners and any(map(self._is_mine, runners)):
            reason = "its queue runner was never started"
            advice = (
                "Before the first sess.run that reads from it, add:\n"
                "coord = tf.train.Coordinator()\n"
                "threads = tf.train.start_queue_runners(sess=sess, coord=coord)"
            )
        elif all(waited > PATIENCE for waited in _waits()):
            reason = "no thread is running that could change that"
            advice = (
                "Enqueue more first, or start a QueueRunner."
                if state == "empty"
                else "Dequeue first, or give the queue a larger capacity."
            )
        else:
            return
        if state == "empty" and self.items:
            state = f"down to min_after_dequeue={self.reserve}"
        message = f"This would wait forever: the queue '{self.op.name}' is {state}, and {reason}."
        raise advised(DeadlineExceededError(None, None, message), advice)

    def _is_mine(self, runner: Any) -> bool:
        return getattr(runner, "name", None) == self.op.name

    def _cancellation(self) -> CancelledError:
        what = "Its session" if self._session_closed else "It"
        return CancelledError(
            None, None, f"Cannot use the queue '{self.op.name}'. {what} is closed."
        )

    def _exhaustion(self, wanted: int, found: int) -> OutOfRangeError:
        message = f"The queue '{self.op.name}' is closed, with {found} of {wanted} elements left."
        if self.failure is None:
            advice = "The input has ended. Catch tf.errors.OutOfRangeError to leave the loop."
            return advised(OutOfRangeError(None, None, message), advice)
        error = OutOfRangeError(None, None, f"{message} Filling it failed: {self.failure}")
        error.__cause__ = self.failure
        for note in getattr(self.failure, "__notes__", ()):
            error.add_note(note)
        return error


class ShuffleChannel(Channel):
    def __init__(self, op: Operation) -> None:
        super().__init__(op)
        self.items = []
        self.reserve = op.attrs["min_after_dequeue"]
        self.lookahead = int(max(0, min(self.capacity - self.reserve, _MIXED_AMONG)))
        self._words = random_words(op.attrs["seed"], op.attrs["seed2"])

    def _pop(self, count: int) -> list[Element]:
        items, taken = self.items, []
        for _ in range(count):
            place = next(self._words) % len(items)
            items[place], items[-1] = items[-1], items[place]
            taken.append(items.pop())
        return taken


def _waits() -> Iterator[float]:
    """For how long each live thread has been waiting on a queue."""
    now = time.monotonic()
    return (now - _waiting_since.get(t, now) for t in threading.enumerate() if t.is_alive())
