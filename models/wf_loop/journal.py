"""The loop's PROGRESS.md, in the documented layout and in the one that real runs use.

A loop appends all night, so the journal is cut into parts, and only a part that has changed is parsed again.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from .. import markdown
from ..document import Document
from ..markdown import Field, Line, Markdown, is_bullet, without_bullet
from ..wording import uncoloured
from .cycle import Cycle, key_of
from .modes import Mode, mode_in_heading, mode_in_line, mode_named
from .scans import Scan, scans_in
from .words import bare

CYCLES_KEPT = 50_000
_CYCLE = re.compile(
    r"[\W_]{0,8}cycle[ \t]{0,4}#?([0-9]{1,9})(?![0-9]|[.–-][0-9]{1,3}(?![0-9-]))[*_]{0,2}(.*)", re.IGNORECASE
)
# The only lines that decide where a part begins.
_STRUCTURE = re.compile(r"^(?:[ \t]*(?:#|```|~~~|<!--).*|(?=[^\n-]*-).*-->.*)$", re.MULTILINE)
_CHECKPOINT = re.compile(r"(?:cycle [0-9]+\W+)?(?:intent )?(?:checkpoint|re-anchor)\b")
# For text in lower case: a search that ignores case is several times slower.
_MAY_MARK = re.compile("stat|transition|exhausted")
_NOT_HELD = re.compile(r"(?:not?|none|n/a|due|next|skipped)\b")
_FULL_WIDTH = str.maketrans({"：": ":", "（": "(", "）": ")"})
_LISTS = ("files", "commit", "reviewers")


class Mark(NamedTuple):
    """A line that says what state the loop is in."""

    mode: Mode
    line: int
    # A `Status`, which is rewritten in place, where a `State` is added at the end.
    is_status: bool = False


@dataclass(eq=False)
class _Part:
    line: int
    number: int | None = None
    heading: str = ""
    body: str = ""
    fields: list[Field] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    scans: list[Scan] = field(default_factory=list)
    checkpoint: bool = False
    unclosed_fence: int | None = None


@dataclass(frozen=True, eq=False)
class LoopJournal:
    path: str
    # By number.
    cycles: Sequence[Cycle] = ()
    mark: Mark | None = None
    # Each with the number of the cycle in or after which it stands; 0 before the first.
    scans: Sequence[tuple[int, Scan]] = ()
    # The cycle after which it last held a checkpoint.
    checkpoint_after: int | None = None
    # The fields outside every cycle: the header's, and the closing summary's.
    header: Sequence[Field] = ()
    closing: Sequence[Field] = ()
    unclosed_fence: int | None = None
    size: int = 0
    # False while its middle is left out. Its counts and line numbers are then wrong, and nothing may be judged.
    is_whole: bool = True

    @property
    def last_number(self) -> int:
        return self.cycles[-1].number if self.cycles else 0

    @property
    def mode(self) -> Mode:
        said = self.mark.mode if self.mark else Mode.IDLE
        return Mode.ACTIVE if said is Mode.IDLE and self.cycles else said


def cycle_number(title: str) -> int | None:
    found = _CYCLE.match(title)
    return int(found[1]) if found else None


def _cut(text: str) -> Iterator[tuple[int, str]]:
    """(first line, text) of each part. A heading under a cycle's own stays with that cycle."""
    structure = list(_STRUCTURE.finditer(text))
    start, line, cycle_level = 0, 1, 7
    for heading in Markdown("\n".join(found[0] for found in structure), loose=True).headings:
        is_cycle = _CYCLE.match(heading.title) is not None
        if is_cycle or heading.level <= cycle_level:
            end, cycle_level = structure[heading.line - 1].start(), heading.level if is_cycle else 7
            if end:
                yield line, text[start:end]
            start, line = end, line + text.count("\n", start, end)
    yield line, text[start:]


def _field(line: Line) -> Field | None:
    """Parses a field whose key may have full-width punctuation. The value is left as it is."""
    found = markdown.field(line)
    if found or line.text.isascii() or line.text.startswith("#"):
        return found
    key, colon, value = line.text.partition("：" if "：" in line.text.partition(":")[0] else ":")
    return markdown.field(Line(line.number, key.translate(_FULL_WIDTH) + ":" + value)) if colon else None


def _fields(lines: Sequence[Line]) -> Iterator[Field]:
    """The fields in some lines. A value continues in the indented lines beneath it."""
    held: Field | None = None
    more: list[str] = []
    in_list = False
    for line in (*lines, Line(0, "")):
        found, indented = _field(line), line.text[:1].isspace() and bool(line.text.strip())
        if held and indented and (in_list or not found):
            more.append(("; " if is_bullet(line.text) else " ") + without_bullet(line.text))
            continue
        if held:
            yield held._replace(value=(held.value + "".join(more)).lstrip("; ")) if more else held
        held, more = found, []
        in_list = found is not None and not found.value and not indented and key_of(found) in _LISTS


