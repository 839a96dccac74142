"""Break the text of a task or a hint into lines, in either language."""

from __future__ import annotations

import re
import unicodedata

_CLOSING = "，。、；：！？）”"
_CHINESE = r"\u2e80-\u9fff\uff00-\uffef"
# What stays on one line: short code, a short list, a word, or one Chinese character. Chinese
# punctuation clings to its neighbour.
_SHORT_CODE = r"(?<![!-~])`[^`\s][^`]{0,38}`"
_SHORT_LIST = r"\[[\d, -]{1,24}\]"
_PIECE = re.compile(
    rf"[（“]*(?:(?:{_SHORT_CODE}|{_SHORT_LIST}|[^\s{_CHINESE}])+|\S)[{_CLOSING}]* *|\s+"
)


def columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def wrap(text: str, width: int) -> list[str]:
    """Lines of at most `width` columns. A numbered item's later lines stand under its text."""
    lines = []
    for paragraph in text.splitlines():
        number = re.match(r"\d+\. ", paragraph)
        indent, line = " " * (number.end() if number else 0), ""
        for piece in _PIECE.findall(paragraph):
            if line.strip() and columns(line + piece.rstrip()) > width:
                lines.append(line.rstrip())
                line = indent
            line += piece
            while len(line.rstrip()) > width > len(indent):  # one word that is too long
                lines.append(line[:width])
                line = indent + line[width:]
        lines.append(line.rstrip())
    return lines
