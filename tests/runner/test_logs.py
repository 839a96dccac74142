from pathlib import Path

import pytest

from labrun.runner.logs import LogsError, RunFolder, find_runs, latest_run, safe_name


@pytest.mark.parametrize("name", ["..", "../../x", "a\\b", "C:", "nul", "COM1.txt", "", "a. ", "?"])
def test_no_name_leaves_its_folder_or_offends_windows(name):
    run = RunFolder(Path("logs"), name).create()
    assert run.resolve().parent.parent == Path("logs").resolve()
    safe = run.parent.name
    assert not set(safe) & set('<>:"/\\|?*')
    assert safe.partition(".")[0].lower() not in ("nul", "com1")
    assert safe[-1] not in ". "


def test_ordinary_names_are_kept():
    assert [safe_name(name) for name in ("3-4.1", "实验 三")] == ["3-4.1", "实验 三"]


def test_only_labruns_own_runs_are_found_oldest_first():
    Path("logs/lab/20990101-000000").mkdir(parents=True)  # a student's own
    runs = [RunFolder(Path("logs"), "lab").create() for _ in range(12)]
    other = RunFolder(Path("logs"), "other").create()
    assert find_runs(Path("logs").absolute()) == [*runs, other]
    assert latest_run(Path("logs").absolute(), "lab") == runs[-1]
    assert latest_run(Path("logs"), "l*") is None


def test_a_folder_that_cannot_be_made_is_one_message():
    Path("logs").touch()
    with pytest.raises(LogsError, match=r"Cannot write logs in .*logs: .*--logdir"):
        RunFolder(Path("logs"), "lab").create()


def test_only_an_empty_folder_is_taken_back():
    empty, used = RunFolder(Path("logs"), "lab"), RunFolder(Path("logs"), "lab")
    gone = empty.create()
    (gone / "part").mkdir()
    (used.create() / "model.index").touch()
    empty.remove_if_empty()
    used.remove_if_empty()
    assert not gone.exists()
    assert find_runs(Path("logs").absolute()) == [used.path]
