"""A plain session as a row of the board."""

import re
from collections.abc import Sequence
from enum import StrEnum

from pydantic import InstanceOf

from ..board import Detail, Item, Key, Need, Progress, Tone, Urgency
from ..burn import Dispatch, burn_of
from ..claims.items import SESSION, with_judgement
from ..claims.locator import Locator
from ..claims.work import GONE, GitFacts, Judgement, Work
from ..findings import Severity
from ..hooks.kinds import CLOSED, FINISHED, PERMISSION, QUESTION
from ..hooks.signals import known_state
from ..wording import counted, shortened

CLAUDE, CODEX = "claude-code", "codex"
# Older versions do not mark the end of a turn. A tool call follows its text within this many seconds, if one comes.
_LAST_WORDS_SECONDS = 30
# An edit takes no time, so one that has had no result for this long waits for a permission.
_EDIT_SECONDS = 30
_EDITS = ("Edit", "Write", "MultiEdit", "NotebookEdit", "apply_patch")
# After this long, nobody is sitting at that prompt.
_ABANDONED_SECONDS = 12 * 3600
_OFFER = re.compile(r"(?i)\b(?:want me|would you like|shall i|should i|anything else|can i help|do you want)\b")


class State(StrEnum):
    WORKING = "working"
    WAITING = "waiting"
    FINISHED = "finished"
    INTERRUPTED = "interrupted"


_TONES = {
    State.WORKING: Tone.BUSY,
    State.WAITING: Tone.ATTENTION,
    State.FINISHED: Tone.WAITING,
    State.INTERRUPTED: Tone.TENTATIVE,
}


class SessionDetail(Detail):
    session: InstanceOf[Dispatch]
    checkout: str

    def public(self) -> dict[str, object]:
        turn = self.session.turn
        return {
            "branch": turn.branch or None,
            "checkout": self.checkout,
            "tasks": [{"text": todo.text, "status": todo.status} for todo in turn.todos],
        }


def is_session(key: Key) -> bool:
    """Whether the key is a plain session's. A harness may have its own kind called "session"."""
    return key.kind == SESSION and key.harness in (CLAUDE, CODEX)


def _closing_question(session: Dispatch) -> str:
    """The question that the session ended on, if it blocks the work and is not just an offer to do more."""
    reply = session.activity.replies[-1].text if session.activity.replies and session.turn.said else ""
    last = re.split(r"\n|(?<=[.!]) ", reply[-600:].strip(" \n*_"))[-1].strip(" *_")
    return last if last.endswith("?") and (" or " in last or not _OFFER.search(last)) else ""


def waits_for(session: Dispatch, now: float) -> str:
    """What it needs of a person; empty if nothing."""
    turn, silence = session.turn, now - (session.last_active or now)
    known = known_state(session.signals, session.last_active or 0.0)
    if known and known.kind in (PERMISSION, QUESTION) and now - known.at < _ABANDONED_SECONDS:
        return (
            f"asks: {known.text}" if known.kind == QUESTION else f"waits for a permission: {shortened(known.text, 80)}"
        )
    if turn.asks and not known:
        return f"asks: {turn.asks}"
    if session.signals:  # its hooks would have said
        return ""
    patience = _EDIT_SECONDS if turn.tool.partition(":")[0] in _EDITS else session.quiet_after
    if (
        turn.calling
        and patience <= silence < _ABANDONED_SECONDS
        and not turn.tool.startswith(("Agent", "Task", "wait"))
    ):
        return f"probably waits for a permission: {shortened(turn.tool, 80)}"
    return ""


def _state(session: Dispatch, agents: Sequence[Dispatch], now: float) -> tuple[State, str]:
    turn, silence = session.turn, now - max(agent.last_active or 0.0 for agent in agents)
    if reason := waits_for(session, now):
        return State.WAITING, reason
    if turn.interrupted:
        return State.INTERRUPTED, ""
    stopped = session.ended or (turn.said and not turn.calling and silence >= _LAST_WORDS_SECONDS)
    if known := known_state(session.signals, session.last_active or 0.0):
        if known.kind == CLOSED and not (
            stopped or turn.said or any(each.kind == FINISHED for each in session.signals[-2:])
        ):
            return State.INTERRUPTED, ""
        stopped, silence = known.kind in (FINISHED, CLOSED), min(silence, now - known.at)
    if not stopped:
        return State.WORKING if silence < session.quiet_after else State.INTERRUPTED, ""
    if question := _closing_question(session) if not session.activity.all_edits else "":
        return State.WAITING, f"asks: {shortened(question, 200)}"
    last_reply = session.activity.replies[-1].at if session.activity.replies else 0.0
    busy = any(not agent.ended and (agent.last_active or 0.0) > last_reply for agent in agents[1:])
    return State.WORKING if busy and silence < session.quiet_after else State.FINISHED, ""


