"""The Coordinator, through which threads agree to stop."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from labrun.engine.errors import OutOfRangeError
from labrun.tf._input.channel import WAKE_EVERY


class Coordinator:
    def __init__(self, clean_stop_exception_types: Iterable[type] | None = None) -> None:
        given = clean_stop_exception_types
        self._clean = (OutOfRangeError,) if given is None else tuple(given)
        self._lock = threading.Lock()
        self._stop = threading.Event()
        self._error: BaseException | None = None
        self._threads: set[threading.Thread] = set()
        self.joined = False

    def request_stop(self, ex: Any = None) -> None:
        """Ask all to stop. `join` raises the first request's exception, or `sys.exc_info()`."""
        error = ex[1] if isinstance(ex, tuple) else ex
        if isinstance(error, self._clean):
            error = None
        with self._lock:
            if self.joined and error is not None:
                raise error  # nobody is left to collect it
            if not self._stop.is_set():
                self._error = error
                self._stop.set()

    def clear_stop(self) -> None:
        with self._lock:
            self.joined, self._error = False, None
            self._stop.clear()

    def should_stop(self) -> bool:
        return self._stop.is_set()

    @contextmanager
    def stop_on_exception(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self.request_stop(error)

    def wait_for_stop(self, timeout: float | None = None) -> bool:
        end = time.monotonic() + (float("inf") if timeout is None else timeout)
        while not self._stop.wait(min(WAKE_EVERY, end - time.monotonic())):
            if time.monotonic() >= end:
                return False
        return True

    def register_thread(self, thread: threading.Thread) -> None:
        with self._lock:
            self._threads.add(thread)

    def join(
        self,
        threads: Iterable[threading.Thread] | None = None,
        stop_grace_period_secs: float = 120,
        ignore_live_threads: bool = False,
    ) -> None:
        """Wait for the threads: without limit until a stop is requested, then for the grace."""
        with self._lock:
            running = [*self._threads.union(threads or ())]
        end = float("inf")
        while (running := [t for t in running if t.is_alive()]) and time.monotonic() < end:
            if self.should_stop():
                end = min(end, time.monotonic() + stop_grace_period_secs)
            running[0].join(WAKE_EVERY)
        with self._lock:
            self.joined, self._threads = True, set()
        self.raise_requested_exception()
        if running and not ignore_live_threads:
            names = ", ".join(thread.name for thread in running)
            raise RuntimeError(f"These threads still run although asked to stop: {names}.")

    def raise_requested_exception(self) -> None:
        if self._error is not None:
            raise self._error
