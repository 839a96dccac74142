import signal
import socket

import pytest
from click.testing import CliRunner

from labrun.board import server
from labrun.cli import main
from labrun.commands import board as command
from labrun.runner.logs import RunFolder
from tests.board.support import (
    ask,
    eventually,
    fetch,
    is_free,
    losses,
    needs_signals,
    serving,
    write_scalars,
)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make_run(tmp_path, name, values, writer="."):
    folder = RunFolder(tmp_path / "logs", name).create()
    write_scalars(folder / writer, values)
    return folder.relative_to(tmp_path / "logs").as_posix()


def refusal(*arguments):
    result = CliRunner().invoke(main, ["board", *arguments])
    assert result.exit_code != 0
    return result.stderr


def test_all_runs_are_labruns_own_each_once_and_new_ones_join(tmp_path):
    runs = [make_run(tmp_path, "4-1", [1]), make_run(tmp_path, "mine", [2])]
    write_scalars(tmp_path / "logs", [2])
    write_scalars(tmp_path / "logs/mine/train", [2])
    with serving("board", cwd=tmp_path) as (_, url, _):
        assert sorted(ask(url, "runs")) == runs
        later = make_run(tmp_path, "5-1", [3])
        eventually(lambda: later in ask(url, "runs"))


@pytest.mark.parametrize(("name", "typed"), [("4-1", "4_1"), ("mine", "mine.py")])
def test_a_lab_or_a_program_means_its_latest_run(tmp_path, name, typed):
    make_run(tmp_path, name, [1])
    make_run(tmp_path, name, [2])
    with serving("board", typed, cwd=tmp_path) as (_, url, _):
        assert losses(url) == [2]


def test_a_part_means_the_latest_run_that_has_it(tmp_path):
    make_run(tmp_path, "3-4", [1], writer="3-4.1")
    make_run(tmp_path, "3-4", [2], writer="3-4.2")
    with serving("board", "3-4.1", cwd=tmp_path) as (_, url, _):
        assert losses(url) == [1]


def test_a_folder_that_several_executions_share_is_explained(tmp_path):
    write_scalars(tmp_path / "我的 logs", [1])
    write_scalars(tmp_path / "我的 logs", [2])
    with serving("board", "我的 logs", cwd=tmp_path) as (_, _, printed):
        assert "holds 2 event files" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "`labrun run 3-4` makes some"),
        (["."], "There are no logs in"),
        (["4-1"], "`labrun run 4-1` makes them"),
        (["mine.py"], "`labrun run mine.py` makes them"),
        (["4-11"], "Did you mean 4-1?"),
        (["no/where"], "There is no folder"),
        (["'logs'"], 'plain double quotes: "logs"'),
        (["“logs”"], 'plain double quotes: "logs"'),
        ([" logs"], 'plain double quotes: "logs"'),
        (["--logdir='logs'"], 'plain double quotes: "logs"'),
    ],
)
def test_nothing_to_show(arguments, message):
    assert message in refusal(*arguments)


def test_logs_that_are_not_labruns_are_pointed_to(tmp_path):
    write_scalars(tmp_path / "logs", [1])
    assert '`labrun board "logs"` shows those' in refusal()


def test_ports(tmp_path, monkeypatch, capsys):
    make_run(tmp_path, "4-1", [1])
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"Port {port} is already in use" in refusal("--port", str(port))
        for module in (server, command):
            monkeypatch.setattr(module, "DEFAULT_PORT", port)
        with command.live_board([tmp_path / "empty"], port=None, open_browser=False):
            assert f"port {port} is busy, so TensorBoard takes" in capsys.readouterr().err
    assert "this run logged nothing" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("terminal", "flags", "opens"), [(True, [], 1), (True, ["--no-browser"], 0), (False, [], 0)]
)
def test_the_browser_opens_only_from_a_terminal(tmp_path, monkeypatch, terminal, flags, opens):
    make_run(tmp_path, "4-1", [1])
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr("sys.stdout.isatty", lambda: terminal)
    monkeypatch.setattr(command, "_follow", lambda board, root, _: board.load(root))
    main(["board", "--port", "0", *flags], standalone_mode=False)
    eventually(lambda: len(opened) >= opens)  # it is opened from another thread
    assert len(opened) == opens


@pytest.mark.parametrize(
    "name",
    [
        pytest.param("SIGINT", marks=needs_signals),
        "SIGTERM",  # on Windows, what the Task Manager does
        pytest.param("SIGKILL", marks=needs_signals),
    ],
)
def test_no_tensorboard_outlives_labrun(tmp_path, name):
    make_run(tmp_path, "4-1", [1])
    with serving("board", cwd=tmp_path) as (process, url, _):
        assert not is_free(url)
        process.send_signal(getattr(signal, name))
        assert (process.wait(60) == 0) == (name == "SIGINT")
        assert process.stdout.read() == ""
        eventually(lambda: is_free(url))


PAUSES = """
import tensorflow as tf
value = tf.placeholder(tf.float32)
summary = tf.summary.scalar("loss", value)
writer, sess = tf.summary.FileWriter("train"), tf.Session()
writer.add_summary(sess.run(summary, {value: 2}), 0)
input()
writer.add_summary(sess.run(summary, {value: 1}), 1)
"""


def test_a_board_is_live_during_the_run_and_stays_after_it(tmp_path):
    (tmp_path / "tensorboard.py").write_text(PAUSES, encoding="utf-8")
    with serving("run", "tensorboard.py", "--board", cwd=tmp_path) as (process, url, _):
        [run] = ask(url, "runs")
        assert losses(url, run) == [2]
        print(file=process.stdin, flush=True)
        assert url in process.stdout.readline()
        assert losses(url, run) == [2, 1]


def test_a_lab_is_served_with_the_graph_of_each_part(tmp_path):
    with serving("run", "3-4", "--board", cwd=tmp_path) as (_, url, _):
        eventually(lambda: len(ask(url, "plugin/graphs/info")) == 2)
        for run, node in (("3-4.1/graphs", "sum"), ("3-4.2/graphs", "blocks")):
            with fetch(f"{url}data/plugin/graphs/graph?run={run}") as graph:
                assert f'name: "{node}"'.encode() in graph.read()
