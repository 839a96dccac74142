"""Read a script or a notebook and compile it. Where Python refuses it, say what to do."""

from __future__ import annotations

import linecache
import re
import unicodedata
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from types import CodeType

_PYTHON_2 = {
    r"\bprint\s+[^\s(=]": "print(...)",
    r"\bexcept\b[^:(]*,": "except SomeError as error:",
    r"\braise\s+\w+\s*,": "raise SomeError(message)",
    r"<>": "!= for <>",
    r"\b\d+L\b": "whole numbers without L",
    r"\bur['\"]": "r'...' for ur'...'",
}
_ASCII_FOR = {"“": '"', "”": '"', "‘": "'", "’": "'", "。": ".", "、": ",", "【": "[", "】": "]"}
_MAGIC = re.compile(r"(\s*)(%%?\w+|![^\s=]+)")


class ProgramError(Exception):
    """The file is not a program that can be run."""


@dataclass(frozen=True)
class Cell:
    """A piece of a program that is compiled on its own. A script is one cell."""

    name: str
    """What tracebacks call it."""
    text: str


@dataclass(frozen=True)
class Source:
    cells: list[Cell]
    is_notebook: bool

    @property
    def text(self) -> str:
        if not self.is_notebook:
            return self.cells[0].text
        return "\n\n".join(cell.text.rstrip("\n") for cell in self.cells) + "\n"

    def compile(self) -> list[CodeType]:
        """All of it before any of it runs, so that a late typo wastes no training."""
        return [self._compile(cell) for cell in self.cells]

    def _compile(self, cell: Cell) -> CodeType:
        lines = cell.text.split("\n")
        # With no modification time, this entry lasts: tracebacks quote the text that really ran.
        linecache.cache[cell.name] = (0, None, [line + "\n" for line in lines], cell.name)
        while True:
            try:
                return compile("\n".join(lines), cell.name, "exec", dont_inherit=True)
            except SyntaxError as error:
                index = min(error.lineno or 1, len(lines)) - 1
                magic = _MAGIC.match(lines[index]) if self.is_notebook else None
                if magic is None:
                    raise
                if magic[2] != "%matplotlib":
                    error.msg = f"labrun does not run the notebook command {magic[2]}."
                    error.add_note("Remove that line, or put # before it.")
                    raise
                lines[index] = f"{magic[1]}pass"


def read_source(program: Path) -> Source:
    try:
        content = program.read_bytes()
    except OSError as error:
        raise ProgramError(f"Cannot read {program}: {error.strerror}.") from None
    if program.suffix.lower() == ".ipynb":
        return Source(_notebook_cells(program, content), is_notebook=True)
    try:
        return Source([Cell(str(program), decode_source(content))], is_notebook=False)
    except (SyntaxError, UnicodeDecodeError) as cause:
        refusal = ProgramError(f"{program.name} is not UTF-8 text, so Python cannot read it.")
        refusal.add_note(
            "Save it again with the encoding UTF-8, or name its encoding in its first line, "
            "such as: # coding: gbk"
        )
        refusal.add_note(f"Python says: {cause}")
        raise refusal from None


def _notebook_cells(program: Path, content: bytes) -> list[Cell]:
    import json

    try:
        cells = json.loads(content)["cells"]
        texts = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError):
        refusal = ProgramError(f"{program.name} is not a notebook in Jupyter's format 4.")
        refusal.add_note("Open it in Jupyter and save it again; from a website, get the raw file.")
        raise refusal from None
    return [Cell(f"{program} [cell {n}]", text) for n, text in enumerate(texts, 1)]


def syntax_advice(error: SyntaxError) -> list[str]:
    """What to do about the marks of a web page, a Chinese keyboard, a Windows path or Python 2."""
    line = error.text or ""
    if found := re.search(r"invalid .*character.*U\+([0-9A-F]+)", error.msg):
        return [character_advice(chr(int(found[1], 16)))]
    if "unicodeescape" in error.msg:
        return ["A backslash in a string starts an escape. Write a Windows path as 'C:/Users/me'."]
    if isinstance(error, TabError):
        return ["Indent with spaces alone: your editor can convert the tabs."]
    if _MAGIC.match(line) and "notebook" not in error.msg:
        return ["That line is a notebook command, not Python. Remove it, or put # before it."]
    return [
        f"This is Python 2 syntax, and labrun runs Python 3. Write {modern}"
        for pattern, modern in _PYTHON_2.items()
        if re.search(pattern, line)
    ]


def character_advice(character: str) -> str:
    name = unicodedata.name(character, "control character").lower()
    plain = _ASCII_FOR.get(character) or unicodedata.normalize("NFKC", character)
    if character.isspace():
        return (
            f"This line holds a special space ({name}), as text pasted from a web page often "
            "does. Replace every one in the file with an ordinary space."
        )
    if plain.isascii() and plain.isprintable():
        return (
            f"This line needs the English {plain} in place of the full-width or typographic "
            f"{character}. Switch the keyboard to English and type it again."
        )
    return f"This character ({name}) has no place here. Delete it, or type the line again."
