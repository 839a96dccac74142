"""Lab numbers as people type them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable


def normalise(number: str) -> str:
    """Make `3_4`, `3－4`, `３—４`, `lab3-4` and `实验3-4` all `3-4`."""
    number = unicodedata.normalize("NFKC", number).strip().casefold().replace("。", ".")
    number = re.sub(r"^(lab|实验|實驗)[\s_-]*(?=\d)", "", number)
    return re.sub(r"[_\u2010-\u2015\u2212]+", "-", number)


def natural_order(number: str) -> list[int | str]:
    """A sort key that puts `2-9` before `2-10`."""
    return [int(piece) if piece.isdecimal() else piece for piece in re.split(r"(\d+)", number)]


def nearest(word: str, known: Iterable[str]) -> str:
    """The most similar known word. Of equals, the last with the longest common start."""
    from difflib import SequenceMatcher

    def likeness(other: str) -> tuple[float, int]:
        start = sum(word[:size] == other[:size] for size in range(len(word) + 1))
        return SequenceMatcher(None, word, other).ratio(), start

    return sorted(known, key=likeness)[-1]
