"""How a file was saved or cut short, where that hides something from OAT."""

from collections.abc import Iterator

from ..document import Document, fence_findings
from ..findings import Finding, warning
from ..markdown import Markdown
from ..wording import COLOUR_CODE

_SAVED_WITH = {"crlf": "CRLF line ends", "bom": "a byte order mark", "utf-16": "UTF-16"}


def crlf_lines(document: Document) -> frozenset[int]:
    """The numbers of the lines that hold a CR. OAT matches no heading on such a line."""
    if "\r" not in document.saved:
        return frozenset()
    return frozenset(number for number, line in enumerate(document.saved_lines, 1) if "\r" in line)


def _encoding_findings(document: Document) -> Iterator[Finding]:
    path = document.path
    if crlf := crlf_lines(document):
        yield warning("crlf", "CRLF line ends: OAT matches no heading on such lines", path, min(crlf))
    if document.bom:
        yield warning("bom", "a byte order mark: OAT may miss the frontmatter behind it", path, 1)
    if document.encoding.startswith("utf-16"):
        yield warning("utf-16", "saved as UTF-16: OAT reads UTF-8 only", path, 1)


def _colour_findings(document: Document, markdown: Markdown) -> Iterator[Finding]:
    """Warnings for colour codes in a heading or a marker. Elsewhere they are harmless pasted output."""
    if COLOUR_CODE.search(document.text):
        written = document.text.split("\n")
        for number, text in markdown.prose:
            if text.startswith(("#", "**")) and COLOUR_CODE.search(written[number - 1]):
                yield warning(
                    "colour-codes", "a terminal's colour codes: OAT may miss this line", document.path, number
                )
                return


def saving_findings(document: Document, markdown: Markdown) -> tuple[Finding, ...]:
    return (
        *_encoding_findings(document),
        *_colour_findings(document, markdown),
        *fence_findings(markdown, document.path),
    )


def saving_advice(document: Document) -> str | None:
    """Advice on saving the file again, if needed: the cockpit never changes an encoding or line ends."""
    if not (found := " and ".join(_SAVED_WITH[finding.code] for finding in _encoding_findings(document))):
        return None
    return f"{document.path} is saved with {found}, which the cockpit never changes: save it as plain UTF-8 with LF"
