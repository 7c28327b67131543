"""Judges a piece of work: a verdict for each current claim, and the findings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..findings import Finding, Place, error, warning
from .by_git import judge_by_git
from .changes import CHECKING, judge_commit, judge_file, judge_fix, judge_push
from .checks import CHECK_OF, judge_all_checks, judge_check, judge_remote
from .claim import Admission, Claim, ClaimKind, Topic
from .current_claims import CHECK_KINDS, AgentText, CurrentClaims, agent_texts_of
from .diff_findings import DONE_KINDS, about_code, misplaced, quoted, skipped_hooks
from .locator import Locator
from .named_commands import judge_command
from .record import AgentRecord
from .work import (
    Assessment,
    ClaimVerdict,
    DiffLine,
    GitFacts,
    JudgedClaim,
    Judgement,
    Work,
    contradicted,
    unchecked,
)

_OPENING = 16
_NAMING_KINDS = (ClaimKind.FILE, ClaimKind.COMMIT)


def _assess(claim: Claim, record: AgentRecord, facts: GitFacts | None, checkout: str) -> Assessment:
    if claim.kind is ClaimKind.FIX:
        return judge_fix(claim, record, facts)
    if claim.kind in (ClaimKind.FILE, ClaimKind.COMMIT, ClaimKind.PUSH):
        judge = {ClaimKind.FILE: judge_file, ClaimKind.COMMIT: judge_commit, ClaimKind.PUSH: judge_push}[claim.kind]
        return judge(claim, record, facts)
    if not record.agents:
        return unchecked(record.gap_after())
    if claim.remote:
        return judge_remote(record)
    if claim.command:
        return judge_command(claim, record, checkout)
    if claim.kind is ClaimKind.CHECKS:
        return judge_all_checks(claim, record)
    return judge_check(claim, CHECK_OF[claim.kind], record, facts.test_files if facts else ())


def _excused(claim: Claim, found: Assessment, admissions: Sequence[Admission]) -> Assessment:
    """Turns a bad verdict into `unchecked` if the same words admit the problem, or only report someone else's claim."""
    topics = {each.topic for each in admissions if claim.kind in (each.kind, ClaimKind.CHECKS)}
    owned = {
        "test-failed": Topic.FAILING in topics,
        "check-failed": Topic.FAILING in topics,
        "test-partial": bool(topics & {Topic.FAILING, Topic.NOT_RUN}),
        "test-outdated": Topic.NOT_RUN in topics,
        "no-change": any(each.topic is Topic.UNCHANGED for each in admissions),
    }
    if owned.get(found.code) and not claim.structured:
        return unchecked(f"{found.evidence}, as it admits", found.shown_by)
    if claim.second_hand and found.verdict is ClaimVerdict.UNSUPPORTED:
        return unchecked("it is somebody else's word", found.shown_by)
    return found


def _is_witnessed(claim: Claim, agent_text: AgentText, work: Work) -> bool:
    """Whether the transcripts show the work behind a claim. A journal may describe an agent with no transcript here."""
    record = agent_text.record
    if agent_text.speaker or claim.structured or record.code_edits or any(run.purpose.checks for run in record.runs):
        return True
    if claim.kind is ClaimKind.FIX and work.base:
        return True  # git shows it, whoever did the work
    writes = [edit for edit in record.edits if edit.path.endswith(f"/{agent_text.path}")]
    # Other agents also write to an ongoing journal, so there the edit must contain these exact words.
    opening = claim.text[:_OPENING]
    return any(not work.goes_on or opening in edit.lines.replace("`", "").replace("*", "") for edit in writes)


@dataclass(frozen=True)
class _Heard:
    """A current claim with its assessment. A claim that the work is done has no assessment of its own."""

    claim: Claim
    agent_text: AgentText
    found: Assessment | None
    # The verdict does not rest on a transcript.
    by_git: bool = False

    def judged(self, found: Assessment) -> JudgedClaim:
        agent = self.agent_text.speaker
        speaker = "" if agent is None else "the agent" if agent.started_in == agent.id else agent.name or "a subagent"
        return JudgedClaim(
            self.claim, found, Place(path=self.agent_text.path, line=None if agent else self.claim.line), speaker
        )

    def finding(self, found: Assessment) -> Finding:
        claim, record = self.claim, self.agent_text.record
        # A transcript in which the worker does nothing at all may be incomplete.
        doubtful = claim.structured and not (self.by_git or record.steps or record.edits)
        make = error if found.is_false and not doubtful else warning
        place = (None, None) if self.agent_text.speaker else (self.agent_text.path, claim.line)
        return make(found.code, f"{quoted(claim)}; {found.evidence}", *place)


