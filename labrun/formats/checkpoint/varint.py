"""Runs of unsigned integers, at seven bits a byte, lowest bits first."""

from labrun.formats.wire import varint


def encode(*numbers: int) -> bytes:
    return b"".join(map(varint, numbers))


def decode(data: bytes, position: int, count: int) -> tuple[list[int], int]:
    """The next `count` numbers, and the position after them."""
    numbers: list[int] = []
    number = shift = 0
    while len(numbers) < count:
        if position >= len(data) or shift > 63:
            raise ValueError("a length is cut short")
        byte = data[position]
        position += 1
        number |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            numbers.append(number)
            number = shift = 0
    return numbers, position