def _marks(page: Markdown, part: _Part) -> Iterator[Mark]:
    headings, in_cycle = {heading.line: heading.title for heading in page.headings}, part.number is not None
    titled = not page.headings or page.headings[0].level == 1 or bare(part.heading).endswith(("status", "state"))
    by_line = {each.line - part.line + 1: each for each in part.fields}
    under_status = not in_cycle and bare(part.heading) in ("status", "state", "current state")
    for line in page.prose:
        if not under_status and not _MAY_MARK.search(line.text.lower()):
            continue
        title = headings.get(line.number)
        said = _field(Line(0, title)) if title else by_line.get(line.number)
        mode, is_status = None, False
        if said and not line.text[:1].isspace():
            is_status = said.key in ("status", "loop status") and not in_cycle and bool(title or titled)
            if is_status or said.key in ("state", "current state", "loop state", "transition", "state transition"):
                mode = mode_named(said.value, status=not in_cycle)
            elif said.key == "status" and mode_in_line(said.value):
                mode = Mode.EXHAUSTED
        elif under_status and not title and line.text.strip():
            mode, is_status, under_status = mode_named(line.text, status=True), True, False
        if mode := mode or (title and mode_in_heading(title)) or mode_in_line(title or line.text):
            yield Mark(mode, line.number + part.line - 1, is_status)


@lru_cache(maxsize=CYCLES_KEPT)
def _part(first_line: int, text: str) -> _Part:
    page, part, shift = Markdown(text, loose=True), _Part(first_line), first_line - 1
    if page.headings and page.headings[0].line == 1:
        found = _CYCLE.match(title := page.headings[0].title)
        part.number, part.heading = (int(found[1]), found[2].strip(" —–:-")) if found else (None, title)
    part.fields = list(_fields([Line(line.number + shift, line.text) for line in page.prose]))
    part.body = text.partition("\n")[2]
    part.marks = list(_marks(page, part))
    # The probe ledger is often fenced, being called JSON-like.
    ledger = markdown.fields(Line(*each) for each in enumerate(page.lines, first_line)) if page.fences else part.fields
    part.scans = list(scans_in(ledger))
    part.checkpoint = (
        any(mark.mode is Mode.CHECKPOINT for mark in part.marks)
        or any(_CHECKPOINT.match(bare(heading.title)) for heading in page.headings)
        or any(each.key == "intent checkpoint" and not _NOT_HELD.match(bare(each.value)) for each in part.fields)
    )
    part.unclosed_fence = page.unclosed_fence.start + shift if page.unclosed_fence else None
    return part


@lru_cache(maxsize=CYCLES_KEPT)
def _cycle(number: int, *parts: _Part) -> Cycle:
    fields, texts = [each for part in parts for each in part.fields], [(part.line + 1, part.body) for part in parts]
    return Cycle(number, parts[0].line, parts[0].heading, fields, texts)


def _oldest_first(parts: list[_Part]) -> list[_Part]:
    """The parts in time order: some journals put each new cycle on top."""
    numbered = [(index, part.number) for index, part in enumerate(parts) if part.number is not None]
    numbers = [number for _, number in numbered]
    if len(set(numbers)) < 2 or numbers != sorted(numbers, reverse=True):
        return parts
    first, end = numbered[0][0], numbered[-1][0] + 1
    return [*parts[:first], *reversed(parts[first:end]), *parts[end:]]


def parse_journal(document: Document) -> LoopJournal:
    parts = [_part(*cut) for cut in _cut(uncoloured(document.text))]
    by_number: dict[int, list[_Part]] = {}
    header: list[Field] = []
    closing: list[Field] = []
    scans: list[tuple[int, Scan]] = []
    on_top: Mark | None = None
    latest: Mark | None = None
    checkpoint_after = None
    reached = 0
    for part in _oldest_first(parts):
        if part.number is None:
            (closing if by_number else header).extend(part.fields)
        else:
            if part.number not in by_number:
                # A new cycle shows that the loop has left whatever halt it last noted.
                if latest and (latest.mode.halted or latest.mode is Mode.CHECKPOINT):
                    latest = Mark(Mode.ACTIVE, part.line)
                closing = []
            by_number.setdefault(part.number, []).append(part)
            reached = max(reached, part.number)
        if part.marks and by_number:
            latest = part.marks[-1]
        elif part.marks:
            on_top = part.marks[-1]
        if part.scans:
            scans += ((reached, scan) for scan in part.scans)
        checkpoint_after = reached if part.checkpoint else checkpoint_after
    halted_on_top = on_top and on_top.is_status and on_top.mode.halted and not (latest and latest.mode.halted)
    return LoopJournal(
        path=document.path,
        cycles=[_cycle(number, *by_number[number]) for number in sorted(by_number)],
        mark=on_top if halted_on_top else latest or on_top,
        scans=scans,
        checkpoint_after=reached if on_top and on_top.mode is Mode.CHECKPOINT and not latest else checkpoint_after,
        header=header,
        closing=closing,
        unclosed_fence=parts[-1].unclosed_fence,
        size=len(document.raw),
    )
