"""Findings that the lead has dismissed. Each stays a note for as long as its evidence is the same."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .board import Item, Key, Need, Tone, Urgency, without_ages
from .claims.claim import ClaimKind
from .claims.work import JudgedClaim, Judgement, Work
from .findings import Finding, Severity, errors
from .log import ActionOutcome, LogEntry
from .rows import VERDICTS
from .wording import digest

DISMISS = "dismiss"
ITEM, REPOSITORY = "item", "repository"
# The fields of a log entry, beside `DISMISS`, which holds the finding's code.
# `SEEN` is missing from one that brings findings back.
SCOPE, SEEN = "for", "seen"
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


def _behind(judged: JudgedClaim, work: Work) -> list[object]:
    """Who said it where, how often, and after which runs and edits. So a claim that is made again is a new one."""
    agents, words = work.agents or (), judged.claim.text.casefold()
    parts: list[object] = [judged.source.path, judged.assessment.shown_by]
    if judged.speaker:
        replies = [reply for agent in agents for reply in agent.activity.replies]
        parts.append([reply.at for reply in replies if words in reply.text.casefold()] or [len(replies)])
    if judged.claim.kind is not ClaimKind.FILE:
        parts.append([(agent.id, len(agent.activity.edits)) for agent in agents])
    return parts


def _basis(finding: Finding, work: Work | None, judgement: Judgement | None) -> str | None:
    from .claims.diff_findings import quoted  # the claims engine is not needed for the first frame

    if work is None or work.is_empty:
        return ""
    if judgement is None or judgement.checking:
        return None
    changes = judgement.facts.changes if judgement.facts else ()
    parts: list[object] = [change.digest for change in changes if change.path == finding.path]
    if finding in judgement.about_claims:
        alike = [each for each in judgement.claims if each.assessment.code == finding.code]
        own = [each for each in alike if finding.message.startswith(quoted(each.claim))]
        parts = [_behind(each, work) for each in own or alike] or [[each.id for each in work.agents or ()]]
    return digest(json.dumps(parts)) if parts else ""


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
            code, whose = entry.fields[DISMISS], entry.key[1:]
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
        need, is_clear = item.need, all(each.severity is Severity.INFO for each in findings)
        # A harness may word its reason otherwise than the findings behind it.
        was_for_errors = need and need.urgency is Urgency.ERROR and is_clear
        if need and (was_for_errors or any(each.message == _PREFIX + need.reason for each in findings)):
            need = None
        if need is None and not errors(findings) and item.review and item.review.waiting:
            need = Need(urgency=Urgency.EVALUATION, reason="waits for your verdict")
        # Only the findings kept it open.
        ends = not (need or errors(findings)) and item.state in VERDICTS and not (item.review and item.review.can_land)
        update = {"finished": True, "badge": "", "tone": Tone.GOOD if item.tone is Tone.BAD else item.tone}
        return item.model_copy(update={"findings": findings, "need": need} | (update if ends else {}))
