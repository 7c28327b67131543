"""One file's differences, line by line."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .change_set import MarkedFile

_HUNK = re.compile(r"@@ -(\d{1,12})(?:,\d+)? \+(\d{1,12})(?:,\d+)? @@")
_FILES = re.compile(r"diff --git \S+/(\d{1,12}) \S+/(\d{1,12})")
_WORD = re.compile(r"\w+|\s+|.")
_LONGEST_COMPARED = 600

Span = tuple[int, int]


class PatchLine(NamedTuple):
    """A line of a diff with its number on each side. An added line has no old number, and a removed line no new one."""

    old: int | None
    new: int | None
    text: str

    @property
    def sign(self) -> str:
        return "+" if self.old is None else "-" if self.new is None else " "


class Hunk(NamedTuple):
    heading: str
    lines: list[PatchLine]


@dataclass(frozen=True)
class FileDiff:
    file: MarkedFile
    hunks: Sequence[Hunk] = ()
    renamed_from: MarkedFile | None = None
    # Why there are no lines to show, or what else to know: "binary", "deleted".
    remark: str = ""
    # Both sides whole, since a line's colours depend on those above it. None where there is no text.
    old_text: str | None = field(default=None, repr=False)
    new_text: str | None = field(default=None, repr=False)
    added: int = 0
    removed: int = 0

    @property
    def path(self) -> str:
        return self.file.path

    def unified(self) -> Iterator[str]:
        marks = ", ".join(
            filter(None, (self.file.mark, self.file.module and f"module {self.file.module}", self.remark))
        )
        yield f"=== {self.path} ({marks})"
        yield from (f"! {note}" for note in self.file.notes)
        for hunk in self.hunks:
            yield hunk.heading
            yield from (line.sign + line.text for line in hunk.lines)


def read_patch(patch: str) -> Iterator[tuple[int, int, list[Hunk]]]:
    """(old file, new file, hunks) from git's output for files that are named by number."""
    files, hunks, old, new = None, list[Hunk](), 0, 0
    for text in patch.split("\n"):
        sign = text[:1]
        if hunks and sign and sign in " +-":
            hunks[-1].lines.append(PatchLine(None if sign == "+" else old, None if sign == "-" else new, text[1:]))
            old, new = old + (sign != "+"), new + (sign != "-")
        elif start := _HUNK.match(text):
            old, new = int(start[1]), int(start[2])
            hunks.append(Hunk(text, []))
        elif named := _FILES.fullmatch(text):
            if files:
                yield *files, hunks
            files, hunks = (int(named[1]), int(named[2])), []
    if files:
        yield *files, hunks


def changed_words(old: str, new: str) -> tuple[list[Span], list[Span]]:
    """Where each of two lines differs from the other; nowhere, if they have too little in common for that to help."""
    if max(len(old), len(new)) > _LONGEST_COMPARED:
        return [], []
    words = [_WORD.findall(text) for text in (old, new)]
    spans: tuple[list[Span], list[Span]] = ([], [])
    shared = 0
    for tag, *bounds in difflib.SequenceMatcher(None, words[0], words[1], autojunk=False).get_opcodes():
        for side in (0, 1):
            start, end = (len("".join(words[side][:bound])) for bound in bounds[2 * side : 2 * side + 2])
            if tag == "equal":
                shared += len("".join((old, new)[side][start:end].split()))
            elif end > start:
                spans[side].append((start, end))
    return spans if shared >= 0.3 * len("".join((old + new).split())) else ([], [])
