"""Nothing that was logged is lost, however the program ends."""

import os
import signal
from pathlib import Path

import pytest

from labrun.events import event_files, read_events, read_logs
from labrun.runner.logs import find_runs
from tests.runner.programs import command, save, start

LOG_STEPS = """
writer, sess = tf.summary.FileWriter("log"), tf.Session()
summary = tf.summary.scalar("loss", 1.0)
for step in range({}):
    writer.add_summary(sess.run(summary), step)
"""
KEEP_RUNNING = "print('logged', flush=True)\nwhile True:\n    sess.run(summary)"

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or limits")


def assert_both_files_hold(steps):
    for folder in ("log", "logs"):
        (log,) = read_logs(Path(folder))
        assert log.scalars["loss"].steps == list(range(steps))


@pytest.mark.parametrize("ending", ["", "1 / 0", "import os; os._exit(0)"])
def test_a_forgotten_close_or_an_exception(ending):
    command("run", save(LOG_STEPS.format(100) + ending))
    assert_both_files_hold(100)


def test_kill():
    with start("run", save(LOG_STEPS.format(100) + KEEP_RUNNING)) as process:
        process.stdout.readline()
        process.kill()
    assert_both_files_hold(100)


@posix_only
def test_ctrl_c_says_where_the_logs_are():
    with start("run", save(LOG_STEPS.format(100) + KEEP_RUNNING)) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, stderr = process.communicate(timeout=60)
    assert process.returncode == 130
    assert find_runs(Path("logs"))[0].name in stderr
    assert "Traceback" not in stderr
    assert_both_files_hold(100)


@posix_only
def test_a_full_disk_is_one_message_and_leaves_whole_records():
    limit = (
        "import resource, sys\n"
        "sys.dont_write_bytecode = True\n"  # Python 3.11 would keep a .pyc that the limit cut short
        "resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))"
    )
    done = command("run", save(limit + LOG_STEPS.format(1000)))
    assert done.returncode == 1
    assert done.stderr.count("ResourceExhaustedError") == 1
    assert "OSError" not in done.stderr
    for path in event_files(Path()):
        assert len(list(read_events(path))) > 100


def test_eight_runs_at_once_get_eight_folders():
    program = save(LOG_STEPS.format(10))
    for process in [start("run", program) for _ in range(8)]:
        process.communicate(timeout=120)
        assert process.returncode == 0
    runs = find_runs(Path("logs"))
    assert [read_logs(run)[0].last_step for run in runs] == [9] * 8
    assert len(event_files(Path("log"))) == 8


def test_several_threads_share_a_writer():
    text = """
import threading
for _ in range(4):
    threading.Thread(
        target=lambda: [writer.add_summary(sess.run(summary), n) for n in range(200)]
    ).start()
"""
    assert command("run", save(LOG_STEPS.format(0) + text)).returncode == 0
    assert len(read_logs(Path("logs"))[0].scalars["loss"].steps) == 800


def test_a_reader_that_leaves_early_is_quiet():
    with start("run", save("while True: print('line')")) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == ""
