"""Snappy decompression, for index blocks that their writer compressed."""

from labrun.formats.checkpoint import varint

_LITERAL, _NEAR_COPY, _COPY = range(3)


def decompress(data: bytes) -> bytes:
    [size], position = varint.decode(data, 0, 1)
    output = bytearray()

    def take(count: int) -> bytes:
        nonlocal position
        position += count
        if position > len(data):
            raise ValueError("a compressed block is cut short")
        return data[position - count : position]

    def number(width: int) -> int:
        return int.from_bytes(take(width), "little")

    while position < len(data):
        upper, kind = divmod(number(1), 4)
        if kind == _LITERAL:
            output += take(1 + (upper if upper < 60 else number(upper - 59)))
            continue
        if kind == _NEAR_COPY:
            length, distance = 4 + upper % 8, upper // 8 * 256 + number(1)
        else:
            length, distance = 1 + upper, number(2 if kind == _COPY else 4)
        if not 0 < distance <= len(output):
            raise ValueError("a compressed block refers to bytes before its start")
        start = len(output) - distance
        # A copy longer than its distance repeats itself.
        output += (output[start : start + length] * (length // distance + 1))[:length]
    if len(output) != size:
        raise ValueError(f"a compressed block holds {len(output)} bytes instead of {size}")
    return bytes(output)
