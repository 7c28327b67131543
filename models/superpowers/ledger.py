"""The ledger, `progress.md`: one entry for each thing that the controller recorded."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ..document import Document, fence_findings
from ..findings import Finding
from ..markdown import Line, Markdown, is_bullet, plain, table
from ..review_lines import read_round
from ..rounds import Round, Ruling
from .labels import read_label
from .rulings import RULING, read_ruling

# The skill says five, and controllers raise it.
_MOST_ROUNDS = 99
_LONGEST_ENTRY = 4000


class EntryKind(StrEnum):
    COMPLETE = "complete"
    ROUND = "round"
    BLOCKED = "blocked"
    PARKED = "parked"
    DEFERRED = "deferred"
    RULING = "ruling"
    STARTED = "started"
    PENDING = "pending"
    NOTE = "note"


class Commits(NamedTuple):
    """A range of commits. With no base, the one commit `head`."""

    base: str | None
    head: str

    @property
    def start(self) -> str:
        """The revision that it is compared with."""
        return self.base or f"{self.head}^"

    def __str__(self) -> str:
        return f"{self.base[:8]}..{self.head[:8]}" if self.base else self.head[:8]


class Entry(NamedTuple):
    # Empty for one that is about the whole plan.
    tasks: tuple[str, ...]
    kind: EntryKind
    # Without the label.
    text: str
    line: int
    commits: Commits | None = None
    round: Round | None = None
    ruling: Ruling | None = None

    @property
    def gist(self) -> str:
        """The text without the words that give its kind."""
        return self.ruling.finding if self.kind is EntryKind.PARKED and self.ruling else _OPENING.sub("", self.text, 1)


@dataclass(frozen=True)
class Ledger:
    # The plan that its identity line names.
    plan: str | None
    entries: tuple[Entry, ...]
    # The titles of the tasks, where a table gives them.
    titles: dict[str, str]
    findings: tuple[Finding, ...]


_IDENTITY = re.compile(r"(?i)\W{0,8}(?:SDD ledger\W{1,8})?plan(?: file)?\W{0,3}:[*\s]*`?(?P<path>[^`]{1,1000}?\.md)\b")
_KINDS = (
    (
        EntryKind.COMPLETE,
        r"(?:completed?|done(?:_with_concerns)?)(?!\?| ?-?\w)|(?:completed?|done) (?:at|in|on|with|after)\b",
    ),
    (EntryKind.BLOCKED, r"blocked\b|needs[_ ]context\b"),
    (EntryKind.PARKED, r"parked\b"),
    (EntryKind.DEFERRED, r"minors?\b|deferred\b"),
    (EntryKind.RULING, RULING.pattern),
    (EntryKind.STARTED, r"(?:in[ _-]progress|(?:re-?)?dispatched|started|resumed|unblocked)\b"),
    (EntryKind.STARTED, r"(?:implemented|implementation (?:is )?(?:completed?|done))\b"),
    (EntryKind.PENDING, r"pending\b|not started\b|todo\b"),
)
_OPENING = re.compile(r"(?i)^\W*(?:blocked|needs[_ ]context|parked|deferred|minors?)\b(?: ?\([^()]*\))?[\s:—–-]*")
_SHA = r"[0-9a-f]{7,64}"
_RANGE = re.compile(rf"\b({_SHA})(\^|~1?)?\.{{2,3}}({_SHA})\b")
_ONE_COMMIT = re.compile(rf"(?i:\bcommit(?:ted)?):? ({_SHA})\b(?! ?[,+] ?{_SHA}\b)")
_GLUED = re.compile(r"(?<=[.;)]) ?(?=Task [^:]{1,24}: (?:complete \(|fix round \d|BLOCKED|parked —))")
_LIST_TITLE = re.compile(r"(?i)(parked|deferred)\b")


def _without_tick(words: str) -> str:
    return re.sub(r"^\[[ xX]\] |^[✅✔☑⏳❌]\W*", "", words)


def _continues(before: str, line: Line) -> bool:
    """Whether a line is the rest of a wrapped entry, and not a remark of its own."""
    text = _without_tick(line.words)
    if not text or is_bullet(line.text) or line.text.startswith(("#", "|")) or RULING.match(text):
        return False
    label = read_label(text)
    if label and label.rest.startswith(":"):
        return False
    unfinished = before.count("(") > before.count(")") or before.endswith((",", ";", "—", "-", ":"))
    return unfinished or line.indent > 0 or text[0].islower()


def _statements(page: Markdown) -> Iterator[tuple[Line, str]]:
    """The ledger's statements: wrapped lines are joined, and an entry stuck to the end of a line is split off."""
    joined: list[tuple[Line, str]] = []
    last = -1
    for line in page.prose:
        follows = joined and line.number == last + 1 and not joined[-1][0].text.startswith("#")
        if follows and len(joined[-1][1]) < _LONGEST_ENTRY and _continues(joined[-1][1], line):
            joined[-1] = (joined[-1][0], f"{joined[-1][1]} {plain(line.text)}")
        elif line.text.strip() and not line.text.lstrip().startswith((">", "|")):
            joined.append((line, _without_tick(line.words)))
        else:
            continue
        last = line.number
    return ((line, part[:_LONGEST_ENTRY]) for line, text in joined for part in _GLUED.split(text))


