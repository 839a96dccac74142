"""Save a report's files without ever replacing a student's work.

Each file ends with a seal, a digest of the rest of it. A file whose seal still fits is one that
labrun wrote and nobody has changed, and only such a file is replaced unasked.
"""

from __future__ import annotations

import hashlib
import itertools
import struct
import zlib
from pathlib import Path

from labrun.formats.files import write_whole

_PNG_END = 12  # the length of a PNG's last chunk


def save(path: Path, content: bytes, *, asked_for: bool = False) -> Path:
    """Write `path`, or if that is someone's file and was not asked for, `NAME (2)` beside it."""
    numbered = (path.with_stem(f"{path.stem} ({number})") for number in itertools.count(2))
    path = next(p for p in itertools.chain([path], numbered) if asked_for or _is_free(p))
    write_whole(str(path), _sealed(content, path.suffix))
    return path


def _is_free(path: Path) -> bool:
    if not path.is_file():
        return not path.exists()
    data = path.read_bytes()
    end = _seal_place(data, path.suffix)
    start = end - len(_seal(b"", path.suffix))
    return start >= 0 and _sealed(data[:start] + data[end:], path.suffix) == data


def _sealed(content: bytes, suffix: str) -> bytes:
    place = _seal_place(content, suffix)
    return content[:place] + _seal(content, suffix) + content[place:]


def _seal_place(data: bytes, suffix: str) -> int:
    return len(data) - (_PNG_END if suffix == ".png" else 0)


def _seal(content: bytes, suffix: str) -> bytes:
    words = b"labrun " + hashlib.sha256(content).hexdigest()[:16].encode("ascii")
    if suffix == ".png":
        chunk = b"tEXtComment\0" + words
        return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    # A PDF is written only under a name that was asked for, and must end as it does.
    return b"" if suffix.lower() == ".pdf" else b"<!-- " + words + b" -->\n"
