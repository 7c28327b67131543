"""Findings that the lead has dismissed. Each stays a note for as long as its evidence is the same."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .board import Item, Key, Need, Urgency, without_ages
from .claims.work import Judgement, Work
from .findings import Finding, Severity
from .log import ActionOutcome, LogEntry

DISMISS = "dismiss"
ITEM, REPOSITORY = "item", "repository"
# The fields of a log entry. `SEEN` is missing from one that brings findings back.
CODE, SCOPE, SEEN = "code", "for", "seen"
_PREFIX = "dismissed: "
_ANY_ITEM = ()


class Evidence(NamedTuple):
    """What a finding rested on. Its line is left out, since an edit further up would move it."""

    message: str
    path: str
    # A digest of the runs, edits and file content behind it. None while git or the transcripts have yet to answer.
    basis: str | None

    @classmethod
    def of(cls, finding: Finding, work: Work | None, judgement: Judgement | None) -> "Evidence":
        return cls(without_ages(finding.message), finding.path or "", _basis(finding, work, judgement))


def _basis(finding: Finding, work: Work | None, judgement: Judgement | None) -> str | None:
    if work is None or work.is_empty:
        return ""
    if judgement is None or judgement.checking:
        return None
    changes = judgement.facts.changes if judgement.facts else ()
    parts: list[object] = [change.digest for change in changes if change.path == finding.path]
    if finding in judgement.about_claims:
        parts += [each.assessment.shown_by for each in judgement.claims if each.assessment.code == finding.code]
        parts.append(sum(len(agent.activity.edits) for agent in work.agents or ()))
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16] if parts else ""


class Dismissal(NamedTuple):
    entry: LogEntry
    seen: tuple[Evidence, ...]

    def covers(self, now: Evidence) -> bool:
        """For a whole repository the path is not compared, since each item has files of its own."""
        anywhere = self.entry.fields[SCOPE] == REPOSITORY
        return any(
            now.message == then.message
            and (anywhere or now.path == then.path)
            and (now.basis == then.basis or now.basis is None)
            for then in self.seen
        )


def is_dismissed(finding: Finding) -> bool:
    return finding.severity is Severity.INFO and finding.message.startswith(_PREFIX)


class Dismissals:
    """Those in force in one repository, from its action log."""

    def __init__(self, log: Iterable[LogEntry] = ()) -> None:
        self._in_force = defaultdict[tuple[str, tuple[str, ...]], list[Dismissal]](list)
        entries = (each for each in log if each.action == DISMISS and each.outcome is ActionOutcome.DONE)
        for entry in sorted(entries, key=lambda each: each.id):
            code, whose = entry.fields[CODE], entry.key[1:]
            if SEEN in entry.fields:
                seen = tuple(Evidence(*each) for each in json.loads(entry.fields[SEEN]))
                self._in_force[code, whose if entry.fields[SCOPE] == ITEM else _ANY_ITEM].append(Dismissal(entry, seen))
            else:
                self._in_force.pop((code, whose), None)
                self._in_force.pop((code, _ANY_ITEM), None)

    @property
    def entries(self) -> list[LogEntry]:
        return sorted((each.entry for own in self._in_force.values() for each in own), key=lambda each: each.id)

    def _applied(
        self, key: Key, findings: Sequence[Finding], work: Work | None, judgement: Judgement | None
    ) -> tuple[Finding, ...]:
        def applied(finding: Finding) -> Finding:
            own = [each for whose in (key[1:], _ANY_ITEM) for each in self._in_force.get((finding.code, whose), ())]
            if not own or finding.severity is Severity.INFO:
                return finding
            evidence = Evidence.of(finding, work, judgement)
            update = {"severity": Severity.INFO, "message": _PREFIX + finding.message}
            return finding.model_copy(update=update) if any(each.covers(evidence) for each in own) else finding

        return tuple(map(applied, findings))

    def on_judgement(self, key: Key, work: Work, judgement: Judgement) -> Judgement:
        """Applied before a judgement reaches its item, so that a dismissed finding does not reopen the item."""
        if not self._in_force:
            return judgement
        return judgement._replace(
            about_claims=self._applied(key, judgement.about_claims, work, judgement),
            about_diff=self._applied(key, judgement.about_diff, work, judgement),
        )

    def on_item(self, item: Item) -> Item:
        if not (self._in_force and item.findings):
            return item
        findings = self._applied(item.key, item.findings, item.work, item.claims)
        if findings == item.findings:
            return item
        need = item.need
        if need and any(each.message == _PREFIX + need.reason for each in findings):
            waits = item.review and item.review.waiting
            need = Need(urgency=Urgency.EVALUATION, reason="waits for your verdict") if waits else None
        return item.model_copy(update={"findings": findings, "need": need})
