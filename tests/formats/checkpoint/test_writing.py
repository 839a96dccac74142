import errno
import itertools
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from labrun.engine.errors import ResourceExhaustedError
from labrun.formats.checkpoint import table, writer
from tests.formats.checkpoint.samples import TENSORFLOW, comparable, random_values, read_all

FILES = ["m.data-00000-of-00001", "m.index"]


def version(number):
    return {"w": np.full(number + 1, number), "step": np.array(number)}


@pytest.mark.parametrize("seed", range(40))
def test_round_trip(tmp_path, seed):
    prefix = tmp_path / "模型 [1]" / "m"
    writer.write(str(prefix), random_values(seed))
    assert comparable(read_all(prefix)) == comparable(random_values(seed))


def test_writes_the_data_and_the_rows_that_tensorflow_writes(tmp_path):
    writer.write(str(tmp_path / "types"), read_all(TENSORFLOW / "types"))
    data, index = "types.data-00000-of-00001", "types.index"
    assert (tmp_path / data).read_bytes() == (TENSORFLOW / data).read_bytes()
    ours, theirs = (table.decode((at / index).read_bytes()) for at in (tmp_path, TENSORFLOW))
    assert ours == theirs


def test_a_table_of_several_blocks():
    rows = {b"key %d" % number: b"v" * (number % 300) for number in range(5000)}
    assert table.decode(table.encode(rows)) == rows


@pytest.mark.parametrize("hard_links", [True, False])
def test_a_whole_checkpoint_is_there_at_every_step(tmp_path, monkeypatch, hard_links):
    """Copy the folder at each change of a name, then save over each copy in the same way."""
    numbers = itertools.count()

    def states_during_save(folder, values):
        states = []

        def watched(change):
            def changing(*paths):
                change(*paths)
                states.append(shutil.copytree(folder, tmp_path / f"state{next(numbers)}"))

            return changing

        def refuse(*_):
            raise PermissionError

        allowed = [comparable(read_all(folder / "m")), comparable(values)]
        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", watched(os.replace))
            patch.setattr(os, "remove", watched(os.remove))
            patch.setattr(os, "link", os.link if hard_links else refuse)
            writer.write(str(folder / "m"), values)
        assert all(comparable(read_all(state / "m")) in allowed for state in states)
        assert comparable(read_all(folder / "m")) == allowed[1]
        assert sorted(name for name in os.listdir(folder) if ".tmp" not in name) == FILES
        return states

    writer.write(str(tmp_path / "first" / "m"), version(1))
    interrupted = states_during_save(tmp_path / "first", version(2))
    assert len(interrupted) >= 4
    for state in interrupted:
        states_during_save(state, version(3))


KILLED = """
import os, sys, numpy as np
from labrun.formats.checkpoint import writer
replace, renames = os.replace, iter(range(int(sys.argv[2]), -1, -1))
os.replace = lambda *paths: replace(*paths) if next(renames) else os.kill(os.getpid(), 9)
writer.write(sys.argv[1], {"w": np.full(3, 2), "step": np.array(2)})
"""


@pytest.mark.parametrize(("renames", "survivor"), [(1, 1), (3, 2)])
def test_a_process_killed_between_two_renames(tmp_path, renames, survivor):
    writer.write(str(tmp_path / "m"), version(1))
    command = [sys.executable, "-c", KILLED, str(tmp_path / "m"), str(renames)]
    assert abs(subprocess.run(command, check=False).returncode) == 9
    assert comparable(read_all(tmp_path / "m")) == comparable(version(survivor))


def test_a_full_disk_keeps_the_old_checkpoint_and_leaves_no_litter(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    writer.write(str(tmp_path / "m"), version(1))
    monkeypatch.setattr(writer.tensors, "encode", full)
    with pytest.raises(ResourceExhaustedError, match="No space left"):
        writer.write(str(tmp_path / "m"), version(2))
    assert sorted(os.listdir(tmp_path)) == FILES
    assert comparable(read_all(tmp_path / "m")) == comparable(version(1))


def test_saves_over_a_damaged_checkpoint(tmp_path):
    (tmp_path / "m.index").write_bytes(b"damaged")
    writer.write(str(tmp_path / "m"), version(1))
    assert comparable(read_all(tmp_path / "m")) == comparable(version(1))


def test_removing_spares_other_names(tmp_path):
    for name in ("m", "m-1", "m.data"):
        writer.write(str(tmp_path / name), version(1))
    before = set(os.listdir(tmp_path))
    writer.remove(str(tmp_path / "m"))
    assert before - set(os.listdir(tmp_path)) == set(FILES)
