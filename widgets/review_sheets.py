"""Rounds and burn on a sheet. Shared by all harnesses."""

from textual.content import Content

from ..models.board import Tone
from ..models.burn import Burn
from ..models.findings import Place
from ..models.rounds import Review, ReviewFinding, Ruling
from ..models.wording import age, counted, tokens
from .gauges import bar, burn_ink
from .ink import Ink, fit, ink, joined, remarked, toned, unchecked
from .sheet import LABEL_WIDTH, Sheet

_SEVERE = ("P0", "P1", "Critical", "Important")


def burned(amount: int) -> Content:
    return joined(ink(tokens(amount), Ink.STRONG), ink(" cache-read tokens", Ink.MUTED))


def draw_burn(sheet: Sheet, burn: Burn) -> None:
    """Draws an item's burn against its ceiling on a sheet."""
    ceiling = tokens(burn.ceiling) if burn.ceiling else "not known"
    if burn.cache_read is None:
        why = "checking the transcripts…" if burn.checking else "unknown: no transcript names this task"
        sheet.field("burn", remarked(unchecked(why), f"ceiling {ceiling}"))
        return
    if burn.share is None:
        sheet.field("burn", burned(burn.cache_read))
        return
    style, amount = burn_ink(burn), joined(ink(tokens(burn.cache_read), Ink.STRONG), ink(f" of {ceiling}", Ink.MUTED))
    if burn.over:
        outlook = ink("✗ over", Ink.BAD)
    elif burn.minutes_left is not None:
        minutes = max(1, round(burn.minutes_left))
        outlook = ink(f"ceiling in ~{f'{minutes} min' if minutes < 120 else age(minutes * 60)}", style)
    else:
        outlook = Content()
    gauge = bar(burn.share, max(10, min(40, sheet.width - LABEL_WIDTH - 42)), style)
    sheet.field("burn", joined(gauge, ink(f"{burn.share:.0%}", style), amount, outlook, gap="  "))


def draw_dispatches(sheet: Sheet, burn: Burn) -> None:
    rows = [
        (
            fit(Content(), LABEL_WIDTH - 2),
            ink(dispatch.name or dispatch.description or dispatch.id, Ink.MUTED),
            ink(tokens(dispatch.cache_read)),
            ink(counted(dispatch.calls, "call"), Ink.MUTED),
            ink(ago(sheet, dispatch.last_active), Ink.MUTED),
        )
        for dispatch in sorted(burn.dispatches, key=lambda dispatch: dispatch.started or 0)
    ]
    sheet.table((), rows, right=(2, 3, 4))


def ago(sheet: Sheet, moment: float | None) -> str:
    since = "" if moment is None else age(sheet.now - moment)
    return f"{since} ago" if since not in ("", "now") else since


def _trend(review: Review) -> Content:
    counts = [ink("?" if count is None else str(count), Ink.STRONG) for _, count in review.open_by_round]
    line = ink(" → ", Ink.MUTED).join(counts) if counts else ink("none" if review.open == 0 else "not stated")
    return joined(
        line, ink("▲ not converging" if review.stalled and not review.ruling else "", Ink.ATTENTION), gap="   "
    )


def draw_trend(sheet: Sheet, review: Review) -> None:
    sheet.heading("Review", "open findings, round by round")
    sheet.field("open", _trend(review))


def draw_review_finding(sheet: Sheet, finding: ReviewFinding, path: str, *, indent: int = 0) -> None:
    style = Ink.MUTED if finding.resolved else Ink.BAD if finding.severity in _SEVERE else Ink.ATTENTION
    text = ink(finding.text, Ink.MUTED if finding.resolved else Ink.PLAIN)
    sheet.line(
        text,
        lead=ink(" " * indent + f"{finding.severity} ", style),
        target=Place(path=finding.path or path, line=finding.line),
    )


def draw_ruling(sheet: Sheet, ruling: Ruling, path: str) -> None:
    sheet.heading("Controller ruling", toned(ruling.outcome, Tone.ATTENTION) if ruling.outcome else "")
    for label, text in (("about", ruling.finding), ("decision", ruling.decision), ("if wrong", ruling.cost)):
        sheet.field(label, text or unchecked("not stated"), target=Place(path=path, line=ruling.line))


def draw_rounds(sheet: Sheet, review: Review, path: str) -> None:
    if not review.held and not review.ruling:
        sheet.line(ink("No reviewer has written yet.", Ink.MUTED))
        return
    if review.open == 0 and not review.open_by_round and not review.findings:
        sheet.line(ink("The review left nothing open, so there was no fix round.", Ink.MUTED))
    else:
        sheet.field("open", _trend(review))
    most = max((count or 0 for _, count in review.open_by_round), default=0) or 1
    rounds, counts = {each.number: each for each in review.rounds}, dict(review.open_by_round)
    for number in sorted({*counts, *(finding.round for finding in review.findings)}):
        each, count = rounds.get(number), counts.get(number)
        name = f"round {number}/{each.cap}" if each else f"round {number}" if number else "review"
        said = "awaiting its round line" if number not in counts else f"{'?' if count is None else count} open"
        addressed = f"{each.addressed} addressed" if each and each.addressed is not None else ""
        gauge = bar((count or 0) / most, 12, Ink.ATTENTION)
        sheet.blank()
        text = joined(gauge, ink(said, Ink.CLAIM if count == 0 else Ink.STRONG), ink(addressed, Ink.MUTED), gap="  ")
        lead = fit(ink(name, Ink.ACCENT), LABEL_WIDTH)
        sheet.line(text, lead=lead, target=Place(path=path, line=each.line) if each else None)
        if each and each.note:
            sheet.line(ink(each.note, Ink.MUTED), lead=" " * LABEL_WIDTH)
        for finding in review.findings:
            if finding.round == number:
                draw_review_finding(sheet, finding, path, indent=LABEL_WIDTH)
    if review.ruling:
        draw_ruling(sheet, review.ruling, path)
