"""Syntax colours for the lines on screen. Only the visible part of a file is lexed."""

from functools import lru_cache

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_for_filename
from pygments.token import Token, _TokenType, is_token_subtype
from pygments.util import ClassNotFound
from textual.content import Content

from ...models.wording import clean
from ..ink import Ink, ink

_CHUNK = 120
_LONGEST_LEXED = 1000
_STYLES: tuple[tuple[_TokenType, str], ...] = (
    (Token.Comment, "italic $muted"),
    (Token.Literal.String, Ink.CODE),
    (Token.Literal.Number, Ink.ATTENTION),
    (Token.Keyword, "$keyword"),
    (Token.Operator.Word, "$keyword"),
    (Token.Name.Function, Ink.ACCENT),
    (Token.Name.Class, Ink.ACCENT),
    (Token.Name.Tag, Ink.ACCENT),
    (Token.Name.Decorator, Ink.ATTENTION),
    (Token.Name.Builtin, Ink.BUSY),
    (Token.Generic.Heading, Ink.HEADING),
    (Token.Generic.Subheading, Ink.HEADING),
)


@lru_cache(maxsize=256)
def _lexer_named(name: str) -> Lexer | None:
    try:
        return get_lexer_for_filename(name, stripnl=False)
    except ClassNotFound:
        return None


def lexer_for(path: str) -> Lexer | None:
    """The lexer for a path. Slow the first time for each kind of file, so call it off the screen's thread first."""
    stem, dot, extension = path.rpartition("/")[2].rpartition(".")
    return _lexer_named(f"file.{extension}" if dot and stem else dot + extension)


@lru_cache(maxsize=256)
def _style_of(token: _TokenType) -> str:
    return next((str(style) for kind, style in _STYLES if is_token_subtype(token, kind)), "")


class Coloured:
    """One side of one file."""

    def __init__(self, path: str, text: str) -> None:
        self._lexer, self._lines = lexer_for(path), text.split("\n")
        self._chunks: dict[int, list[Content]] = {}

    def line(self, number: int) -> Content:
        first = (number - 1) // _CHUNK * _CHUNK
        if first not in self._chunks:
            if len(self._chunks) > 8:
                self._chunks.clear()
            self._chunks[first] = self._lex(first)
        return self._chunks[first][number - 1 - first]

    def _lex(self, first: int) -> list[Content]:
        # A line at the margin after a blank one is rarely inside a string or a comment, so lexing starts there.
        earlier = range(first, max(0, first - _CHUNK), -1)
        start = next((n for n in earlier if self._lines[n][:1].strip() and not self._lines[n - 1].strip()), None)
        start = (0 if first <= _CHUNK else first) if start is None else start
        texts = [clean(text) for text in self._lines[start : first + _CHUNK]]
        parts: list[list[tuple[str, str]]] = [[]]
        source = "\n".join(text if len(text) <= _LONGEST_LEXED else "" for text in texts)
        for token, value in self._lexer.get_tokens(source) if self._lexer else ():
            for index, piece in enumerate(value.split("\n")):
                parts += [[]] * bool(index)
                parts[-1].append((piece, _style_of(token)))
        lexed = [Content.assemble(*line) for line in parts[first - start : len(texts)]]
        # Whatever a lexer makes of it, the line shown is the line in the file.
        return [
            lexed[index] if index < len(lexed) and lexed[index].plain == text else ink(text)
            for index, text in enumerate(texts[first - start :])
        ]
