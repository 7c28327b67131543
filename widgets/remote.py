"""The one tab of an item on another machine. Its own tabs are a key away, on that machine's screen."""

from typing import NamedTuple

from ..models.board import Item
from ..models.remote.protocol import SentClaim
from ..models.remote.rows import RemoteDetail
from .gauges import progress_line
from .ink import Ink, as_told, claimed, fit, ink
from .sheet import Sheet, View

_VERDICT_WIDTH = 17


class OpenThere(NamedTuple):
    """The target of the row that opens the other machine's screen."""

    host: str


def _draw_claim(sheet: Sheet, claim: SentClaim, *, stale: bool) -> None:
    mark, style = ("✓", Ink.GOOD) if claim.verdict == "supported" else ("?", Ink.MUTED)
    mark, style = ("✗", Ink.BAD) if claim.is_false else ("▲", Ink.ATTENTION) if claim.has_finding else (mark, style)
    style = Ink.MUTED if stale else style
    sheet.line(claimed(claim.text), lead=fit(ink(f"{mark} {claim.verdict}", style), _VERDICT_WIDTH))
    sheet.line(ink(claim.evidence, style if claim.has_finding else Ink.MUTED), lead=" " * _VERDICT_WIDTH)


def _draw(item: Item, sheet: Sheet) -> None:
    detail = RemoteDetail.of(item)
    host, sent = detail.address.host, detail.sent
    if sent is None:
        sheet.line(ink(detail.offline, Ink.BAD if item.need else Ink.MUTED))
        sheet.blank()
        sheet.line(f"The cockpit connects again by itself. `ssh {host} cockpit --version` must work with no prompt.")
        sheet.line(ink(sheet.hint("reread", "tries now."), Ink.MUTED))
        return
    if detail.offline:
        sheet.line(ink(f"Stale: this is what was last heard. {detail.offline}", Ink.ATTENTION), lead="▲ ")
    sheet.field("on", ink(item.key.root, Ink.CODE))
    sheet.field("state", ink(f"was {sent.state}", Ink.MUTED) if detail.offline else as_told(item.state, item.tone))
    if item.progress:
        sheet.field("progress", progress_line(item.progress, "done"))
    sheet.field("", ink(f"Open it on {host}, with all its tabs", Ink.ACCENT), target=OpenThere(host))
    if sent.claims:
        sheet.heading("Claims")
    for claim in sent.claims:
        _draw_claim(sheet, claim, stale=bool(detail.offline))
    sheet.findings(item.findings)
    sheet.notes(item.findings)


REMOTE_VIEW = View("Overview", _draw)
