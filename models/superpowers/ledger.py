"""The ledger, `progress.md`: one entry for each thing that the controller recorded."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from ..document import Document, fence_findings
from ..findings import Finding
from ..markdown import Line, Markdown, is_bullet, plain, table
from ..review_lines import read_round
from ..rounds import Round
from .entry import OPENING, Commits, Entry, EntryKind
from .features import Divider, Feature, by_feature, feature_named, name_of
from .labels import read_label
from .rulings import RULING, read_ruling

# The skill says five, and controllers raise it.
_MOST_ROUNDS = 99
_LONGEST_ENTRY = 4000
# A blocker's line may be wrapped over this many.
_ANSWER_LINES = 8


@dataclass(frozen=True)
class Ledger:
    features: tuple[Feature, ...]
    entries: tuple[Entry, ...]
    # The titles of tasks, by the line of the table row or checkbox that gives one.
    titles: dict[int, str]
    findings: tuple[Finding, ...]
    # The first line that seems to tell of finished work, and is not read as an entry.
    unread: int | None = None

    @property
    def plan(self) -> str | None:
        """The plan that its identity line names."""
        return self.features[0].plan


_IDENTITY = re.compile(
    r"(?i)\W{0,8}(?:SDD (?:progress )?(?:ledger)?\W{0,8})?(?:(?:implementation|build|active|current|new) )?"
    r"plan(?: file)?\W{0,3}:[*\s]*`?(?P<path>[^`]{1,1000}?\.md)\b"
)
_DIVIDER = re.compile(r"(?i)(?:feature|plan|project|epic) ?[:：]|[=—-]{2,} ?\w")
# `Correction 2 Task 1:`, `Phase B / Task 1:`, `[auth] Task 1:`. `Base before Task 1:` is about something else.
_PREFIXED = re.compile(r"(?P<prefix>.{1,80}?)[\s,:/·—–-]{1,4}(?=Tasks? #?\w)")
_FEATURE_LIKE = re.compile(
    r"(?!(?i:round|review|attempt|fix|note|todo|next|re-?\w+)\b)"
    r"(?:[A-Z][a-z-]{1,20} (?:[0-9][\w.]{0,8}|[A-Z]\b)|[A-Z]{1,4}-?[0-9]\w{0,4}|[A-Z]{2,6})"
    r"(?: [\w-]{1,20}){0,4}(?<! of)(?<! on)(?<! for)(?<! before)(?<! after)|\[[^\]\d][^\]]{0,60}\]"
)
_A_TIME = re.compile(r"[\[(]?[0-9][0-9TZ:. -]{3,30}[\])]?")
_BOX = re.compile(r"\[(?P<mark>.)\] |(?P<tick>[✅✔☑])")
_BARE_ID = re.compile(r"(?P<id>[A-Z]?[0-9]{1,4}[a-z]?(?:\.[0-9]{1,4})?)[.:)]? (?P<rest>.*)")
_TELLS_OF_WORK = re.compile(r"(?i)\b(?:completed?|done|approved)\b|\[x\]|✅|完成")
_KINDS = (
    (
        EntryKind.COMPLETE,
        r"(?:completed?|done(?:_with_concerns)?)(?!\?| ?-?\w)|"
        r"(?:completed?|done) (?:at|in|on|with|after|inline|and|but|via|by|as|per|locally|without|[0-9][\w-]{6,})\b",
    ),
    # Waiting for another task is the plan's order, and no call for the lead.
    (
        EntryKind.PENDING,
        r"blocked[\s(—–:-]+(?:on|by|until|behind) (?:tasks? ?|T)[0-9]\w?"
        r"(?:[ ,/&+–-]+(?:and |tasks? ?|T)*[0-9]\w?)*\)?\s*(?:$|[.;(])",
    ),
    (EntryKind.BLOCKED, r"blocked\b|needs[_ ]context\b"),
    (EntryKind.PARKED, r"parked\b"),
    (EntryKind.DEFERRED, r"minors?\b|deferred\b"),
    (EntryKind.RULING, RULING.pattern),
    (EntryKind.STARTED, r"(?:in[ _-]progress|(?:re-?)?dispatched|started|resumed|unblocked)\b"),
    (
        EntryKind.STARTED,
        r"(?:(?:user|owner|authori[sz]ed|approved)[ -])+resumed?\b|(?:block(?:er)? )?(?:resolved|cleared)\b",
    ),
    (EntryKind.STARTED, r"(?:implemented|implementation (?:is )?(?:completed?|done))\b"),
    (EntryKind.PENDING, r"pending\b|not started\b|todo\b"),
)
_SHA = r"[0-9a-f]{7,64}"
_RANGE = re.compile(rf"\b({_SHA})(\^|~1?)?\.{{2,3}}({_SHA})\b")
_ONE_COMMIT = re.compile(rf"(?i:\bcommit(?:ted)?):? ({_SHA})\b(?! ?[,+] ?{_SHA}\b)")
_GLUED = re.compile(r"(?<=[.;)]) ?(?=Task [^:]{1,24}: (?:complete \(|fix round \d|BLOCKED|parked —))")
_LIST_TITLE = re.compile(r"(?i)(parked|deferred)\b")


def _without_tick(words: str) -> str:
    return re.sub(r"^\[[ xX~/-]\] |^[✅✔☑⏳❌]\W*", "", words)


def _continues(before: str, line: Line) -> bool:
    """Whether a line is the rest of a wrapped entry, and not a remark of its own."""
    text = _without_tick(line.words)
    if not text or is_bullet(line.text) or line.text.startswith(("#", "|")) or RULING.match(text):
        return False
    prefixed = _PREFIXED.match(text) if line.indent == 0 else None
    label = read_label(text) or (read_label(text[prefixed.end() :]) if prefixed else None)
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
    ruling = read_ruling(text, line, about=OPENING.sub("", text, 1) if kind is not EntryKind.RULING else "")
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
    if re.match(r"(?: \w{1,20}){1,2}: (?:RESOLVED|UNBLOCKED)\b", label.rest):
        return entry._replace(kind=EntryKind.STARTED)
    return entry._replace(kind=EntryKind.NOTE) if re.match(r" \w{1,20}:", label.rest) else None


def _said_under_a_name(text: str, line: int, names: Collection[str]) -> Entry | None:
    """An entry whose label follows a time, or the name of a feature."""
    found = _PREFIXED.match(text)
    entry = _said_of_task(text[found.end() :], line) if found else None
    if not (found and entry):
        return None
    prefix = found["prefix"]
    if _A_TIME.fullmatch(prefix):
        return entry
    is_feature = name_of(prefix) in names or _FEATURE_LIKE.fullmatch(prefix)
    return entry._replace(feature=prefix) if is_feature and name_of(prefix) else None


def _boxed(line: Line, text: str) -> Entry | None:
    """A task on a checklist: `[x] Task 1: Title`. Its box says where it stands, unless its words do."""
    box, label = _BOX.match(line.words), read_label(text)
    if not (box and label) or re.match(r" [a-z]\w*(?: \w+)?:", label.rest):
        return None
    said = _said_of_task(text, line.number)
    if said and said.kind is not EntryKind.NOTE and not (box["mark"] in ("x", "X") and said.kind is EntryKind.STARTED):
        return None
    marks = {"x": EntryKind.COMPLETE, "X": EntryKind.COMPLETE, None: EntryKind.COMPLETE, " ": EntryKind.PENDING}
    title = label.rest.lstrip(":：.—–- ")
    return Entry(
        label.ids, marks.get(box["mark"], EntryKind.STARTED), title, line.number, _commits(title), in_place=True
    )


def _bare_checklist(page: Markdown) -> Iterator[Entry]:
    """The tasks of a ledger that never says "Task": `[x] T1 Title`, `[ ] 2a. Title`."""
    for line, text in _statements(page):
        if (bare := _BARE_ID.match(text)) and (entry := _boxed(line, f"Task {bare['id']}: {bare['rest']}")):
            yield entry


def _dividers(page: Markdown) -> Iterator[Divider]:
    headings = {heading.line for heading in page.headings}
    for line in page.prose:
        identity = _IDENTITY.match(line.text[:1200])
        if identity or line.number in headings or _DIVIDER.match(line.text.lstrip("*")):
            yield Divider(
                line.number,
                line.words[:200],
                identity["path"].strip() if identity else None,
                line.text.startswith("# "),
            )


def _written_entries(page: Markdown, names: Collection[str]) -> Iterator[Entry]:
    listing: EntryKind | None = None
    for line, text in _statements(page):
        said = _boxed(line, text) or _said_of_task(text, line.number)
        if entry := said or (None if RULING.match(text) else _said_under_a_name(text, line.number, names)):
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


def _with_single_commits(entries: Iterable[Entry]) -> Iterator[Entry]:
    """`a..a` is a way to write the one commit `a`, unless another task ended there: then nothing was committed."""
    ended: dict[str, tuple[str, ...]] = {}
    for entry in entries:
        base, head = entry.commits or (None, "")
        is_own = ended.setdefault(head, entry.tasks) == entry.tasks
        yield entry._replace(commits=Commits(None, head)) if base == head and is_own else entry


def _with_answers(entries: Iterable[Entry]) -> Iterator[Entry]:
    """A ruling with no label, right after a blocker or a last round, answers it unless it names another task."""
    before = None
    for entry in entries:
        waits = before and (before.kind is EntryKind.BLOCKED or (before.round and before.round.at_cap))
        if before and waits and entry.kind is EntryKind.RULING and not entry.tasks:
            named = set(re.findall(r"\bTask (\w+(?:\.\w+)*)", entry.text))
            is_next = entry.line - before.line <= _ANSWER_LINES and (not named or not named.isdisjoint(before.tasks))
            entry = entry._replace(tasks=before.tasks, feature=before.feature) if is_next else entry
        yield entry
        before = entry


def read_ledger(document: Document) -> Ledger:
    page = Markdown(document.text, loose=True)
    tabled, dividers = list(_table_entries(page)), list(_dividers(page))
    names = {name for each in dividers if (name := feature_named(each))}
    entries = [*_written_entries(page, names), *(entry for entry, _ in tabled)]
    # A name that only ever stands before a remark is no feature's.
    names |= {name_of(e.feature) for e in entries if e.feature and e.kind is not EntryKind.NOTE}
    entries = [entry for entry in entries if not entry.feature or name_of(entry.feature) in names]
    if not any(entry.tasks for entry in entries):
        entries += _bare_checklist(page)
    features, placed = by_feature(sorted(entries, key=lambda entry: entry.line), dividers)
    read = {entry.line for entry in entries if entry.kind is not EntryKind.NOTE}
    told = (line.number for line in page.prose if not line.indent and _TELLS_OF_WORK.search(line.text))
    return Ledger(
        features=features,
        entries=tuple(_with_single_commits(_with_answers(placed))),
        titles={e.line: e.text for e in entries if e.in_place} | {e.line: title for e, title in tabled if title},
        findings=fence_findings(page, document.path),
        unread=next((number for number in told if number not in read), None),
    )
