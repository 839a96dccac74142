"""The two encodings that protocol buffers are made of, for messages written at every step."""

_SMALL = [bytes([number]) for number in range(128)]


def varint(number: int) -> bytes:
    """Seven bits a byte, lowest first. A negative number is written as an unsigned 64-bit one."""
    if 0 <= number < 128:
        return _SMALL[number]
    number &= 0xFFFFFFFFFFFFFFFF
    encoded = b""
    while number >= 128:
        encoded += b"%c" % (number & 127 | 128)
        number >>= 7
    return encoded + _SMALL[number]


def delimited(field: int, content: bytes) -> bytes:
    """A string, bytes or message field. Joining two encoded messages merges them."""
    return _SMALL[field << 3 | 2] + varint(len(content)) + content
