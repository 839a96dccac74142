import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import labrun.tf as tf
from labrun.tf._input import channel


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(channel, "PATIENCE", 0)


@pytest.fixture
def while_waiting(impatient, monkeypatch):
    """Has an action follow a wait's first look around, so that no test relies on a delay."""
    look_around = channel.Channel._check_hope
    released = threading.Event()
    bystander = threading.Thread(target=released.wait)  # any thread that runs gives hope
    bystander.start()

    def arrange(action):
        def look_then_act(*arguments):
            monkeypatch.setattr(channel.Channel, "_check_hope", look_around)
            look_around(*arguments)
            action()

        monkeypatch.setattr(channel.Channel, "_check_hope", look_then_act)

    yield arrange
    released.set()
    bystander.join()


def run(source):
    program = f"import threading, labrun.tf as tf\nq = tf.FIFOQueue(1, tf.int32)\n{source}"
    return subprocess.run(
        [sys.executable, "-c", program], capture_output=True, encoding="utf-8", timeout=60
    )


def test_runners_that_were_never_started_are_named_and_can_be_started_then(sess, impatient):
    batch = tf.train.batch(tf.train.slice_input_producer([[1, 2]], shuffle=False), 3)
    with pytest.raises(tf.errors.DeadlineExceededError, match="never started") as caught:
        sess.run(batch)
    assert "start_queue_runners" in caught.value.__notes__[0]
    tf.train.start_queue_runners(sess)
    assert sess.run(batch).tolist() == [1, 2, 1]


@pytest.mark.parametrize(("ops", "state"), [("q.dequeue()", "empty"), ("q.enqueue(1)", "full")])
def test_a_wait_that_no_thread_could_end_is_an_error(ops, state):
    result = run(f"s = tf.Session()\nfor _ in 'ab': s.run({ops})")
    assert f"'fifo_queue' is {state}, and no thread" in result.stderr


def test_threads_do_not_keep_the_program_alive():
    result = run(
        "s, put = tf.Session(), q.enqueue(1)\n"
        "tf.train.QueueRunner(q, [put]).create_threads(s, start=True)\n"
        "print(s.run(q.dequeue()))\n"
        "threading.Thread(target=lambda: [s.run(put) for _ in 'abc']).start()"
    )
    assert (result.returncode, result.stdout) == (0, "1\n")


def test_a_slow_thread_is_waited_for(sess, while_waiting):
    queue = tf.FIFOQueue(1, tf.int32)
    while_waiting(threading.Thread(target=sess.run, args=[queue.enqueue(5)]).start)
    assert sess.run(queue.dequeue()) == 5


def test_ctrl_c_gets_through_a_dequeue_and_loses_nothing(sess, while_waiting):
    queue = tf.FIFOQueue(2, tf.int32, [[]])
    sess.run(queue.enqueue(5))
    # On Windows, Ctrl-C wakes no waiting thread: it is raised when the thread wakes by itself.
    while_waiting(lambda: signal.default_int_handler(signal.SIGINT, None))
    with pytest.raises(KeyboardInterrupt):
        sess.run(queue.dequeue_many(2))
    assert sess.run(queue.dequeue()) == 5


def test_closing_the_session_ends_a_wait(sess, while_waiting):
    item = tf.FIFOQueue(1, tf.int32).dequeue()
    while_waiting(threading.Thread(target=sess.close).start)
    with pytest.raises(tf.errors.CancelledError):
        sess.run(item)


def test_an_enqueue_that_waits_for_room_outlasts_a_close(sess):
    queue = tf.FIFOQueue(2, tf.int32, [[]])
    threading.Thread(target=sess.run, args=[queue.enqueue_many([np.arange(9)])]).start()
    assert sess.run(queue.dequeue()) == 0
    sess.run(queue.close())
    assert sess.run(queue.dequeue_up_to(20)).tolist() == [*range(1, 9)]


def test_an_early_end_names_the_failure_behind_it(sess):
    batch = tf.train.batch(tf.train.slice_input_producer([[1, 2]], num_epochs=1), 2)
    coord = tf.train.Coordinator()
    threads = tf.train.start_queue_runners(sess, coord)
    with pytest.raises(tf.errors.OutOfRangeError, match=r"uninitialized .*epochs") as caught:
        sess.run(batch)
    assert "local_variables_initializer" in caught.value.__notes__[0]
    with pytest.raises(tf.errors.FailedPreconditionError):
        coord.join(threads)


@pytest.mark.parametrize("shape", [[2], [3, 2]])
def test_a_queue_keeps_a_variables_value_of_the_moment(sess, shape):
    queue, variable = tf.FIFOQueue(2, tf.float32), tf.Variable([1.0, 2.0])
    put = queue.enqueue(tf.broadcast_to(variable, shape))
    for op in (variable.initializer, put, variable.assign_add([1.0, 1.0])):
        sess.run(op)
    assert (sess.run(queue.dequeue()) == [1, 2]).all()


def test_shuffle_batch_mixes_beyond_one_batch(sess):
    number = tf.train.range_input_producer(500, shuffle=False).dequeue()
    batch = tf.train.shuffle_batch([number], 50, capacity=300, min_after_dequeue=0, seed=1)
    tf.train.start_queue_runners(sess)
    assert 100 < sess.run(batch).max() < 350
