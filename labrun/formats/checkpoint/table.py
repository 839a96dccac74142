"""The sorted table of a checkpoint's .index file, which is LevelDB's.

    data blocks | an empty block | a block that locates the data blocks | footer

A block is a run of keys and values, followed by its kind of compression and its checksum.
"""

import struct
from collections.abc import Iterator, Mapping

from labrun.formats.checkpoint import snappy, varint
from labrun.formats.records import masked_crc32c

_MAGIC = struct.pack("<Q", 0xDB4775248B80FB57)
_FOOTER_SIZE = 48
_PLAIN, _SNAPPY = b"\0", b"\1"
_ROWS_PER_BLOCK = 2048


def encode(rows: Mapping[bytes, bytes]) -> bytes:
    table = bytearray()

    def append(block: bytes) -> bytes:
        location = varint.encode(len(table), len(block))
        table.extend(block + _PLAIN + struct.pack("<I", masked_crc32c(block + _PLAIN)))
        return location

    ordered = sorted(rows.items())
    chunks = (ordered[at : at + _ROWS_PER_BLOCK] for at in range(0, len(ordered), _ROWS_PER_BLOCK))
    directory = [(chunk[-1][0], append(_encode_block(chunk))) for chunk in chunks]
    footer = append(_encode_block([])) + append(_encode_block(directory))
    return bytes(table) + footer.ljust(_FOOTER_SIZE - len(_MAGIC), b"\0") + _MAGIC


def decode(table: bytes) -> dict[bytes, bytes]:
    """Every row of a table. A ValueError says what is damaged."""
    if len(table) < _FOOTER_SIZE or not table.endswith(_MAGIC):
        raise ValueError("it does not end as an index does")
    (_, _, offset, size), _ = varint.decode(table, len(table) - _FOOTER_SIZE, 4)
    rows: dict[bytes, bytes] = {}
    for _key, location in _decode_block(_block_at(table, offset, size)):
        (offset, size), _ = varint.decode(location, 0, 2)
        rows.update(_decode_block(_block_at(table, offset, size)))
    return rows


def _encode_block(rows: list[tuple[bytes, bytes]]) -> bytes:
    """Every key is written in full, so that a search may start at any of them."""
    block = bytearray()
    starts = []
    for key, value in rows:
        starts.append(len(block))
        block += varint.encode(0, len(key), len(value)) + key + value
    starts = starts or [0]
    return bytes(block) + struct.pack(f"<{len(starts) + 1}I", *starts, len(starts))


def _block_at(table: bytes, offset: int, size: int) -> bytes:
    end = offset + size
    stored = table[end + 1 : end + 5]
    if stored != struct.pack("<I", masked_crc32c(table[offset : end + 1])):
        raise ValueError("a block does not match its checksum")
    block, compression = table[offset:end], table[end : end + 1]
    if compression not in (_PLAIN, _SNAPPY):
        raise ValueError("a block is compressed in an unknown way")
    return snappy.decompress(block) if compression == _SNAPPY else block


def _decode_block(block: bytes) -> Iterator[tuple[bytes, bytes]]:
    end = len(block) - 4 * (1 + int.from_bytes(block[-4:], "little"))
    key, position = b"", 0
    while position < end:
        (shared, added, size), position = varint.decode(block, position, 3)
        key = key[:shared] + block[position : position + added]
        position += added + size
        yield key, block[position - size : position]
    if position != end:
        raise ValueError("a block's rows do not fill it")
