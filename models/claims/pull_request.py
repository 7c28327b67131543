"""Judges a branch's diff and its description with git alone, as CI must."""

import posixpath

from ..findings import error
from .changes import is_named
from .claim import Claim, ClaimKind
from .diff_findings import quoted
from .judge import judge
from .locator import Locator
from .work import Assessment, ClaimVerdict, GitFacts, JudgedClaim, Judgement, Work, contradicted, supported, unchecked


def _by_git(claim: Claim, facts: GitFacts) -> Assessment | None:
    """With no transcript, the diff is the whole record of what was changed."""
    if claim.second_hand:
        return None
    if claim.kind is ClaimKind.FIX and not facts.changes:
        return contradicted("no-change", "the branch changes nothing")
    if claim.kind is ClaimKind.FILE and not any(
        is_named(c.path, posixpath.normpath(claim.name)) for c in facts.changes
    ):
        missing = claim.name not in facts.files
        return contradicted(
            "file-missing", f"there is no {claim.name}" if missing else f"{claim.name} is not in the diff"
        )
    if claim.kind is ClaimKind.COMMIT and claim.name:
        # A description outlives a rebase, so an id that git lacks proves nothing.
        return supported(f"git has {claim.name[:8]}") if claim.name in facts.commits else None
    return None


def judge_branch(work: Work, locator: Locator, facts: GitFacts) -> Judgement:
    judgement, claims = judge(work, locator, facts), list[JudgedClaim]()
    findings = list(judgement.about_claims)
    for each in judgement.claims:
        found = None if each.assessment.code else _by_git(each.claim, facts)
        if found and found.code:
            findings.append(
                error(found.code, f"{quoted(each.claim)}; {found.evidence}", each.source.path, each.source.line)
            )
        is_open = not found and each.assessment.verdict is ClaimVerdict.UNCHECKED
        claims.append(
            each._replace(assessment=found or (unchecked("git alone cannot tell") if is_open else each.assessment))
        )
    return judgement._replace(claims=tuple(claims), about_claims=tuple(dict.fromkeys(findings)))
