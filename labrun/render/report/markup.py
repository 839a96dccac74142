"""Text as HTML. Whatever is not `Markup` is escaped on its way in."""

from __future__ import annotations

import re
from collections.abc import Iterable

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from labrun.render.plain import printable

CODE_STYLE: str = HtmlFormatter(style="xcode").get_style_defs(".program")  # type: ignore[no-untyped-call]


def element(name: str, *content: str, css: str = "") -> Markup:
    opening = Markup('<{} class="{}">' if css else "<{}>").format(name, css)
    return opening + joined(content) + Markup("</{}>").format(name)


def joined(pieces: Iterable[str]) -> Markup:
    return Markup().join(p if isinstance(p, Markup) else printable(p) for p in pieces)


def inline(text: str) -> Markup:
    """A line of a task or a hint, in which `backticks` mark code."""
    pieces = re.split(r"`([^`]+)`", text)
    return joined(element("code", p) if n % 2 else p for n, p in enumerate(pieces))


def prose(text: str) -> Markup:
    """A task: each line is a paragraph, or a step that starts with "1. "."""
    blocks = []
    for block in filter(str.strip, text.splitlines()):
        if step := re.match(r"(\d+\.) (.*)", block):
            blocks.append(element("p", element("span", step[1]), inline(step[2]), css="step"))
        else:
            blocks.append(element("p", inline(block)))
    return element("div", *blocks, css="task")


def listing(source: str) -> Markup:
    """A highlighted program. The style sheet numbers its lines, so that they are not copied."""
    code = highlight(printable(source), PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    lines = code.rstrip("\n").split("\n")
    return element("pre", *(element("code", Markup(line), "\n") for line in lines), css="program")
