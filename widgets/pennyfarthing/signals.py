"""What the transcripts say: who is at work, what waits, and the command that comes next."""

from ...models.board import Item
from ...models.pennyfarthing.details import TalkDetail
from ..ink import Ink, ink, remarked, toned, unchecked
from ..review_sheets import ago
from ..sheet import Sheet


def draw_waiting(item: Item, detail: TalkDetail, sheet: Sheet) -> None:
    if wait := detail.wait:
        sheet.field("waiting", remarked(toned(wait.need.reason, item.tone), ago(sheet, wait.since)))
        if wait.signal and wait.signal.choices:
            sheet.field("choices", " · ".join(wait.signal.choices))
    if detail.next_command and not item.finished:
        label = "next" if wait and wait.signal and wait.signal.target else "command"
        sheet.field(label, remarked(ink(detail.next_command, Ink.CODE), sheet.hint("copy", "copies it")))


def draw_agent_at_work(detail: TalkDetail, sheet: Sheet) -> None:
    if detail.session_id is None:
        why = "checking the transcripts…" if detail.checking else "unknown: no transcript is tied to this story"
        sheet.field("agent", unchecked(why))
    else:
        who = ink(detail.agent) if detail.agent else unchecked("unknown")
        sheet.field("agent", remarked(who, f"in session …{detail.session_id[-8:]}"))


def draw_signals(detail: TalkDetail, sheet: Sheet) -> None:
    if detail.signals:
        sheet.heading("Signals", "from the transcript")
        rows = [
            (ink(ago(sheet, each.at), Ink.MUTED), ink(each.source, Ink.CODE), each.kind, each.target or each.text)
            for each in detail.signals
        ]
        sheet.table((), rows)


def draw_unplaced(item: Item, sheet: Sheet) -> None:
    assert isinstance(item.detail, TalkDetail)
    draw_waiting(item, item.detail, sheet)
    draw_agent_at_work(item.detail, sheet)
    sheet.field("story", unchecked("unknown: the session names no single live story, so its phase is not checked"))
    sheet.findings(item.findings)
    draw_signals(item.detail, sheet)
