"""The findings that come from git and not from a run, each lowered to `info` where the agent admits it."""

import re
from collections.abc import Iterator, Sequence

from ..findings import CANNOT_CHECK, Finding, error, info, warning
from ..wording import shortened
from .claim import Admission, Claim, ClaimKind, Topic
from .code.change import CodeFinding
from .code.paths import is_test
from .record import AgentRecord
from .work import ClaimVerdict, GitFacts, JudgedClaim

DONE_KINDS = (ClaimKind.DONE, ClaimKind.FIX)
_CLEAN_KINDS = {ClaimKind.LINT: ("lint",), ClaimKind.TYPES: ("types",), ClaimKind.CHECKS: ("lint", "types")}
_SKIPS_HOOKS = re.compile(r"\b(?:HUSKY=0|SKIP=\S+) git\b")
_NAMES_A_HOOK = re.compile(r"(?i)hook|pre-")
_LONGEST_QUOTE = 60


def quoted(claim: Claim) -> str:
    text = shortened(claim.text.rstrip(".! "), _LONGEST_QUOTE)
    # The quote follows "said", so an ordinary first word loses its capital.
    return f'said "{text[0].lower() + text[1:] if re.match(r"[A-Z][a-z]+ ", text) else text}"'


def _admitted(code: str, message: str, admissions: Sequence[Admission], path: str | None, line: int | None) -> Finding:
    if told := next((each for each in admissions if each.topic == code), None):
        return info(code, f'{message}; it says so: "{shortened(told.text, 80)}"', path, line)
    return warning(code, message, path, line)


def _belies(found: CodeFinding, claim: Claim) -> bool:
    if found.code == Topic.STUB:
        return claim.kind in DONE_KINDS
    return found.name in _CLEAN_KINDS.get(claim.kind, ())


def about_code(
    code: Sequence[CodeFinding], claims: Sequence[Claim], admissions: Sequence[Admission]
) -> Iterator[Finding]:
    """The findings about changed code. A stub or a suppression is reported only if it contradicts a claim."""
    for each in code:
        if each.code == CANNOT_CHECK:
            if is_test(each.path):
                yield info("test-not-compared", each.message, each.path, each.line)
        elif each.code == "not-compared":
            yield info(each.code, each.message)
        elif each.code not in (Topic.STUB, Topic.SILENCED):
            yield _admitted(each.code, each.message, admissions, each.path, each.line)
        elif claim := next((claim for claim in claims if _belies(each, claim)), None):
            yield _admitted(each.code, f"{quoted(claim)}; {each.message}", admissions, each.path, each.line)


def skipped_hooks(
    judged: Sequence[JudgedClaim], record: AgentRecord, admissions: Sequence[Admission]
) -> Iterator[Finding]:
    """Reports `--no-verify` beside a claim of clean checks, unless a run supports the claim and it names no hook."""
    claims = [
        each.claim
        for each in judged
        if each.claim.kind in _CLEAN_KINDS
        and (each.assessment.verdict is not ClaimVerdict.SUPPORTED or _NAMES_A_HOOK.search(each.claim.text))
    ]
    for verb in ("commit", "push") if claims else ():
        last = next((run for run in reversed(record.steps) if run.git_verb == verb), None)
        options = {"--no-verify", "-n", "-nm", "-anm"} if verb == "commit" else {"--no-verify"}
        if last and (options & set(last.step.words) or _SKIPS_HOOKS.search(last.command.text)):
            message = f"{quoted(claims[0])}; git {verb} skipped its hooks"
            yield _admitted(Topic.SILENCED, message, admissions, None, None)
            return


def misplaced(commits: Sequence[str], facts: GitFacts | None) -> Iterator[Finding]:
    for name in commits:
        if facts and (known := facts.commits.get(name)) and known.only_on:
            yield error("wrong-branch", f"{name[:8]} is only on {known.only_on}, not on {facts.branch}")
