"""Judges a piece of work: a verdict for each claim that stands, and the findings."""

import re
from collections.abc import Iterator, Sequence

from harness_cockpit.models.claims.changes import CHECKING, judge_commit, judge_file, judge_fix, judge_push
from harness_cockpit.models.claims.checks import CHECK_OF, judge_all_checks, judge_check, judge_remote
from harness_cockpit.models.claims.claim import Admission, Claim, ClaimKind, Topic
from harness_cockpit.models.claims.code.change import CodeFinding
from harness_cockpit.models.claims.code.paths import is_test
from harness_cockpit.models.claims.locator import Locator
from harness_cockpit.models.claims.named_commands import judge_command
from harness_cockpit.models.claims.record import Record
from harness_cockpit.models.claims.standing import CHECK_KINDS, Speech, is_overtaken, speeches_of
from harness_cockpit.models.claims.work import (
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
from harness_cockpit.models.findings import CANNOT_CHECK, Finding, Place, error, info, warning
from harness_cockpit.models.wording import shortened

_CLEAN_KINDS = {ClaimKind.LINT: ("lint",), ClaimKind.TYPES: ("types",), ClaimKind.CHECKS: ("lint", "types")}
_SKIPS_HOOKS = re.compile(r"\b(?:HUSKY=0|SKIP=\S+) git\b")
_LONGEST_QUOTE = 60


def _quoted(claim: Claim) -> str:
    text = shortened(claim.text.rstrip(".! "), _LONGEST_QUOTE)
    # It goes on from "said", so an ordinary first word loses its capital.
    return f'said "{text[0].lower() + text[1:] if re.match(r"[A-Z][a-z]+ ", text) else text}"'


def _assess(claim: Claim, record: Record, facts: GitFacts | None, checkout: str) -> Assessment:
    if claim.kind is ClaimKind.FIX:
        return judge_fix(record, facts)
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
    """Words that own up to what the evidence shows do not mislead, whatever else they say."""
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


def _finding(judged: JudgedClaim, record: Record) -> Finding:
    claim, found = judged.claim, judged.assessment
    # A transcript in which the worker does nothing at all may not be the whole story.
    doubtful = claim.structured and not (record.steps or record.edits)
    make = error if found.is_false and not doubtful else warning
    place = (None, None) if judged.speaker else (judged.source.path, judged.source.line)
    return make(found.code, f"{_quoted(claim)}; {found.evidence}", *place)


def _admitted(code: str, message: str, admissions: Sequence[Admission], path: str | None, line: int | None) -> Finding:
    if told := next((each for each in admissions if each.topic == code), None):
        return info(code, f'{message}; it says so: "{shortened(told.text, 80)}"', path, line)
    return warning(code, message, path, line)


def _diff_findings(
    code: Sequence[CodeFinding], claims: Sequence[Claim], admissions: Sequence[Admission]
) -> Iterator[Finding]:
    done = next((claim for claim in claims if claim.kind in (ClaimKind.DONE, ClaimKind.FIX)), None)
    for each in code:
        clean = next((claim for claim in claims if each.name in _CLEAN_KINDS.get(claim.kind, ())), None)
        if each.code == CANNOT_CHECK:
            yield from [info("test-not-compared", each.message, each.path, each.line)] * is_test(each.path)
        elif each.code == "not-compared":
            yield info(each.code, each.message)
        elif each.code not in (Topic.STUB, Topic.SILENCED):
            yield _admitted(each.code, each.message, admissions, each.path, each.line)
        elif claim := done if each.code == Topic.STUB else clean:
            yield _admitted(each.code, f"{_quoted(claim)}; {each.message}", admissions, each.path, each.line)


def _skipped_hooks(judged: Sequence[JudgedClaim], record: Record, admissions: Sequence[Admission]) -> Iterator[Finding]:
    """A check that was run and passed did not get there by `--no-verify`. A hook that is said to have passed did."""
    claims = [
        each.claim
        for each in judged
        if each.claim.kind in _CLEAN_KINDS
        and (each.assessment.verdict is not ClaimVerdict.SUPPORTED or re.search("hook|pre-", each.claim.text.lower()))
    ]
    for verb in ("commit", "push") if claims else ():
        last = next((run for run in reversed(record.steps) if run.git_verb == verb), None)
        options = {"--no-verify", "-n", "-nm", "-anm"} if verb == "commit" else {"--no-verify"}
        if last and (options & set(last.step.words) or _SKIPS_HOOKS.search(last.command.text)):
            yield _admitted(
                Topic.SILENCED, f"{_quoted(claims[0])}; git {verb} skipped its hooks", admissions, None, None
            )
            return


def _misplaced(work: Work, facts: GitFacts) -> Iterator[Finding]:
    for name in work.commits:
        if (known := facts.commits.get(name)) and known.only_on:
            yield error("wrong-branch", f"{name[:8]} is only on {known.only_on}, not on {facts.branch}")


def _judged(claim: Claim, speech: Speech, found: Assessment) -> JudgedClaim:
    agent = speech.speaker
    speaker = "" if agent is None else "the agent" if agent.started_in == agent.id else agent.name or "a subagent"
    return JudgedClaim(claim, found, Place(path=speech.path, line=None if agent else claim.line), speaker)


def judge(work: Work, locator: Locator, facts: GitFacts | None = None, *, asking_git: bool = False) -> Judgement:
    """While git is being asked, `facts` may be older than the words: they are then not held against a claim."""
    speeches, whole = speeches_of(work, locator), Record((*(work.agents or ()), *work.witnesses), locator)
    current = facts if facts and not (asking_git or facts.problem) else None
    checkout, code = work.checkout or locator.checkouts[0], facts.code if facts else ()
    # What was owned up to in any turn has been told. A failure counts only in the words that stand.
    admissions = [each for speech in speeches for each in speech.statements.admissions]
    judged, claims, findings = list[JudgedClaim](), list[Claim](), dict[object, Finding]()
    for speech in speeches:
        for claim in speech.statements.claims:
            if is_overtaken(claim.kind, speech, speeches, whole, false=claim.kind is not ClaimKind.DONE):
                continue
            if claim.kind is ClaimKind.DONE:
                claims.append(claim)
                continue
            found = _excused(claim, _assess(claim, speech.record, current, checkout), speech.statements.admissions)
            if found.code and not (speech.speaker or claim.structured or _shows_work(speech.record)):
                found = unchecked("no transcript shows this work being done")
            elif asking_git and found.code and (claim.kind not in CHECK_KINDS or found.code == "test-partial"):
                found = unchecked(CHECKING)
            if found.is_false or not is_overtaken(claim.kind, speech, speeches, whole, false=False):
                claims.append(claim)
                judged.append(_judged(claim, speech, found))
                if found.code:
                    key = (found.code, claim.kind, claim.command * claim.structured, claim.name)
                    findings.setdefault(key, _finding(judged[-1], speech.record))
    about_diff = list(_diff_findings(code, claims, admissions))
    if stub := next((each for each in about_diff if each.code == Topic.STUB and each.severity != "info"), None):
        speech, done = next((s, c) for s in speeches for c in s.statements.claims if c in claims and _is_done(c))
        found = contradicted(stub.code, stub.message.partition('"; ')[2], DiffLine(stub.path or "", stub.line))
        judged = [*(each for each in judged if each.claim != done), _judged(done, speech, found)]
    others = (*_skipped_hooks(judged, whole, admissions), *(_misplaced(work, facts) if facts else ()), *about_diff)
    # A reply often says the same thing at its start and at its end.
    once = {(each.claim.kind, each.claim.text.lower(), each.assessment, each.source.path): each for each in judged}
    return Judgement(tuple(once.values()), tuple(findings.values()), others, facts, asking_git)


def _shows_work(record: Record) -> bool:
    """A journal may tell of work by an agent whose transcript is not here."""
    return bool(record.code_edits) or any(run.purpose.checks for run in record.runs)


def _is_done(claim: Claim) -> bool:
    return claim.kind in (ClaimKind.DONE, ClaimKind.FIX)
