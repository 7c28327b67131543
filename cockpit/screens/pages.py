"""A file, made ready for reading in place. It runs off the screen's thread."""

from pathlib import Path

from ...models.errors import Unreadable
from ...models.markdown import Markdown
from ...models.wording import clean
from ...widgets.ink import Ink, ink
from ...widgets.painters import markdown_painter
from ...widgets.text_view import Painter, unpainted
from ..workspace.files import require_document


def page_of(text: str, path: str) -> tuple[list[str], Painter]:
    page = Markdown(text, frontmatter=True, loose=True)
    return list(map(clean, page.lines)), markdown_painter(page) if path.lower().endswith(".md") else unpainted


def read_page(root: Path, path: str) -> tuple[list[str], Painter]:
    try:
        return page_of(require_document(root, path).text, path)
    except Unreadable as problem:
        return [clean(str(problem)).replace("\n", " ")], lambda _index, text: ink(text, Ink.BAD)
