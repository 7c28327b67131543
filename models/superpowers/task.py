"""Where one task stands, by the ledger and by its own files."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from ..document import Source
from ..findings import Finding, Place, info, warning
from ..rounds import Review, Round
from ..wording import counted
from .entry import Commits, Entry, EntryKind
from .reviewed import says_reviewed
from .task_files import STOPPED, PlanText, Report, SavedReview

_ON_ITS_REVIEW = re.compile(r"(?i)\W*(?:\w+[ -])?review(?:ed)?\b(?! (?:minor|dispatched))")
_UNDER_WAY = re.compile(r"(?i)\b(?:dispatched|pending|in progress|started|starting|awaiting|implemented)\b")
_NONE_LEFT = re.compile(r"(?i)(?<!not )\ball (?:\w+ ){0,3}(?:addressed|closed|resolved|fixed)\b")
_MOVES = (EntryKind.COMPLETE, EntryKind.ROUND, EntryKind.BLOCKED, EntryKind.PARKED, EntryKind.RULING, EntryKind.STARTED)


class State(StrEnum):
    PENDING = "pending"
    IN_PROGRESS = "in-progress"
    REPORTED = "reported"
    IN_REVIEW = "in-review"
    NEEDS_RULING = "needs-ruling"
    RULED = "ruled"
    BLOCKED = "blocked"
    COMPLETE = "complete"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class TaskFiles:
    """One task's own files."""

    brief: Source[PlanText] = field(default_factory=lambda: Source(""))
    report: Source[Report] = field(default_factory=lambda: Source(""))
    # Oldest first.
    reviews: tuple[Source[SavedReview], ...] = ()

    @property
    def sources(self) -> tuple[Source[Any], ...]:
        sources: tuple[Source[Any], ...] = (self.brief, self.report, *self.reviews)
        return tuple(source for source in sources if source.exists)


@dataclass(frozen=True)
class Task:
    # As its feature numbers it.
    number: str
    title: str
    files: tuple[str, ...]
    entries: tuple[Entry, ...]
    papers: TaskFiles
    ledger_path: str
    # When its lines in the ledger were written, at the latest.
    written: float | None = field(compare=False)
    # False when the plan was read and has no such task.
    planned: bool = True
    feature: str = ""
    # What a new line needs before `Task` to be read as its feature's.
    prefix: str = ""

    @property
    def id(self) -> str:
        return f"{self.feature}/{self.number}" if self.feature else self.number

    def of_kind(self, *kinds: EntryKind) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind in kinds]

    @cached_property
    def completion(self) -> Entry | None:
        """The task's last complete line: a first one is often written before the review."""
        return max(self.of_kind(EntryKind.COMPLETE), key=lambda entry: (not entry.in_place, entry.line), default=None)

    @property
    def reviewed(self) -> bool:
        """Whether it is complete, and that line or a note on its review says that it passed."""
        notes = [entry for entry in self.of_kind(EntryKind.NOTE) if _ON_ITS_REVIEW.match(entry.text)]
        return self.completion is not None and any(says_reviewed(e.text) for e in (self.completion, *notes[-1:]))

    @cached_property
    def review(self) -> Review:
        rounds: dict[int, Round] = {}
        for entry in self.of_kind(EntryKind.ROUND):
            # A round is often written twice: as it is dispatched, and with its counts.
            if (each := entry.round) and (
                each.open is not None or each.number not in rounds or rounds[each.number].open is None
            ):
                rounds[each.number] = each
        last = rounds[max(rounds)] if rounds else None
        saved = next((source.value for source in reversed(self.papers.reviews) if source.value), None)
        findings = saved.findings if saved else ()
        rulings = (
            e.ruling for e in self.of_kind(EntryKind.RULING, EntryKind.PARKED) if last is None or e.line > last.line
        )
        severe = sum(not finding.resolved and finding.severity != "Minor" for finding in findings)
        return Review(
            rounds=tuple(rounds[number] for number in sorted(rounds)),
            findings=findings,
            ruling=next(reversed(list(filter(None, rulings))), None),
            open=last.open if last else severe,
            held=bool(rounds or saved),
        )

    @property
    def stopped_report(self) -> Report | None:
        """The task's report, if it stops the work and no later ledger line of this task has answered it."""
        report, moves = self.papers.report, self.of_kind(*_MOVES)
        answered = moves and moves[-1].kind is not EntryKind.STARTED and (self.written or 0) >= (report.modified or 0)
        return report.value if report.value and report.value.status in STOPPED and not answered else None

    @cached_property
    def state(self) -> State:
        moves = self.of_kind(*_MOVES)
        since = [e for e in moves if self.completion is None or e.line > self.completion.line]
        reopened = any(e.kind is EntryKind.BLOCKED or (e.round and e.round.open) for e in since)
        if self.completion and self.completion.in_place:
            reopened = bool(since) and since[-1].kind is EntryKind.BLOCKED
        if self.completion and not (reopened and (self.review.open or since[-1].kind is not EntryKind.ROUND)):
            return State.COMPLETE
        if any(source.problem for source in self.papers.sources):
            return State.UNREADABLE
        last = since[-1] if since else None
        if (last and last.kind is EntryKind.BLOCKED) or self.stopped_report:
            return State.BLOCKED
        if last and last.kind in (EntryKind.RULING, EntryKind.PARKED):
            return State.RULED
        if last and last.round:
            says = _UNDER_WAY.search(last.text) or _NONE_LEFT.search(last.text) or says_reviewed(last.text)
            is_answered = self.review.open is None and says
            return State.NEEDS_RULING if self.review.needs_ruling and not is_answered else State.IN_REVIEW
        if self.review.held:
            return State.IN_REVIEW
        if self.papers.report.exists:
            return State.REPORTED
        return (
            State.IN_PROGRESS if last or (self.papers.brief.value and self.papers.brief.value.tasks) else State.PENDING
        )

    @property
    def blocker(self) -> str:
        blocked = self.of_kind(EntryKind.BLOCKED)
        if report := self.stopped_report:
            return f"its report says {report.status}"
        return (blocked[-1].gist or "no reason is given") if blocked else ""

    @property
    def commits(self) -> Commits | None:
        """The commits that its complete line claims."""
        return self.completion.commits if self.completion else None

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        found = [problem for source in self.papers.sources for problem in source.problems]
        path, done, last = self.ledger_path, self.completion, self.review.last_round
        if done and self.state is not State.COMPLETE:
            message = "it went on after its complete line, and a controller that resumes will skip it"
            found.append(warning("reopened", message, path, done.line))
        elif done and last and last.open and not self.review.ruling and "parked" not in done.text:
            message = (
                f"complete, though round {last.number} left {counted(last.open, 'finding')} open and none is parked"
            )
            # Below the cap, a clean review means that the last round was held and not written down.
            make = info if self.reviewed and not last.at_cap else warning
            found.append(make("complete-with-open", message, path, done.line))
        if done and not self.reviewed:
            found.append(info("not-reviewed", "could not read a review in its complete line", path, done.line))
        if last and last.number > last.cap:
            found.append(info("round-past-cap", f"round {last.number} is past the cap of {last.cap}", path, last.line))
        if not self.planned:
            found.append(info("not-in-plan", f"the plan has no Task {self.number}", path))
        return tuple(found)

    @property
    def place(self) -> Place:
        sources = self.papers.sources
        if self.entries or not sources:
            return Place(path=self.ledger_path, line=self.entries[-1].line if self.entries else None)
        return Place(path=sources[0].path)
