"""Views of a plain session, and of unexplained changes."""

from collections.abc import Sequence

from ..models.board import Item, Tone
from ..models.claims.work import DiffLine
from ..models.sessions.items import SessionDetail, State
from ..models.wording import counted
from .burn.account import TranscriptLink
from .claims import CLAIMS, draw_claims
from .ink import Ink, dotted, ink, joined, remarked, shape, toned
from .review_sheets import ago, draw_burn
from .sheet import Sheet, View

_MOST_FILES, _MOST_REPLY_LINES = 12, 12
_TODO_TONES = {"completed": Tone.GOOD, "in_progress": Tone.BUSY}


def _draw_files(item: Item, sheet: Sheet) -> None:
    facts = item.claims.facts if item.claims else None
    if not facts or not facts.changes:
        return
    sheet.heading(counted(len(facts.changes), "changed file"), sheet.hint("diff", "opens the diff"))
    for change in facts.changes[:_MOST_FILES]:
        # Lines are not counted between two commits.
        about = "committed" if facts.head else change.stat if change.kind == "modified" else change.kind.value
        shared = ink("also edited by another" * (change.path in facts.shared), Ink.ATTENTION)
        sheet.line(joined(change.path, ink(about, Ink.MUTED), shared, gap="  "), target=DiffLine(change.path))
    if len(facts.changes) > _MOST_FILES:
        sheet.line(ink(f"and {len(facts.changes) - _MOST_FILES} more", Ink.MUTED))


def draw_session(item: Item, sheet: Sheet) -> None:
    session = SessionDetail.of(item).session
    turn, facts = session.turn, item.claims.facts if item.claims else None
    branch = turn.branch or (facts.branch if facts else "")
    about = (item.harness, branch and f"⎇ {branch}", ago(sheet, item.updated))
    # Any fault is shown below, so "finished" is drawn in a neutral tone.
    state = toned(item.state, Tone.WAITING if item.state == State.FINISHED else item.tone)
    sheet.line(dotted(state, *(ink(each, Ink.MUTED) for each in about)))
    if item.state == State.WAITING and (need := item.need or (item.snooze and item.snooze.need)):
        sheet.blank()
        sheet.line(ink(need.reason, Ink.ATTENTION))
        sheet.line(ink("It waits in its own terminal.", Ink.MUTED))
    elif item.state != State.FINISHED and turn.tool:
        sheet.field("last call", ink(turn.tool.replace(f"{item.checkout}/", ""), Ink.CODE))
    sheet.blank()
    draw_claims(item, sheet)
    _draw_files(item, sheet)
    if turn.todos and item.progress:
        sheet.heading("Its task list", f"{item.progress.done} of {item.progress.total} done, it says")
        for todo in turn.todos:
            tone = _TODO_TONES.get(todo.status, Tone.WAITING)
            sheet.line(ink(todo.text, Ink.STRONG if tone is Tone.BUSY else Ink.MUTED), lead=joined(shape(tone), " "))
    whole = TranscriptLink(session.id, item.title, session.transcripts)
    if session.activity.replies:
        sheet.heading("Its last words", sheet.hint("open", "shows the transcript"))
        lines = [line for line in session.activity.replies[-1].text.split("\n") if line.strip()]
        with sheet.one_stop(whole):
            for line in (*lines[:_MOST_REPLY_LINES], *"…" * (len(lines) > _MOST_REPLY_LINES)):
                sheet.line(ink(line[:2000], Ink.CLAIM))
    if item.burn:
        sheet.heading("Burn", sheet.hint("burn", "plots it"))
        draw_burn(sheet, item.burn)
        if subagents := len(item.burn.dispatches) - 1:
            sheet.field("", ink(f"with {counted(subagents, 'subagent')}", Ink.MUTED))
    sheet.field("session", remarked(ink(session.id, Ink.CODE), sheet.hint("copy", "copies it")), target=whole)


def draw_unexplained(item: Item, sheet: Sheet) -> None:
    sheet.line("No transcript, handoff or branch shows who made these changes, so no piece of work is charged.")
    sheet.findings(item.findings)
    _draw_files(item, sheet)


def views_of(item: Item) -> Sequence[View]:
    return (View(CLAIMS, draw_session if isinstance(item.detail, SessionDetail) else draw_unexplained),)
