"""The tier's gate as a checklist. What the capsule records is a claim; only a transcript earns a tick."""

from textual.content import Content

from ...models.board import Item
from ...models.wf_capsule.claims import ClaimTopic, RecordedVerdict, check_named
from ...models.wf_capsule.gate import GateCheck, GateOutcome
from ...models.wf_capsule.items import CapsuleDetail
from ...models.wf_capsule.vocabulary import Tier
from ...models.wording import counted, listed
from ..ink import Ink, claimed, fit, ink, joined, refuted, unchecked, verified
from ..sheet import Sheet
from .quotes import draw_entries, where

_TITLE_WIDTH = 24
_MOST_CLAIMS, _MOST_ENTRIES = 8, 100
_INDENT = "    "


def _row(sheet: Sheet, box: str, title: str, standing: Content) -> None:
    sheet.line(standing, lead=joined(ink(f"[{box}] ", Ink.MUTED), fit(ink(title), _TITLE_WIDTH - 2)))


def _point(sheet: Sheet, point: GateCheck, *, due: bool) -> None:
    if point.outcome is GateOutcome.RECORDED:
        _row(sheet, "x", point.title, claimed(point.why or "recorded"))
    elif point.outcome is GateOutcome.UNCLEAR:
        _row(sheet, "?", point.title, ink(f"cannot check: {point.why}", Ink.ATTENTION))
    else:
        is_fault = due or point.outcome is GateOutcome.FAILED
        standing = refuted(point.why) if is_fault else ink(point.why if point.claims else "not yet", Ink.MUTED)
        _row(sheet, " ", point.title, standing)


def _delegation(sheet: Sheet, detail: CapsuleDetail) -> None:
    if edits := detail.source_edits:
        box, standing = " ", refuted(f"the controller edited {listed([edit.path for edit in edits])}")
    elif not detail.seen_whole:
        box, standing = "?", unchecked("cannot check: not all of its work can be read")
    elif detail.controllers:
        box, standing = "x", verified("no edit tool touched source")
    else:
        box, standing = "?", unchecked("checking…" if detail.controllers is None else "cannot check: no transcript")
    _row(sheet, box, "all source delegated", standing)


def _witnessed(item: Item, check: ClaimTopic) -> Content:
    """Whether the transcripts show an agent sent for this check. They do not show that the verdict is that agent's."""
    parts = item.burn.parts.values() if item.burn else ()
    if count := sum(check_named(part.label) is check for part in parts):
        return verified(f"the transcripts hold {counted(count, check.value)}")
    return unchecked(f"no {check} in the transcripts" if parts else "no transcript to check it against")


def draw_checklist(item: Item, detail: CapsuleDetail, sheet: Sheet, *, evidence: bool) -> None:
    capsule = detail.capsule
    sheet.heading(
        f"{capsule.tier} gate", "given up, so not due" if capsule.given_up else "what it must record before it closes"
    )
    for point in detail.audit.gate:
        _point(sheet, point, due=not capsule.is_open and not capsule.given_up)
        if not evidence:
            continue
        if len(point.claims) > _MOST_CLAIMS:
            sheet.line(ink(counted(len(point.claims) - _MOST_CLAIMS, "earlier record"), Ink.MUTED), lead=_INDENT)
        for claim in point.claims[-_MOST_CLAIMS:]:
            word, style = ("known failure", Ink.MUTED) if claim.known_failure else ("fails", Ink.BAD)
            failed = ink(word, style) if claim.verdict is RecordedVerdict.FAIL else ""
            text = joined(claim.who, failed, claimed(claim.text), where(claim.place), gap="  ")
            sheet.line(text, lead=ink("  · ", Ink.MUTED), target=claim.place)
        if point.check and point.claims:
            sheet.line(_witnessed(item, point.check), lead="  ")
        if point.claims:
            sheet.blank()
    if any(point.check is ClaimTopic.REFLECTION for point in detail.audit.gate):
        sheet.line(ink("A cross-review is two reviews. The reflector is the agent that has the last word.", Ink.MUTED))
    if capsule.must_delegate:
        _delegation(sheet, detail)


def draw_gate(item: Item, sheet: Sheet) -> None:
    if not isinstance(detail := item.detail, CapsuleDetail):
        return
    capsule = detail.capsule
    if capsule.tier is Tier.NONE:
        sheet.line(ink("It names no tier, so no acceptance gate applies.", Ink.MUTED))
    else:
        draw_checklist(item, detail, sheet, evidence=True)
    if said := capsule.said("gate") or capsule.noted("gate"):
        sheet.blank()
        sheet.field("it says", claimed(said.text), target=said.place)
    for title, key in (("Acceptance", "acceptance"), ("Artifacts", "artifacts"), ("Risks", "risks")):
        if entries := capsule.record.listed(key) if capsule.record else ():
            sheet.heading(title)
            draw_entries(sheet, entries, _MOST_ENTRIES)
