"""Writing a checkpoint so that a whole one is on disk at every instant.

Two files cannot be replaced in one step. But the index says how many shards there are, and the
number is part of each data file's name. So a save over an existing checkpoint passes through a
two-shard checkpoint, whose files have other names:

    old index -> .data-00000-of-00001 (old)
    new index -> .data-00000-of-00002 (new)     while .data-00000-of-00001 is replaced
    new index -> .data-00000-of-00001 (new)

Each line is an ordinary checkpoint, so neither our reader nor TensorFlow's has to recover anything.
Such a save forces each file to the disk before it gets its name. One under a new name puts nothing
at risk, and does not wait for the disk.
"""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from labrun.engine import dtypes
from labrun.formats.checkpoint import layout, table, tensors
from labrun.formats.files import draft_of, force_to_disk, os_errors, patiently, write_whole


def write(prefix: str, values: Mapping[str, tensors.Array]) -> None:
    data, index = layout.data_path(prefix, 0, 1), layout.index_path(prefix)
    with os_errors(prefix), draft_of(data) as draft:
        os.makedirs(os.path.dirname(prefix) or ".", exist_ok=True)
        entries = _write_data(draft, values)
        replacing = layout.exists(prefix)
        if replacing:
            force_to_disk(draft)
            if _shards_in_use(prefix) == 1:
                _duplicate(draft, layout.data_path(prefix, 0, 2))
                Path(layout.data_path(prefix, 1, 2)).touch()
                write_whole(index, _index(entries, shards=2), forced=True)
        patiently(os.replace, draft, data)
        write_whole(index, _index(entries, shards=1), forced=replacing)
        if replacing:
            _remove_files([path for path in layout.data_files(prefix) if not _same(path, data)])


def secure(prefix: str) -> None:
    """Make a checkpoint that `write` wrote outlast a power cut."""
    with os_errors(prefix):
        force_to_disk(layout.data_path(prefix, 0, 1))
        force_to_disk(layout.index_path(prefix))


def remove(prefix: str) -> None:
    """The index goes first: without it, what is left is not taken for a checkpoint."""
    if layout.exists(prefix):
        with os_errors(prefix):
            _remove_files([layout.index_path(prefix), *layout.data_files(prefix)])


def _write_data(path: str, values: Mapping[str, tensors.Array]) -> dict[bytes, bytes]:
    entries = {}
    offset = 0
    with open(path, "wb") as file:
        for name, value in sorted(values.items()):
            stored, checksum = tensors.encode(value)
            file.write(stored.data)
            entries[name.encode()] = layout.Entry(
                dtype=dtypes.as_dtype(value.dtype).as_datatype_enum,
                shape={"dim": [{"size": size} for size in value.shape]},
                offset=offset,
                size=stored.size,
                crc32c=checksum,
            ).SerializeToString()
            offset += stored.size
    return entries


def _index(entries: dict[bytes, bytes], shards: int) -> bytes:
    header = layout.Header(num_shards=shards, version={"producer": 1}).SerializeToString()
    return table.encode({b"": header, **entries})


def _shards_in_use(prefix: str) -> int:
    """0 if the index is damaged, since there is nothing to protect then."""
    try:
        header = table.decode(Path(layout.index_path(prefix)).read_bytes()).get(b"", b"")
    except ValueError:
        return 0
    return int(layout.Header.FromString(header).num_shards)


def _duplicate(source: str, target: str) -> None:
    with draft_of(target) as draft:
        try:
            os.link(source, draft)
        except OSError:  # USB sticks have no hard links
            shutil.copyfile(source, draft)
            force_to_disk(draft)
        patiently(os.replace, draft, target)


def _same(path: str, other: str) -> bool:
    return os.path.basename(path) == os.path.basename(other)


def _remove_files(paths: list[str]) -> None:
    for path in paths:
        with suppress(FileNotFoundError):
            patiently(os.remove, path)
