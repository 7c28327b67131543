"""Each claim of any piece of work: its words, its verdict, and the evidence in a line."""

import posixpath

from textual.content import Content

from harness_cockpit.models.board import Item
from harness_cockpit.models.claims.work import ClaimVerdict, DiffLine, JudgedClaim, Judgement
from harness_cockpit.models.findings import Finding
from harness_cockpit.models.wording import counted
from harness_cockpit.widgets.ink import SEVERITY_MARK, Ink, claimed, fit, ink, joined, remarked, unchecked
from harness_cockpit.widgets.sheet import Sheet, View

_VERDICT_WIDTH = 16
_MARKS = {
    ClaimVerdict.CONTRADICTED: ("✗", Ink.BAD),
    ClaimVerdict.UNSUPPORTED: ("▲", Ink.ATTENTION),
    ClaimVerdict.UNCHECKED: ("?", Ink.MUTED),
    ClaimVerdict.SUPPORTED: ("✓", Ink.GOOD),
}


def _draw_claim(sheet: Sheet, judged: JudgedClaim, *, say_who: bool) -> None:
    found, source = judged.assessment, judged.source
    mark, style = ("✗", Ink.BAD) if found.is_false else _MARKS[found.verdict]
    where = judged.speaker * say_who if judged.speaker else posixpath.basename(str(source))
    lead = fit(ink(f"{mark} {found.verdict}", style), _VERDICT_WIDTH)
    evidence = ink(found.evidence, Ink.MUTED if found.verdict is ClaimVerdict.UNCHECKED else Ink.PLAIN)
    with sheet.one_stop(found.shown_by or (None if judged.speaker else source)):
        sheet.line(remarked(claimed(judged.claim.text), where), lead=lead)
        sheet.line(evidence, lead=" " * _VERDICT_WIDTH)


def _draw_finding(sheet: Sheet, finding: Finding) -> None:
    mark, style = SEVERITY_MARK[finding.severity]
    where = ink("" if finding.names_its_place else str(finding.place), Ink.CODE)
    sheet.line(
        joined(finding.message, where, gap="  "),
        lead=fit(ink(f"{mark} {finding.code}", style), max(_VERDICT_WIDTH, len(finding.code) + 3)),
        target=DiffLine(finding.path, finding.line) if finding.path else None,
    )


def _diff_summary(judgement: Judgement) -> Content:
    facts = judgement.facts
    if facts is None or facts.problem:
        return unchecked(f"cannot check: {facts.problem}" if facts else "checking…")
    if not facts.changes:
        return ink("No change of its own was found.", Ink.MUTED)
    return ink(f"{counted(len(facts.changes), 'file')} compared: no test was removed, skipped or loosened.", Ink.MUTED)


def draw_claims(item: Item, sheet: Sheet) -> None:
    judgement = item.claims
    if judgement is None:
        waiting = item.work is not None and item.work.agents is None
        older = f"Not judged, since it is old or has said nothing. `cockpit claims {item.label}` judges it."
        sheet.line(unchecked("reading the transcripts…" if waiting else older))
        return
    has_targets = any(each.assessment.shown_by for each in judgement.claims)
    sheet.heading("What it says", sheet.hint("open", "shows the evidence") * has_targets)
    order, speakers = list(_MARKS), {each.speaker for each in judgement.claims}
    for each in sorted(
        judgement.claims, key=lambda each: (not each.assessment.is_false, order.index(each.assessment.verdict))
    ):
        _draw_claim(sheet, each, say_who=speakers != {"the agent"})
    if not judgement.claims:
        sheet.line(ink("Its last words make no claim that can be checked.", Ink.MUTED))
    sheet.heading("What its diff shows")
    if not judgement.about_diff:
        sheet.line(_diff_summary(judgement))
    for finding in judgement.about_diff:
        _draw_finding(sheet, finding)


CLAIMS_VIEW = View("Claims", draw_claims)
