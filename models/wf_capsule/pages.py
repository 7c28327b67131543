"""A capsule's markdown: `PROGRESS.md`, `PLAN.md` and `CLOSEOUT.md`, in the current template and the older one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from ..board import Progress
from ..document import Document, fence_findings
from ..findings import Finding, Place
from ..markdown import Line, Markdown, field, named_cells, plain, table, without_bullet
from .claims import ClaimTopic, RecordedClaim, check_named, claims_in, is_ruling, passes_told
from .packets import Packet, field_runs, is_packet, packet_named
from .state_file import StatedValue
from .vocabulary import PLAN, State, is_nothing, quoted, state_of

_BOX = re.compile(r"\[([ xX])\] ?")
_HEADER_SECTIONS = ("status", "phase", "heartbeat", "current status", "current phase")
_ACCOUNTS = ("changes", "verification", "summary", "result", "results", "closeout")
_INTENTIONS = ("goal", "current goal", "acceptance", "next", "plan", "scope")
_MOST_BENEATH = 5
_OF_THE_SECTION = ("", "verdict", "result", "status", "outcome")
# `Review focus` and `Verification plan` name a check, and are no results.
_NOT_RESULTS = re.compile(r"\b(?:plan|focus|scope|method|commands?|steps?|next|notes?|required)\b")
_A_MOMENT = re.compile(r"^[0-9]|^run\b|\b(?:red|before|baseline|initial|first|attempt|round|repro\w*)\b")


class _Part(NamedTuple):
    """The lines under one heading, up to the next. `titles` has those above it too, the page's own left out."""

    titles: tuple[str, ...]
    lines: list[Line]
    # That of its heading.
    line: int = 1

    def under(self, *names: str) -> bool:
        return any(title.startswith(names) for title in self.titles)


@dataclass(frozen=True, eq=False)
class CapsulePage:
    # The fields at the top and under Status, Phase and Heartbeat. A heartbeat may be appended to, so its last holds.
    header: Mapping[str, StatedValue]
    heartbeat: tuple[StatedValue, ...]
    goal: str
    tier: StatedValue | None
    tasks: Progress | None
    claims: tuple[RecordedClaim, ...]
    packets: tuple[Packet, ...]
    findings: tuple[Finding, ...]
    # The sections that tell what was done, each with its first line.
    accounts: tuple[tuple[int, str], ...] = ()
    # The checks of which some line tells a pass, in words that are not read as a result.
    told: tuple[tuple[ClaimTopic, Place], ...] = ()

    @property
    def phases(self) -> list[StatedValue]:
        lines = [self.header[key] for key in ("phase", "current", "current phase") if key in self.header]
        return [said for said in lines if said.text]

    @property
    def blocker(self) -> StatedValue | None:
        lines = (self.header.get(key) for key in ("current blocker", "blocker", "blockers"))
        return next((said for said in lines if said and not is_nothing(said.text)), None)


def _parts(page: Markdown) -> Iterator[_Part]:
    above: list[tuple[int, str]] = []
    ends = [*(heading.line for heading in page.headings), page.end]
    yield _Part((), page.prose_between(1, ends[0]))
    for index, (heading, end) in enumerate(zip(page.headings, ends[1:], strict=True)):
        title = re.sub(r"^[\W\d_]+", "", plain(heading.title).lower()).rstrip(": ")
        is_page_title = index == 0 and heading.level == 1 and title not in _HEADER_SECTIONS
        above = [each for each in above if each[0] < heading.level] + [(heading.level, title)] * (not is_page_title)
        yield _Part(tuple(title for _, title in above), page.prose_between(heading.line + 1, end), heading.line)


def _said(text: str, path: str, line: int) -> StatedValue:
    return StatedValue(quoted(plain(text)), Place(path=path, line=line))


def _header(parts: list[_Part], path: str) -> dict[str, StatedValue]:
    header: dict[str, StatedValue] = {}
    for part in parts:
        if part.titles and (phase := re.fullmatch(r"(?:current )?phase ?: ?(.+)", part.titles[-1])):
            header.setdefault("phase", _said(phase[1], path, part.line))
        if part.titles and not (part.titles[0] in _HEADER_SECTIONS or part.under("status", "heartbeat")):
            continue
        written = [line for line in part.lines if line.text.strip()]
        for line, following in zip(written, [*written[1:], None], strict=False):
            if found := field(line._replace(text=line.text.replace("：", ":", 1))):
                beneath = following.text if following and following.indent > line.indent else ""
                header[found.key] = _said(found.value or beneath, path, line.number)
            elif part.titles in (("phase",), ("current phase",)) and line is written[0]:
                header.setdefault("phase", _said(line.text, path, line.number))
    return header


