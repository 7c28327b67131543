"""The dispatch ledger as the capsule keeps it, and the packets as they were written or sent."""

from textual.content import Content

from ...models.board import Item, Tone
from ...models.wf_capsule.conduct import packet_sent
from ...models.wf_capsule.items import CapsuleDetail
from ...models.wf_capsule.packets import FIELDS, Packet
from ...models.wf_capsule.state_file import DispatchEntry, DispatchStatus
from ...models.wording import counted, listed
from ..ink import Ink, as_told, claimed, fit, ink, joined, unchecked, verified
from ..sheet import Sheet

_TONES = {
    DispatchStatus.RUNNING: Tone.BUSY,
    DispatchStatus.DONE: Tone.GOOD,
    DispatchStatus.BLOCKED: Tone.BAD,
    DispatchStatus.FAILED: Tone.BAD,
    DispatchStatus.UNSTATED: Tone.TENTATIVE,
}
_STATUS_WIDTH, _NAME_WIDTH = 11, 20
_MOST = 200


def _entry(entry: DispatchEntry, sheet: Sheet) -> None:
    status = fit(as_told(entry.standing.value, _TONES.get(entry.standing, Tone.WAITING)), _STATUS_WIDTH)
    others = [name for name in dict.fromkeys((entry.role, entry.agent)) if name != entry.name]
    name = joined(ink(entry.name, Ink.STRONG), *(ink(other, Ink.MUTED) for other in others), gap="  ")
    sheet.line(name, lead=status, target=entry.place)
    lines = (
        joined("writes ", ink(listed(entry.writes, 8), Ink.CODE)) if entry.writes else "",
        f"waits for {entry.waits_for}" if entry.waits_for else "",
        claimed(entry.status)
        if " " in entry.status or (entry.status and entry.standing is DispatchStatus.UNSTATED)
        else "",
        claimed(entry.result) if entry.result else "",
    )
    for line in filter(None, lines):
        sheet.line(line, lead=" " * _STATUS_WIDTH)


def _completeness(packet: Packet) -> Content:
    if not packet.lacks:
        return verified(f"all {len(FIELDS)} fields")
    if not packet.whole:
        return unchecked("cannot check: the whole prompt is not kept")
    return ink(f"▲ lacks {', '.join(packet.lacks)}", Ink.ATTENTION)


def _earlier(sheet: Sheet, total: int) -> None:
    if total > _MOST:
        sheet.line(ink(f"{total - _MOST:,} earlier ones are not shown", Ink.MUTED))


def draw_dispatches(item: Item, sheet: Sheet) -> None:
    if not isinstance(detail := item.detail, CapsuleDetail):
        return
    capsule = detail.capsule
    sheet.heading("Dispatch ledger", counted(len(capsule.ledger), "entry", "entries") if capsule.ledger else "")
    sheet.line(ink("A dispatch is a subagent that was sent, and its packet is what it was told.", Ink.MUTED))
    if not capsule.ledger:
        sheet.line(ink("The capsule records no dispatch.", Ink.MUTED))
    _earlier(sheet, len(capsule.ledger))
    for entry in capsule.ledger[-_MOST:]:
        _entry(entry, sheet)
    sent = [each for each in (item.burn.dispatches if item.burn else ()) if each.id not in (detail.controllers or ())]
    for title, packets in (("Packets written", capsule.packets), ("Packets sent", [*map(packet_sent, sent)])):
        if packets and (capsule.under_kernel or packets[0].place):
            sheet.heading(title, "" if packets[0].place else "from the transcripts")
            _earlier(sheet, len(packets))
            for packet in packets[-_MOST:]:
                lead = joined(fit(ink(packet.name), _NAME_WIDTH), " ")
                sheet.line(_completeness(packet), lead=lead, target=packet.place)
    if capsule.under_kernel and not sent:
        sheet.heading("Packets sent")
        sheet.line(unchecked("checking…" if detail.controllers is None else "cannot check: no transcript holds one"))
