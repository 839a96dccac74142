"""English and Chinese: text that exists in both, and the choice between them."""

from __future__ import annotations

import locale
import os
from typing import Literal, NamedTuple

Language = Literal["en", "zh"]


class Text(NamedTuple):
    """The same thing said in both languages. Call it with a language to get one."""

    en: str
    zh: str

    def __call__(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en

    @classmethod
    def same(cls, text: str) -> Text:
        return cls(text, text)

    def format(self, *values: object) -> Text:
        """Fill in the `{}` of both sides. A value that is a Text gives each its own language."""
        texts = [value if isinstance(value, Text) else Text.same(str(value)) for value in values]
        return Text(
            self.en.format(*(text.en for text in texts)),
            self.zh.format(*(text.zh for text in texts)),
        )


def choose_language(asked: str | None = None) -> Language:
    """The language asked for, or else the locale's."""
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    # Windows sets none of these, and calls its locale "Chinese (Simplified)_China".
    name = asked or next(filter(None, settings), None) or locale.setlocale(locale.LC_CTYPE)
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"