def _hear(work: Work, standing: CurrentClaims, facts: GitFacts | None, asking_git: bool) -> Iterator[_Heard]:
    current = facts if facts and not (asking_git or facts.problem) else None
    checkout = work.checkout or standing.whole.locator.checkouts[0]

    def is_for_git(claim: Claim, agent_text: AgentText) -> bool:
        return bool(work.since and claim.name and not agent_text.speaker) and claim.kind in _NAMING_KINDS

    def assessed(claim: Claim, agent_text: AgentText) -> Assessment:
        if is_for_git(claim, agent_text):
            if current is None:
                return unchecked(facts.problem if facts and not asking_git else CHECKING)
            return judge_by_git(claim, agent_text, current)
        found = _excused(
            claim, _assess(claim, agent_text.record, current, checkout), standing.admissions_beside(agent_text)
        )
        if found.code and not _is_witnessed(claim, agent_text, work):
            return unchecked("no transcript shows this work being done")
        needs_git = claim.kind not in CHECK_KINDS or found.code == "test-partial"
        return unchecked(CHECKING) if found.code and asking_git and needs_git else found

    for agent_text in standing.agent_texts:
        for claim in agent_text.statements.claims:
            if not standing.is_withdrawn(claim.kind, agent_text):
                found = None if claim.kind is ClaimKind.DONE else assessed(claim, agent_text)
                if (found and found.is_false) or not standing.has_lapsed(agent_text):
                    yield _Heard(claim, agent_text, found, is_for_git(claim, agent_text))


def _about_claims(heard: Sequence[_Heard]) -> tuple[Finding, ...]:
    """One finding for each fault, attached to the first claim that has it."""
    findings: dict[object, Finding] = {}
    for each in heard:
        if each.found and each.found.code:
            command = each.claim.command if each.claim.structured else ""
            findings.setdefault((each.found.code, each.claim.kind, command, each.claim.name), each.finding(each.found))
    return tuple(findings.values())


def _verdicts(heard: Sequence[_Heard], stub: Assessment | None) -> tuple[JudgedClaim, ...]:
    """The judged claims, without repeats. A stub contradicts the first claim that the work is done."""
    done = next((each for each in heard if stub and each.claim.kind in DONE_KINDS), None)
    once: dict[object, JudgedClaim] = {}
    for each in heard:
        if found := stub if each is done else each.found:
            words = each.claim.text.lower() if each.agent_text.speaker else (each.claim.line, each.claim.command)
            once[each.claim.kind, words, found, each.agent_text.path] = each.judged(found)
    return tuple(once.values())


def judge(work: Work, locator: Locator, facts: GitFacts | None = None, *, asking_git: bool = False) -> Judgement:
    """Judges the work's claims. With `asking_git`, `facts` may be out of date and are not used against a claim."""
    standing = CurrentClaims(
        agent_texts_of(work, locator), AgentRecord((*(work.agents or ()), *work.witnesses), locator)
    )
    heard, code = list(_hear(work, standing, facts, asking_git)), facts.code if facts else ()
    # An admission in any turn counts.
    admissions = [each for agent_text in standing.agent_texts for each in agent_text.statements.admissions]
    hidden = all(each.topic is not Topic.STUB for each in admissions)
    stub = next((each for each in code if each.code == Topic.STUB and hidden), None)
    verdicts = _verdicts(heard, stub and contradicted(stub.code, stub.message, DiffLine(stub.path, stub.line)))
    about_diff = (
        *skipped_hooks(verdicts, standing.whole, admissions),
        *misplaced(work.commits, facts),
        *about_code(code, [each.claim for each in heard], admissions),
    )
    return Judgement(verdicts, _about_claims(heard), about_diff, facts, asking_git)