def checkout_of(agents: Sequence[Dispatch], locator: Locator) -> str | None:
    """A session's checkout: the worktree that it was started in, else the one where it worked."""
    started = locator.locate(agents[0].first_folder or "")
    return started.checkout if started and started.checkout != locator.main else locator.checkout_of(agents)


def session_item(
    agents: Sequence[Dispatch], witnesses: Sequence[Dispatch], locator: Locator, now: float, *, old: bool
) -> Item:
    """A session's row. `agents` are the session and then its subagents. An old one is not judged, and never queues."""
    session, checkout = agents[0], checkout_of(agents, locator) or locator.checkouts[0]
    (state, reason), todos = _state(session, (*agents, *witnesses), now), session.turn.todos
    branch = "" if checkout in locator.checkouts else locator.removed.get(checkout, session.turn.branch)
    return Item(
        key=Key(
            checkout if checkout in locator.checkouts else locator.checkouts[0],
            CODEX if session.codex else CLAUDE,
            SESSION,
            session.id,
        ),
        title=session.turn.title or "A session with no prompt on record",
        path=next(iter(session.transcripts), ""),
        state=state.value,
        tone=_TONES[state],
        detail=SessionDetail(session=session, checkout=checkout),
        need=Need(urgency=Urgency.BLOCKED, reason=reason) if reason else None,
        progress=Progress(done=sum(todo.status == "completed" for todo in todos), total=len(todos)) if todos else None,
        burn=burn_of(agents, None, now, own_account=False),
        finished=old or state in (State.FINISHED, State.INTERRUPTED),
        updated=max(agent.last_active or 0.0 for agent in agents) or None,
        short_id=session.id[:8] if re.fullmatch(r"[0-9a-f-]{36}", session.id) else "",
        work=Work(tuple(agents), checkout=checkout, witnesses=tuple(witnesses), branch=branch),
    )


def has_stopped(agents: Sequence[Dispatch], witnesses: Sequence[Dispatch], now: float) -> bool:
    return _state(agents[0], (*agents, *witnesses), now)[0] in (State.FINISHED, State.INTERRUPTED)


def _to_review(judgement: Judgement, state: str, *, reviewed: bool) -> Need | None:
    """Stopped work queues until its changes are marked as reviewed, or committed by a person."""
    facts, worst = judgement.facts, judgement.worst
    if facts is None or facts.problem == GONE or _is_dealt_with(facts, reviewed=reviewed):
        return None
    files = len(facts.question.edited if facts.problem else facts.changes)
    reason = worst.message if worst else f"{state} with {counted(files, 'changed file')} to review"
    return Need(urgency=Urgency.EVALUATION, reason=reason) if files else None


def _is_dealt_with(facts: GitFacts, *, reviewed: bool) -> bool:
    return reviewed or bool(facts.head and not facts.question.has_committed)


def with_changes(item: Item, work: Work, judgement: Judgement, *, reviewed: bool) -> Item:
    """The judged session."""
    judged, facts, worst = with_judgement(item, work, judgement), judgement.facts, judgement.worst
    if worst and worst.severity is Severity.ERROR:
        return judged.model_copy(update={"tone": Tone.BAD})
    if facts is None or facts.problem == GONE or item.state not in (State.FINISHED, State.INTERRUPTED):
        return judged
    if _is_dealt_with(facts, reviewed=reviewed):
        return judged.model_copy(update={"finished": True})
    need = _to_review(judgement, item.state, reviewed=reviewed)
    return judged.model_copy(update={"finished": False, "need": need, "tone": Tone.ATTENTION}) if need else judged


def with_changes_of_its_sessions(item: Item, work: Work, judgement: Judgement, *, reviewed: bool) -> Item:
    """The judged item, for a harness that has no review step and whose sessions have stopped."""
    judged = with_judgement(item, work, judgement)
    need = None if judged.need else _to_review(judgement, "its session stopped", reviewed=reviewed)
    return judged.model_copy(update={"finished": False, "need": need}) if need else judged