def _tasks(parts: list[_Part]) -> Progress | None:
    lines = [line for part in parts if part.under("tasks") for line in part.lines]
    done = [box[1] != " " for line in lines if (box := _BOX.match(without_bullet(line.text)))]
    done += [state_of(cells["status"]) is State.CLOSED for _, cells in named_cells(lines) if "status" in cells]
    return Progress(done=sum(done), total=len(done)) if done else None


def _result_named(name: str) -> ClaimTopic | None:
    return None if _NOT_RESULTS.search(name) or len(name.split()) > 4 else check_named(name)


def _command_in(text: str) -> str:
    return text.split("`")[1] if text.startswith("`") else ""


def _check_name(name: str) -> str:
    """A check's name. Empty if it only says when the check ran, so that a later result replaces it."""
    name = plain(name).lower()
    return "" if name in _OF_THE_SECTION or _A_MOMENT.search(name) else name


def _around(part: _Part, index: int) -> str:
    """What may explain the result on a line: its heading, and the lines indented under it."""
    own, following = part.lines[index], part.lines[index + 1 : index + 1 + _MOST_BENEATH]
    beneath = takewhile(lambda line: line.indent > own.indent, following)
    return "; ".join((*part.titles[-1:], *(quoted(line.text) for line in beneath)))


def _told(parts: list[_Part], claims: Sequence[RecordedClaim], path: str) -> Iterator[tuple[ClaimTopic, Place]]:
    read = {(claim.check, claim.place.line) for claim in claims}
    for part in (part for part in parts if not part.under(*_INTENTIONS)):
        for line in (line for line in part.lines if not without_bullet(line.text).startswith("[ ]")):
            place = Place(path=path, line=line.number)
            yield from ((check, place) for check in sorted(passes_told(line.text)) if (check, line.number) not in read)


def _claims(part: _Part, path: str) -> Iterator[RecordedClaim]:
    section = next(filter(None, map(_result_named, reversed(part.titles))), None)
    rows = {row.line: row for row in table(part.lines)}
    table_head = list(rows)[:1]
    for index, line in enumerate(part.lines):
        text = without_bullet(line.text)
        box = _BOX.match(text)
        if (box and box[1] == " ") or not text.strip("|-: ") or line.number in table_head:
            continue
        text, place = text[box.end() if box else 0 :], Place(path=path, line=line.number)
        found = field(Line(line.number, text))
        if found and (check := _result_named(found.key)):
            yield from claims_in(check, found.key, found.value, place, f"{path} fields", _around(part, index))
        elif section is ClaimTopic.VERIFICATION:
            name = rows[line.number].cells[0] if line.number in rows else found.key if found else _command_in(text)
            yield from claims_in(section, _check_name(name), text, place, f"{path} sections", _around(part, index))
        elif section and is_ruling(found.value if found else text):  # a review's findings stand here too
            who = found.key if found else plain(rows[line.number].cells[0]) if line.number in rows else ""
            who = part.titles[-1] if who in _OF_THE_SECTION else who
            yield from claims_in(section, who, text, place, f"{path} sections")


def parse_page(document: Document) -> CapsulePage:
    page, path = Markdown(document.text, frontmatter=True, loose=True), document.path
    parts = list(_parts(page))

    def prose(*names: str) -> list[StatedValue]:
        lines = (line for part in parts if part.titles and part.titles[-1] in names for line in part.lines)
        return [said for line in lines if (said := _said(line.text, path, line.number)).text.strip("- ")]

    # A plan says what will be checked; only its closeout says what was.
    results = [part for part in parts if part.under("closeout")] if path.rpartition("/")[2] == PLAN else parts
    claims = tuple(claim for part in results for claim in _claims(part, path))
    tiers = (found for line in page.prose if (found := field(line)) and found.key == "tier")
    runs = field_runs(Line(number, text) for number, text in enumerate(page.lines, 1))
    return CapsulePage(
        header=_header(parts, path),
        heartbeat=tuple(prose("heartbeat")),
        goal=next((said.text for said in prose("goal", "current goal")), ""),
        tier=next((_said(found.value, path, found.line) for found in tiers), None),
        tasks=_tasks(parts),
        claims=claims,
        told=tuple(_told(results, claims, path)),
        packets=tuple(
            packet_named(given, Place(path=path, line=line))
            for line, given in runs
            if "Role" in given and is_packet(given)
        ),
        findings=fence_findings(page, path),
        accounts=tuple(
            (each.heading.line + 1, page.text(each.heading.line + 1, each.end))
            for each in page.sections()
            if each.heading.level == 2 and plain(each.heading.title).lower() in _ACCOUNTS
        ),
    )
