"""Word wrap that is quick enough for a whole journal: it finds offsets and builds no text."""

from rich.cells import cell_len, get_character_cell_size
from textual.content import Content


def _fitting(text: str, start: int, width: int) -> int:
    """The offset at which `width` cells are full."""
    end = min(len(text), start + width)
    piece = text[start:end]
    if piece.isascii() or cell_len(piece) <= width:
        return end
    used = 0
    for offset in range(start, end):
        used += get_character_cell_size(text[offset])
        if used > width:
            return max(offset, start + 1)
    return end


def row_starts(text: str, width: int, indent: int = 0) -> list[int]:
    """The offset at which each row of a wrapped line starts. Rows after the first are `indent` cells narrower."""
    width, later = max(1, width), max(1, width - indent)
    starts = [0]
    while (end := _fitting(text, starts[-1], width)) < len(text):
        space = text.rfind(" ", starts[-1] + width // 3, end + 1)
        start = space + 1 if space > starts[-1] else end
        if start >= len(text):
            break
        starts.append(start)
        width = later
    return starts


def wrapped(content: Content, width: int) -> list[Content]:
    starts = row_starts(content.plain, width)
    return [content] if len(starts) == 1 else [row.rstrip() for row in content.divide(starts[1:])]
