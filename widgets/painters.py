"""Colours for the lines of a `TextView`."""

import re

from textual.content import Content

from ..models.markdown import Markdown
from .ink import Ink, ink, joined
from .text_view import Painter

_BOLD = re.compile(r"\*\*[^*]+\*\*")
_CODE = re.compile(r"`[^`]+`")
_DIFF_INKS = (("+++ ", Ink.HEADING), ("--- ", Ink.MUTED), ("+", Ink.GOOD), ("-", Ink.BAD), ("@@", Ink.MUTED))


def markdown_painter(page: Markdown) -> Painter:
    """A painter that colours Markdown and leaves its text as written, so that line numbers agree with the file."""
    headings = {heading.line for heading in page.headings}
    prose = {line.number for line in page.prose}

    def paint(index: int, text: str) -> Content:
        if index + 1 in headings:
            return ink(text, Ink.HEADING)
        if index < page.frontmatter_end or text.lstrip().startswith((">", "<!--", "```", "~~~")):
            return ink(text, Ink.MUTED)
        if index + 1 not in prose:
            return ink(text, Ink.CODE)
        return ink(text).highlight_regex(_BOLD, style="bold").highlight_regex(_CODE, style=Ink.CODE.value)

    return paint


def paint_diff(_index: int, text: str) -> Content:
    if not text.startswith((" ", "+", "-", "@@")):
        return ink(text, f"bold {Ink.ATTENTION}")
    return ink(text, next((style for start, style in _DIFF_INKS if text.startswith(start)), Ink.PLAIN))


_MARKED = {"✓": Ink.GOOD, "✗": Ink.BAD, "▲": Ink.ATTENTION, "$": Ink.CODE}


def paint_report(index: int, text: str) -> Content:
    """Lists under `# headings`, whose rows begin with a mark, and then a diff."""
    if text.startswith("# "):
        return ink(text[2:], Ink.HEADING)
    if style := _MARKED.get(text[:1]):
        return joined(ink(text[0], style), text[1:]) if text[0] in "✓✗" else ink(text, style)
    return paint_diff(index, text) if text.startswith(("+", "-", "@@")) else ink(text)


def paint_output(_index: int, text: str) -> Content:
    """A test run's output, with the lines that the cockpit adds."""
    own = (("$ ", Ink.HEADING), ("passed: ", Ink.GOOD), ("FAILED: ", Ink.BAD), ("unchecked: ", Ink.ATTENTION))
    return ink(text, next((style for start, style in own if text.startswith(start)), Ink.PLAIN))
