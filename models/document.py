"""A text file as it was saved. Parsers see plain lines; edits keep its encoding, BOM and line ends."""

import codecs
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from .board import UNREADABLE, Detail, Item, Journal, Key, Tone
from .edits import Edit
from .errors import Refused, Unreadable
from .findings import Finding, warning
from .markdown import Markdown

T = TypeVar("T")
UNCLOSED_FENCE = "unclosed-fence"

# A write keeps the file's byte order mark and byte order.
_BOMS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
# Nearly any bytes are valid UTF-16, so it takes an ASCII character to suggest it.
_WIDE_ASCII = re.compile(rb"\0[\t\n\r -~]|[\t\n\r -~]\0")


def _error_handler(encoding: str) -> str:
    """The codec error handler that preserves undecodable bytes, so that writing the text back changes none."""
    return "surrogatepass" if encoding.startswith("utf-16") else "surrogateescape"


def _encoding_of(raw: bytes) -> str:
    """Detects the encoding, preferring UTF-8.

    The threshold is loose: ticks, tables and colour codes look like noise.
    """
    if b"\0" not in raw:
        with suppress(UnicodeDecodeError):
            raw.decode()
            return "utf-8"
    from charset_normalizer import from_bytes  # slow to import, and to run

    candidates = ["utf_8", "cp1252", *(["utf_16_le", "utf_16_be"] if b"\0" in raw and _WIDE_ASCII.search(raw) else [])]
    matches = from_bytes(raw, cp_isolation=candidates, threshold=1.5, preemptive_behaviour=False)
    return min(
        (codecs.lookup(each.encoding).name for each in matches), key=lambda name: name != "utf-8", default="utf-8"
    )


@dataclass(frozen=True)
class Document:
    """A decoded text file. Parse `text`; the editing methods return an `Edit` that keeps the file's encoding."""

    path: str
    raw: bytes
    bom: bytes
    encoding: str
    # The decoded text, with its own line ends.
    saved: str

    @classmethod
    def decode(cls, path: str, raw: bytes) -> "Document":
        bom = next(filter(raw.startswith, _BOMS), b"")
        encoding = _BOMS.get(bom) or _encoding_of(raw)
        try:
            saved = raw[len(bom) :].decode(encoding, _error_handler(encoding))
        except UnicodeDecodeError as problem:
            raise Unreadable(path, f"not valid {encoding}: {problem.reason}") from None
        if "\0" in saved:
            raise Unreadable(path, "not a text file: it holds NUL bytes")
        return cls(path, raw, bom, encoding, saved)

    @classmethod
    def of(cls, text: str, path: str = "file.md") -> "Document":
        return cls.decode(path, text.encode())

    @cached_property
    def text(self) -> str:
        """The text with LF line ends."""
        return self.saved.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def newline(self) -> str:
        first = re.search(r"\r\n|\r|\n", self.saved)
        return first[0] if first else "\n"

    @property
    def saved_lines(self) -> list[str]:
        return _LINE.findall(self.saved)

    def saved_as(self, saved: str) -> Edit:
        """The edit that replaces the file's text with `saved`, whose line ends are kept as given."""
        try:
            after = self.bom + saved.encode(self.encoding, _error_handler(self.encoding))
        except UnicodeEncodeError as problem:
            character = problem.object[problem.start]
            raise Refused("encoding", f"{self.path} is {self.encoding}, which cannot hold {character!r}") from None
        return Edit(path=self.path, before=self.raw, after=after)

    def rewritten(self, text: str) -> Edit:
        return self.saved_as(text.replace("\n", self.newline))

    def appended(self, block: str) -> Edit:
        """Adds a block of whole lines after one blank line."""
        gap = "" if not self.text or self.text.endswith("\n\n") else "\n" if self.text.endswith("\n") else "\n\n"
        return self.saved_as(self.saved + (gap + block).replace("\n", self.newline))

    def spliced(self, changes: Mapping[tuple[int, int], str]) -> Edit:
        """Replaces lines and changes no other byte.

        A key is (first line, number of lines): (7, 1) replaces line 7, and (7, 0) inserts before it.
        A value is whole lines, each ending in LF.
        """
        lines = self.saved_lines
        for (first, count), text in sorted(changes.items(), reverse=True):
            start, new = first - 1, text.replace("\n", self.newline)
            if lines and not lines[-1].endswith(("\r", "\n")):
                if start >= len(lines):
                    lines[-1] += self.newline
                elif start + count >= len(lines):
                    new = new.removesuffix(self.newline)
            lines[start : start + count] = [new]
        return self.saved_as("".join(lines))


def fence_findings(page: Markdown, path: str) -> tuple[Finding, ...]:
    """A warning if the page has an unclosed code fence; otherwise empty."""
    fence = page.unclosed_fence
    return (warning(UNCLOSED_FENCE, "this fence never closes and hides the rest", path, fence.start),) if fence else ()


def refuse_unclosed_fence(findings: Iterable[Finding]) -> None:
    for finding in findings:
        if finding.code == UNCLOSED_FENCE:
            raise Refused(UNCLOSED_FENCE, f"{finding}; close it first")


def appending(document: Document, text: str) -> Edit:
    """The edit that appends `text`. An unclosed code fence would hide the text, so the edit closes it first."""
    fence = Markdown(document.text, loose=True).unclosed_fence
    return document.appended(f"{fence.marker}\n\n{text}" if fence else text)


@dataclass(frozen=True)
class Source(Generic[T]):
    """The result of `Files.load`: a parsed `value`, or a `problem`, or neither when there is no such file."""

    path: str
    value: T | None = None
    problem: Finding | None = None
    modified: float | None = None
    version: str = ""
    # The git blob id of the file's bytes.
    blob: str = ""

    @property
    def exists(self) -> bool:
        return self.value is not None or self.problem is not None

    @property
    def problems(self) -> tuple[Finding, ...]:
        return (self.problem,) if self.problem else ()

    def journal(self, title: str) -> tuple[Journal, ...]:
        return (Journal(title=title, path=self.path, version=self.version),) if self.exists else ()


def unreadable_item(root: str, harness: str, kind: str, problem: Finding) -> Item:
    """A row that reports an unreadable file, for a file that belongs to no one item, such as an index."""
    path = problem.path or ""
    key = Key(root, harness, kind, path)
    return Item(key=key, title=path, path=path, state=UNREADABLE, tone=Tone.BAD, detail=Detail(), findings=(problem,))
