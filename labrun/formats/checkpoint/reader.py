"""Reading a checkpoint, one tensor at a time."""

import difflib
import functools
import math
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError

from labrun.engine import dtypes, errors
from labrun.formats.checkpoint import layout, table, tensors
from labrun.formats.files import os_errors

_Opener = Callable[[int], tuple[BufferedReader, int]]  # a shard's number -> its file and size
_PART = b"\0"  # starts the key of each part of a partitioned variable


class Checkpoint:
    """The tensors saved under a prefix such as `model/net.ckpt-100`."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        if not layout.exists(prefix):
            raise explain_absence(
                errors.NotFoundError(None, None, f"There is no checkpoint named {prefix}"), prefix
            )
        path = layout.index_path(prefix)
        with _reading(path, "The index"), open(path, "rb") as file:
            rows = table.decode(file.read())
            header = layout.Header.FromString(rows.pop(b"", b""))
            if header.num_shards < 1 or header.big_endian:
                raise ValueError("it has no header for little-endian data")
            self._entries = {key: layout.Entry.FromString(row) for key, row in rows.items()}
            self.names = [key.decode() for key in rows if not key.startswith(_PART)]
        self._shards: int = header.num_shards

    def __contains__(self, name: str) -> bool:
        return name.encode() in self._entries

    def shape(self, name: str) -> list[int]:
        return _shape_of(self._entry(name))

    def dtype(self, name: str) -> dtypes.DType:
        code = self._entry(name).dtype
        try:
            return dtypes.as_dtype(code)
        except TypeError:
            message = f"{name} in {self.prefix} has TensorFlow's type {code}, which labrun lacks"
            raise errors.UnimplementedError(None, None, message) from None

    def read(self, name: str) -> tensors.Array:
        """A new array, checked against its checksum."""
        return self.read_all([name])[0]

    def read_all(self, names: Iterable[str]) -> list[tensors.Array]:
        entries = [(name, self._entry(name)) for name in names]
        with ExitStack() as stack:
            shard = functools.cache(lambda number: stack.enter_context(self._open(number)))
            return [(self._join if e.slices else self._load)(name, e, shard) for name, e in entries]

    def _entry(self, name: str) -> Any:
        if name in self:
            return self._entries[name.encode()]
        error = errors.NotFoundError(None, None, f"Key {name} not found in checkpoint")
        nearest = difflib.get_close_matches(name, self.names, n=5, cutoff=0)
        error.add_note(f"The nearest names in {self.prefix} are: {', '.join(nearest)}")
        raise error

    @contextmanager
    def _open(self, shard: int) -> Iterator[tuple[BufferedReader, int]]:
        path = layout.data_path(self.prefix, shard, self._shards)
        with os_errors(path), open(path, "rb") as file:
            yield file, os.fstat(file.fileno()).st_size

    def _load(self, name: str, entry: Any, shard: _Opener) -> tensors.Array:
        (file, size), needed = shard(entry.shard_id), entry.offset + entry.size
        try:
            if size < needed:
                raise ValueError(f"the file has {size} bytes and should have at least {needed}")
            stored = np.empty(entry.size, np.uint8)
            file.seek(entry.offset)
            file.readinto(stored.data)
            return tensors.decode(stored, entry.crc32c, self.dtype(name).numpy, _shape_of(entry))
        except ValueError as cause:
            raise _damage(f"The value of {name}", file.name, cause) from None

    def _join(self, name: str, entry: Any, shard: _Opener) -> tensors.Array:
        """Put a partitioned variable together."""
        shape = _shape_of(entry)
        with _reading(layout.index_path(self.prefix), f"The list of the parts of {name}"):
            parts = []
            for region in entry.slices:
                extents = [
                    (e.start, e.length if e.HasField("length") else -1) for e in region.extent
                ]
                part = self._entries.get(_part_key(name, extents))
                if part is None or len(extents) != len(shape):
                    raise ValueError("one is missing")
                where = tuple(slice(at, None if size < 0 else at + size) for at, size in extents)
                parts.append((where, self._load(name, part, shard)))
            if sum(value.size for _, value in parts) != math.prod(shape):
                raise ValueError(f"they do not fill the shape {shape}")
            whole = np.zeros(shape, parts[0][1].dtype)
            for where, value in parts:
                whole[where] = value
            return whole


def explain_absence(error: Exception, prefix: str) -> Exception:
    """Add to `error` what was probably meant by a prefix that names no checkpoint."""
    folder = prefix if os.path.isdir(prefix) else os.path.dirname(prefix)
    if layout.exists(layout.prefix_of(prefix)):
        note = f"Leave out the file's ending: the checkpoint is {layout.prefix_of(prefix)!r}."
    elif os.path.isfile(prefix):
        note = (
            "A checkpoint in a single file is in the format of TensorFlow 0.11 and older, which "
            "labrun does not read. Train again, or restore and save it with TensorFlow 1.15."
        )
    elif found := layout.prefixes_in(folder):
        note = (
            f"That folder holds {', '.join(found[-5:])}. "
            f"tf.train.latest_checkpoint({folder or '.'!r}) gives the newest."
        )
    else:
        note = (
            f"Expected {os.path.abspath(layout.index_path(prefix))} and its .data file. "
            "Run the program that saves them first, from the same folder."
        )
    error.add_note(note)
    return error


@contextmanager
def _reading(path: str, what: str) -> Iterator[None]:
    try:
        with os_errors(path):
            yield
    except (ValueError, DecodeError) as cause:
        raise _damage(what, path, cause) from None


def _damage(what: str, path: str, cause: Exception) -> Exception:
    return errors.advised(
        errors.DataLossError(None, None, f"{what} in {path} is damaged: {cause}"),
        "Copy the checkpoint's .index and .data files again, or use an earlier checkpoint.",
    )


def _shape_of(entry: Any) -> list[int]:
    return [dimension.size for dimension in entry.shape.dim]


def _part_key(name: str, extents: list[tuple[int, int]]) -> bytes:
    """The name, the rank, then each start and length, in a code that sorts as the numbers do."""
    key = _PART + name.encode() + b"\0\1" + bytes([1, len(extents)])
    for number in (number for extent in extents for number in extent):
        if number < 0:
            key += b"\x7f"
        else:  # one leading 1 bit for each byte, then a 0 bit, then the number
            width = number.bit_length() // 7 + 1
            key += ((2**width - 1) << 7 * width | number).to_bytes(width, "big")
    return key
