import shutil
import socket
import sys
from pathlib import Path

import pytest

from labrun.board import server
from labrun.board.server import ANY_PORT, Board, BoardError
from labrun.events import event_files
from tests.board.support import ask, fetch, is_free, losses, write_scalars


@pytest.fixture
def board():
    with Board(ANY_PORT) as board:
        yield board


def test_everything_is_there_when_load_returns(board, tmp_path):
    write_scalars(tmp_path / "train", range(20_000))
    assert board.load(tmp_path) == {"scalars": {"train": ["loss"]}}
    assert losses(board.url, "train")[-1] == 19_999


def test_only_the_chosen_folders_are_shown(board, tmp_path):
    for name in ("a/1", "a/2", "mine"):
        write_scalars(tmp_path / name, [1])
    board.load(tmp_path, [tmp_path / "a/1", tmp_path / "a/2"])
    assert sorted(ask(board.url, "runs")) == ["a/1", "a/2"]


def test_runs_come_and_go(board, tmp_path):
    assert board.load(tmp_path / "logs") == {}
    write_scalars(tmp_path / "logs/old", [1])
    assert list(board.load(tmp_path / "logs")["scalars"]) == ["old"]
    shutil.rmtree(tmp_path / "logs/old")
    write_scalars(tmp_path / "logs/new", [2])
    assert list(board.load(tmp_path / "logs")["scalars"]) == ["new"]


def test_an_embedding_written_after_training_appears(board, tmp_path):
    write_scalars(tmp_path, [1])
    assert "projector" not in board.load(tmp_path)
    (tmp_path / "points.tsv").write_text("1\t2\n3\t4\n", encoding="utf-8")
    config = 'embeddings { tensor_name: "points" tensor_path: "points.tsv" }'
    (tmp_path / "projector_config.pbtxt").write_text(config, encoding="utf-8")
    assert "projector" in board.load(tmp_path)


def test_damaged_files_do_not_hide_the_rest(board, tmp_path):
    write_scalars(tmp_path, [1, 2, 3])
    [file] = event_files(tmp_path)
    file.write_bytes(file.read_bytes()[:-1] + b"?")
    (tmp_path / "projector_config.pbtxt").write_text("nonsense {", encoding="utf-8")
    board.load(tmp_path)
    assert losses(board.url) == [1, 2]


def test_a_path_is_never_parsed(board, tmp_path):
    root = tmp_path / "实验 三, [a] 100%#&+ it's"
    write_scalars(root / "训练", [4])
    board.load(root)
    assert losses(board.url, "训练") == [4]


@pytest.mark.skipif(sys.platform == "win32", reason="there, every absolute path has a drive")
def test_a_drive_letter_is_not_taken_for_a_runs_name(board, tmp_path):
    write_scalars(tmp_path / "E:/logs", [6])
    board.load(tmp_path / "E:/logs")
    assert losses(board.url) == [6]


def test_a_relative_root_survives_a_change_of_directory(tmp_path, monkeypatch):
    write_scalars(tmp_path / "logs", [5])
    monkeypatch.chdir(tmp_path)
    with Board(ANY_PORT) as board:
        monkeypatch.chdir(tmp_path / "logs")
        board.load(Path("logs"))
        assert losses(board.url) == [5]


def test_a_busy_port_that_was_asked_for_is_an_error(board):
    with pytest.raises(BoardError, match=f"Port {board.port} is already in use"):
        Board(board.port)


def test_a_busy_default_port_is_passed_over(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        monkeypatch.setattr(server, "DEFAULT_PORT", port)
        with Board() as board:
            assert port < board.port < port + 100


def test_closing_frees_the_port_for_the_next_board(board, tmp_path):
    board.load(tmp_path)
    ask(board.url, "runs")
    assert not is_free(board.url)
    board.close()
    Board(board.port).close()


HOSTILE_MACHINE = """
import mimetypes, socket, sys

sys.modules["pkg_resources"] = None  # gone from setuptools

def getfqdn(name=""):
    raise UnicodeDecodeError("utf-8", b"\\xb5", 0, 1, "the computer's name is Chinese")

socket.getfqdn = getfqdn
mimetypes.add_type("text/plain", ".js")
"""


def test_it_starts_on_a_machine_where_plain_tensorboard_does_not(tmp_path, monkeypatch):
    installed = tmp_path / "installed"
    installed.mkdir()
    (installed / "sitecustomize.py").write_text(HOSTILE_MACHINE, encoding="utf-8")
    fatal = "import os; os._exit(3)"
    for path in ("installed/tensorflow.py", "tensorboard.py", "random.py"):
        (tmp_path / path).write_text(fatal, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(installed))
    monkeypatch.setenv("PATH", "")  # no other TensorBoard, no launcher and no shell
    monkeypatch.chdir(tmp_path)
    write_scalars(tmp_path / "logs", [1])
    with Board(ANY_PORT) as board:
        board.load(tmp_path / "logs")
        assert losses(board.url) == [1]
        with fetch(board.url + "index.js") as script:
            assert script.headers.get_content_type() == "text/javascript"


DENIED_PORT = """
import socket

def bind(self, address, bind=socket.socket.bind):
    if address[1] == {port}:
        raise PermissionError(13, "forbidden by its access permissions")
    bind(self, address)

socket.socket.bind = bind
"""


def test_a_port_that_the_system_denies(board, tmp_path, monkeypatch):
    board.close()
    (tmp_path / "sitecustomize.py").write_text(DENIED_PORT.format(port=board.port), "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(server, "DEFAULT_PORT", board.port)
    with pytest.raises(BoardError, match="reserved by the system"):
        Board(board.port)
    with Board() as other:
        assert other.port > board.port


def test_a_broken_installation_is_reported_with_its_cause(tmp_path, monkeypatch):
    (tmp_path / "tensorboard.py").write_text("import pkg_resources_gone", encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Board(ANY_PORT) as board, pytest.raises(BoardError, match="pkg_resources_gone"):
        board.load(tmp_path)
