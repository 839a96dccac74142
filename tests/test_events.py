import random
import socket

import pytest
from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader
from tensorboard.compat.proto.summary_pb2 import Summary

from labrun import events
from labrun.engine.errors import DataLossError
from labrun.formats.records import frame


def write_curve(folder, points):
    file = events.create_event_file(folder)
    for step, value in points:
        summary = Summary(value=[Summary.Value(tag="损失", simple_value=value)])
        file.write_framed(events.event_record(events.SUMMARY, summary.SerializeToString(), step))
    file.close()
    return file.path


@pytest.mark.parametrize("seed", range(5))
def test_round_trip_and_tensorboard_reads_the_same(tmp_path, seed):
    rng = random.Random(seed)
    points = [(rng.getrandbits(rng.randrange(1, 63)) - 1, rng.randrange(99)) for _ in range(40)]
    path = write_curve(tmp_path / "a" / "b", points)
    (log,) = events.read_logs(tmp_path)
    assert list(zip(*vars(log.scalars["损失"]).values(), strict=True)) == points
    assert (log.name, log.last_step, log.has_graph) == ("a/b", points[-1][0], False)
    assert log.tags == {"scalars": {"损失": points[-1][0]}}
    assert list(LegacyEventFileLoader(path).Load()) == list(events.read_events(path))


@pytest.mark.parametrize("seed", range(20))
def test_truncation_and_flipped_bytes(tmp_path, seed):
    rng = random.Random(seed)
    write_curve(tmp_path, [(step, step) for step in range(10)])
    (path,) = events.event_files(tmp_path)
    content = bytearray(path.read_bytes())

    path.write_bytes(content[: -rng.randrange(1, 16)])
    assert events.read_logs(tmp_path)[0].scalars["损失"].steps == list(range(9))
    with pytest.raises(DataLossError, match="truncated"):
        list(events.read_events(path))

    content[rng.randrange(len(content))] ^= rng.randrange(1, 256)
    path.write_bytes(content)
    with pytest.raises(DataLossError, match="damaged"):
        events.read_logs(tmp_path)


def test_records_that_are_not_events(tmp_path):
    (tmp_path / "data").write_bytes(frame(b"\xff\xff"))
    with pytest.raises(DataLossError, match="not events"):
        list(events.read_events(tmp_path / "data"))


def test_file_names_are_new_ordered_and_portable(tmp_path):
    paths = [write_curve(tmp_path, []) for _ in range(12)]
    assert list(map(str, events.event_files(tmp_path))) == paths
    for path in events.event_files(tmp_path):
        assert ":" not in path.name
        assert socket.gethostname() not in path.name
