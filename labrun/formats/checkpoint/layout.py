"""What a checkpoint's files are called, and what the rows of its index hold.

The row with the empty key is a Header. Every other row is the Entry of the tensor that it names.
"""

import os
import re

from labrun.formats.schema import Field, message_classes

Header, Entry, *_ = message_classes(
    Header=[
        Field(1, "num_shards", "int32"),
        Field(2, "big_endian", "bool"),
        Field(3, "version", "Version"),
    ],
    Entry=[
        Field(1, "dtype", "int32"),
        Field(2, "shape", "Shape"),
        Field(3, "shard_id", "int32"),
        Field(4, "offset", "uint64"),
        Field(5, "size", "uint64"),
        Field(6, "crc32c", "fixed32"),
        Field(7, "slices", "Slice", repeated=True),
    ],
    Version=[Field(1, "producer", "int32")],
    Shape=[Field(2, "dim", "Dimension", repeated=True)],
    Dimension=[Field(1, "size", "uint64")],
    Slice=[Field(1, "extent", "Extent", repeated=True)],
    Extent=[Field(1, "start", "uint64"), Field(2, "length", "uint64", oneof="has_length")],
)

_DATA_SUFFIX = r"\.data-\d{5}-of-\d{5}"


def index_path(prefix: str) -> str:
    return f"{prefix}.index"


def data_path(prefix: str, shard: int, shards: int) -> str:
    return f"{prefix}.data-{shard:05d}-of-{shards:05d}"


def exists(prefix: str) -> bool:
    return os.path.isfile(index_path(prefix))


def data_files(prefix: str) -> list[str]:
    folder, name = os.path.split(prefix)
    pattern = re.compile(re.escape(name) + _DATA_SUFFIX)
    return [os.path.join(folder, f) for f in os.listdir(folder or ".") if pattern.fullmatch(f)]


def prefix_of(path: str) -> str:
    """The checkpoint that one of its files belongs to."""
    return re.sub(rf"(\.index|\.meta|{_DATA_SUFFIX})$", "", path)


def prefixes_in(folder: str) -> list[str]:
    names = os.listdir(folder or ".") if os.path.isdir(folder or ".") else []
    return sorted(os.path.join(folder, prefix_of(n)) for n in names if n.endswith(".index"))
