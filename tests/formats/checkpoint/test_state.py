import pytest

from labrun.formats.checkpoint import state
from tests.formats.checkpoint.samples import TENSORFLOW


def newest(folder):
    return state.read(str(folder)).model_checkpoint_path


def test_reads_tensorflows_file():
    assert newest(TENSORFLOW) == str(TENSORFLOW / "sharded-7")


@pytest.mark.parametrize(
    "written",
    [
        r"\346\250\241\345\236\213-5",
        "模型-5",
        "/home/teacher/lab/模型-5",
        r"C:\\Users\\\350\200\201\345\270\210\\模型-5",
        r"D:/lab\\模型-5",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_finds_the_checkpoint_beside_the_file(tmp_path, written, encoding):
    (tmp_path / "模型-5.index").touch()
    text = f'model_checkpoint_path: "{written}"\r\nall_model_checkpoint_paths: "{written}"\r\n'
    (tmp_path / "checkpoint").write_bytes(text.encode(encoding))
    assert newest(tmp_path) == str(tmp_path / "模型-5")
    assert state.read(str(tmp_path)).all_model_checkpoint_paths == [str(tmp_path / "模型-5")]


def test_an_absolute_path_that_exists_is_kept(tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "m.index").touch()
    (tmp_path / "other" / "m.index").touch()
    state.write(str(tmp_path), state.listing(str(tmp_path), str(tmp_path / "other" / "m"), []))
    assert newest(tmp_path) == str(tmp_path / "other" / "m")


def test_chinese_is_escaped_as_tensorflow_escapes_it(tmp_path):
    listing = state.listing(str(tmp_path), str(tmp_path / "模"), [], relative=True)
    state.write(str(tmp_path), listing)
    first_line = (tmp_path / "checkpoint").read_bytes().splitlines()[0]
    assert first_line == rb'model_checkpoint_path: "\346\250\241"'


@pytest.mark.parametrize("content", [b"", b"model_checkpoint_path: ", b"\xff\xfe"])
def test_a_damaged_file_is_named(tmp_path, content):
    (tmp_path / "checkpoint").write_bytes(content)
    with pytest.raises(ValueError, match="checkpoint"):
        state.read(str(tmp_path))