def _commits(text: str) -> Commits | None:
    if span := _RANGE.search(text):
        return (
            Commits(None, span[3])
            if span[2] and span[1] == span[3]
            else Commits(span[1] + "^" * bool(span[2]), span[3])
        )
    one = _ONE_COMMIT.search(text)
    return Commits(None, one[1]) if one else None


def _round(text: str, line: int) -> Round | None:
    found = read_round(Line(line, text), _MOST_ROUNDS)
    note = re.sub(rf"[;,]? ?commits? {_SHA}\S*", "", text.partition("(")[2].removesuffix(")"))
    if found and None not in (found.addressed, found.open):
        note = note.partition("—")[2]
    return found and found.model_copy(update={"note": note.strip()})


def _entry(tasks: tuple[str, ...], text: str, line: int, kind: EntryKind | None = None) -> Entry:
    each = _round(text, line) if tasks else None
    opening = re.sub(r"^\W+", "", text)
    kinds = (kind for kind, pattern in _KINDS if re.match(pattern, opening, re.IGNORECASE))
    kind = EntryKind.ROUND if each else kind or next(kinds, EntryKind.NOTE)
    ruling = read_ruling(text, line, about=_OPENING.sub("", text, 1) if kind is not EntryKind.RULING else "")
    return Entry(tasks, kind, text, line, _commits(text), each, ruling)


def _said_of_task(text: str, line: int) -> Entry | None:
    label = read_label(text)
    if label is None:
        return None
    parted = re.match(r"\s*(?:[:：]|[—–-] )\s*", label.rest)
    entry = _entry(label.ids, label.rest[parted.end() if parted else 0 :].strip(), line)
    if parted or entry.kind in (EntryKind.ROUND, EntryKind.COMPLETE):
        return entry
    # "Task 10 fix: …" is about the task. "Task 3 needs the schema" is prose.
    return entry._replace(kind=EntryKind.NOTE) if re.match(r" \w{1,20}:", label.rest) else None


def _written_entries(page: Markdown) -> Iterator[Entry]:
    listing: EntryKind | None = None
    for line, text in _statements(page):
        if entry := _said_of_task(text, line.number):
            yield entry
        elif ruling := RULING.match(text):
            label = read_label(ruling["about"] or "")
            yield _entry(label.ids if label else (), text, line.number, EntryKind.RULING)
        elif listing and is_bullet(line.text):
            yield _entry((), text, line.number, listing)
        else:
            title = _LIST_TITLE.match(text) if text.endswith(":") or line.text.startswith("#") else None
            listing = EntryKind(title[1].lower()) if title else None
            if (entry := _entry((), text, line.number, EntryKind.NOTE)).ruling:
                yield entry


def _table_entries(page: Markdown) -> Iterator[tuple[Entry, str]]:
    """The entries in tables that have a Task and a Status column, each with its task's title."""
    header: list[str] = []
    last = 0
    for row in table(page.prose):
        cells = [plain(cell)[:_LONGEST_ENTRY] for cell in row.cells]
        if row.line > last + 2 or "status" in map(str.lower, cells):
            header = [cell.lower() for cell in cells]
        elif "status" in header and (column := next((name for name in ("#", "task") if name in header), None)):
            named = dict(zip(header, cells, strict=False))
            if label := read_label("Task " + re.sub(r"(?i)^task ", "", named.get(column, ""))):
                more = (
                    f"{name} {named[name]}"
                    for name in ("commit", "commits", "review")
                    if named.get(name, "—") not in "—–-"
                )
                text = f"{_without_tick(named.get('status', ''))} ({', '.join(more)})".removesuffix(" ()")
                title = label.rest.lstrip(":.—–- ") or named.get("task", "") * (column == "#")
                yield _entry(label.ids, text, row.line), title
        last = row.line


def read_ledger(document: Document) -> Ledger:
    page = Markdown(document.text, loose=True)
    opening = [line.text[:1200] for line in page.prose if line.text.strip()][:5]
    identity = next(filter(None, map(_IDENTITY.match, opening)), None)
    tabled = list(_table_entries(page))
    entries = sorted((*_written_entries(page), *(entry for entry, _ in tabled)), key=lambda entry: entry.line)
    return Ledger(
        plan=identity["path"].strip() if identity else None,
        entries=tuple(entries),
        titles={task: title for entry, title in tabled for task in entry.tasks if title},
        findings=fence_findings(page, document.path),
    )
