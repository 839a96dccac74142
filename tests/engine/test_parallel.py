"""Sharing work among the cores, when something else happens in the middle of it."""

import multiprocessing
import os
import threading
import time
import weakref

import numpy as np
import pytest

from labrun.engine import memory, parallel

needs_helper = pytest.mark.skipif(not parallel._HELPERS, reason="There is one core.")


def test_an_error_in_a_piece_reaches_the_caller_after_all_pieces_are_done():
    done = []

    def work(item):
        done.append(item)
        return 1 / item

    with pytest.raises(ZeroDivisionError):
        parallel.for_each(work, range(-50, 50))
    assert sorted(done) == list(range(-50, 50))


@needs_helper
def test_no_piece_is_still_at_work_after_ctrl_c():
    begun, ended, helped = [], [], threading.Event()

    def work(item):
        if threading.current_thread() is threading.main_thread():
            helped.wait(60)
            raise KeyboardInterrupt
        begun.append(item)
        helped.set()
        time.sleep(0.05)
        ended.append(item)

    with pytest.raises(KeyboardInterrupt):
        parallel.for_each(work, range(200))
    assert sorted(ended) == sorted(begun)
    assert 0 < len(ended) < 199


@needs_helper
def test_a_total_is_added_in_order_whichever_piece_ends_first():
    third_begun = threading.Event()

    def term(item):
        if item == 0:
            third_begun.wait(60)
        if item == 3:
            third_begun.set()
        return np.array([[1.0, 1e30, -1e30, 0.5][item]])

    assert parallel.total(parallel.for_each, term, range(4)) == 0.5


def test_a_total_lets_go_of_the_terms_that_it_has_added():
    made, alive = [], []

    def term(item):
        alive.append(sum(ref() is not None for ref in made))
        made.append(weakref.ref(array := np.full(2, item)))
        return array

    found = parallel.total(lambda function, items: list(map(function, items)), term, range(20))
    assert found.tolist() == [190, 190]
    assert max(alive) == 1


def meet():
    """Ends well only if two threads work at once."""
    barrier = threading.Barrier(2, timeout=20)
    memory.empty((memory.POOLED_FROM,), np.dtype(np.uint8))
    parallel.for_each_product(lambda _: barrier.wait(), range(2))


@needs_helper
@pytest.mark.skipif(not hasattr(os, "fork"), reason="There is no fork.")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_has_its_own_helpers_and_locks():
    meet()
    child = multiprocessing.get_context("fork").Process(target=meet)
    with parallel._blas_lock, memory._lock:  # as a thread in the middle of a step would
        starter = threading.Thread(target=child.start)
        starter.start()
        starter.join()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


@needs_helper
def test_a_signal_handler_can_run_a_step_in_the_middle_of_one():
    def interrupted():
        with parallel._blas_lock, memory._lock:
            meet()

    thread = threading.Thread(target=interrupted, daemon=True)
    thread.start()
    thread.join(60)
    assert not thread.is_alive()
