"""Each claim of any piece of work: its words, its verdict, and the evidence in a line."""

import posixpath

from textual.content import Content

from ..models.board import Item
from ..models.claims.work import ClaimVerdict, CommandOutput, DiffLine, JudgedClaim, Judgement
from ..models.dismissals import is_dismissed
from ..models.findings import Finding, Severity
from ..models.wording import counted, shortened
from .ink import SEVERITY_MARK, Ink, claimed, fit, ink, joined, remarked, unchecked
from .sheet import Sheet, View

CLAIMS = "Claims"
_VERDICT_WIDTH, _LONGEST_COMMAND = 17, 100
_MARKS = {
    ClaimVerdict.CONTRADICTED: ("▲", Ink.ATTENTION),
    ClaimVerdict.UNSUPPORTED: ("▲", Ink.ATTENTION),
    ClaimVerdict.UNCHECKED: ("?", Ink.MUTED),
    ClaimVerdict.SUPPORTED: ("✓", Ink.GOOD),
}


def flag_of(item: Item) -> Content:
    """The mark of the item's worst finding about claims; empty if it has none."""
    worst = item.claims.worst if item.claims else None
    return ink(*SEVERITY_MARK[worst.severity]) if worst else Content()


def _draw_claim(sheet: Sheet, judged: JudgedClaim, *, say_who: bool) -> None:
    found, source = judged.assessment, judged.source
    mark, style = ("✗", Ink.BAD) if found.is_false else _MARKS[found.verdict]
    where = judged.speaker * say_who if judged.speaker else posixpath.basename(str(source))
    indent = " " * _VERDICT_WIDTH
    with sheet.one_stop(found.shown_by or (None if judged.speaker else source)):
        lead = fit(ink(f"{mark} {found.verdict}", f"bold {style}" if found.code else style), _VERDICT_WIDTH)
        sheet.line(remarked(claimed(judged.claim.text), where), lead=lead)
        sheet.line(ink(found.evidence, style if found.code else Ink.MUTED), lead=indent)
        # A line of evidence that names its command has it in backticks.
        if isinstance(found.shown_by, CommandOutput) and "`" not in found.evidence:
            sheet.line(
                ink(shortened(found.shown_by.command, _LONGEST_COMMAND), Ink.MUTED), lead=ink(f"{indent}$ ", Ink.MUTED)
            )


def _draw_finding(sheet: Sheet, finding: Finding) -> None:
    mark, style = SEVERITY_MARK[finding.severity]
    where = ink("" if finding.names_its_place else str(finding.place), Ink.CODE)
    lead = ink(f"{mark} {finding.code} ", style if finding.severity is Severity.INFO else f"bold {style}")
    sheet.line(
        joined(finding.message, where, gap="  "),
        lead=fit(lead, max(_VERDICT_WIDTH, lead.cell_length)),
        target=DiffLine(finding.path, finding.line) if finding.path else None,
    )


def _nothing_found(judgement: Judgement) -> Content:
    """The line shown when the diff has no findings. A file that was not compared has a finding instead."""
    facts = judgement.facts
    if facts is None or judgement.checking:
        return unchecked("checking…")
    if facts.problem:
        return unchecked(f"cannot check: {facts.problem}")
    if not facts.changes:
        return ink("No change of its own was found.", Ink.MUTED)
    files = counted(len(facts.changes), "changed file")
    return ink(f"No deleted, skipped or weakened test was found in its {files}.", Ink.MUTED)


def _draw_words(sheet: Sheet, judgement: Judgement, *, at_work: bool) -> None:
    has_targets = any(each.assessment.shown_by for each in judgement.claims)
    sheet.heading("What it says", sheet.hint("open", "shows the evidence") * has_targets)
    order, speakers = list(_MARKS), {each.speaker for each in judgement.claims}
    for each in sorted(
        judgement.claims, key=lambda each: (not each.assessment.is_false, order.index(each.assessment.verdict))
    ):
        _draw_claim(sheet, each, say_who=speakers != {"the agent"})
    if not judgement.claims:
        sheet.line(
            ink("It has claimed nothing yet." if at_work else "No claim was found in its last words.", Ink.MUTED)
        )


def _draw_diff(sheet: Sheet, judgement: Judgement) -> None:
    has_targets = any(each.path for each in judgement.about_diff)
    sheet.heading("What its diff shows", sheet.hint("open", "shows the line") * has_targets)
    if not judgement.about_diff:
        sheet.line(_nothing_found(judgement))
    for finding in sorted(judgement.about_diff, key=lambda each: each.severity is Severity.INFO):
        _draw_finding(sheet, finding)


def draw_claims(item: Item, sheet: Sheet) -> None:
    """Draws the Claims tab. The part with the worst finding comes first, so the cursor starts there."""
    judgement = item.claims
    if judgement is None:
        waiting = item.work is not None and item.work.agents is None
        older = f"Not judged, since it is old or has said nothing. `cockpit claims {item.label}` judges it."
        sheet.line(unchecked("reading the transcripts…" if waiting else older))
        return
    if diff_first := judgement.worst in judgement.about_diff:
        _draw_diff(sheet, judgement)
    agents = (item.work and item.work.agents) or ()
    _draw_words(sheet, judgement, at_work=any(not agent.ended for agent in agents))
    if dismissed := [each for each in judgement.about_claims if is_dismissed(each)]:
        sheet.heading("Dismissed", "these no longer queue it")
        for finding in dismissed:
            sheet.finding(finding)
    if not diff_first:
        _draw_diff(sheet, judgement)


CLAIMS_VIEW = View(CLAIMS, draw_claims)


def draw_pointer(item: Item, sheet: Sheet) -> None:
    """Draws a line above a harness's overview that points to the Claims tab, if that has findings."""
    if item.claims and (flag := flag_of(item)):
        count = counted(sum(each.severity is not Severity.INFO for each in item.claims.findings), "finding")
        words = joined("The ", ink(CLAIMS, Ink.HEADING), f" tab has {count}, with the evidence.")
        sheet.line(words, lead=joined(flag, " "), target=CLAIMS_VIEW)
        sheet.blank()
