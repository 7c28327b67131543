"""Stories as the board's items."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..board import UNREADABLE, Item, Key, Progress, Tone
from ..burn import AgentLedger, Burn, burn_of
from ..claims.claim import Claim, ClaimKind
from ..claims.work import Words, Work
from ..findings import Finding, errors, info, warning
from ..idle import CommitTimes, aged, as_notes
from .assessments import ReviewerVerdict
from .authorship import self_approvals
from .conversations import Conversation
from .details import StoryDetail, TalkDetail
from .journals import HARNESS, Journals, Stories
from .story import Story
from .waiting import (
    WRONG_PHASE,
    InstalledAgents,
    Wait,
    place,
    unplaced_wait,
    wait_of,
)

STORY = "story"
_MOST_SIGNALS = 8


class LocatedStory(NamedTuple):
    last_event: float
    talk: Conversation
    # Whether the conversation names the story. Otherwise it was matched as the only story.
    named: bool


def _row(story: Story, key: Key, **own: object) -> Item:
    source = story.source
    shared: dict[str, object] = {
        "key": key,
        "title": (source.value and source.value.title) or key.id,
        "path": source.path,
        "detail": StoryDetail(story=story),
        "journals": source.journal("Session"),
        "updated": source.modified,
    }
    unreadable = {"state": UNREADABLE, "tone": Tone.BAD, "findings": source.problems} if source.problem else {}
    return Item.model_validate(shared | own | unreadable)


def _archived_items(session_files: Stories, root: str, live: frozenset[str]) -> list[Item]:
    """The archived stories' rows. Where files share an id, the plainly named one keeps it and the others use paths."""
    if (root, live) not in session_files.items:
        count, taken, items = Counter(story.id for story in session_files.stories), set(live), []
        for story in session_files.stories:
            keeps = story.id not in taken and (count[story.id] == 1 or story.path.endswith(f"/{story.id}-session.md"))
            name = story.id if keeps else story.path.removesuffix(".md")
            taken.add(name)
            key = Key(root, HARNESS, STORY, name)
            items.append(_row(story, key, state="archived", tone=Tone.WAITING, finished=True, archived=True))
        session_files.items.clear()
        session_files.items[root, live] = items
    return session_files.items[root, live]


def _state(story: Story, wait: Wait | None) -> tuple[str, Tone]:
    if story.done:
        return "done", Tone.GOOD
    if wait:
        return wait.state, Tone.BAD if wait.state in ("blocked", WRONG_PHASE) else Tone.ATTENTION
    if story.finishing:
        return "finishing", Tone.BAD if errors(story.findings) else Tone.BUSY
    in_rework = story.judgement.verdict is ReviewerVerdict.REJECTED and story.phase != story.workflow.review.name
    return "rework" if in_rework else "active", Tone.BUSY


def _progress(story: Story) -> Progress | None:
    steps, boxes = story.session.steps, story.session.checklist
    if steps:
        done = steps.total if steps.done else len(steps.completed) or max(0, (steps.current or 1) - 1)
        return Progress(done=min(done or 0, steps.total), total=steps.total) if steps.total else None
    if story.phase and story.workflow.phases:
        return Progress(done=sum(each.tone is Tone.GOOD for each in story.story_phases), total=len(story.story_phases))
    return Progress(done=boxes[0], total=boxes[1]) if boxes else None


def _conduct(wait: Wait | None) -> Iterator[Finding]:
    if wait and wait.state == WRONG_PHASE:
        yield warning(WRONG_PHASE, wait.need.reason)
    if wait and wait.signal and wait.signal.after:
        yield info("text-after-marker", f"nothing may follow a handoff's marker, but: {wait.signal.after[:200]}")


def _heard(talk: Conversation | None, installed: InstalledAgents, wait: Wait | None) -> dict[str, object]:
    if talk is None:
        return {}
    signals = talk.signals[-_MOST_SIGNALS:]
    return {"session_id": talk.session.id, "agent": installed.agent_in(talk), "wait": wait, "signals": signals}


def _burn(placed: Sequence[LocatedStory], ledger: AgentLedger | None, now: float) -> Burn | None:
    """A story's burn: the sessions that name it, with their subagents."""
    sessions = {each.talk.session.id: each.talk.session for each in placed if each.named}
    if ledger is None or not sessions:
        return None
    return burn_of([*sessions.values(), *(each for each in ledger.dispatches if each.session in sessions)], None, now)


def _work(story: Story, burn: Burn | None, *, in_rework: bool) -> Work:
    """A story's `Work`. In rework it has no words, since the rejection superseded the earlier assessments."""
    file, modified = story.source.value, story.source.modified
    told = file.last_assessments if file and not in_rework else ()
    words = [Words(story.path, text, line, written=modified) for line, text in told]
    if is_done := not in_rework and (story.finishing or story.phase == story.workflow.review.name):
        done = Claim(ClaimKind.DONE, f"phase: {story.phase}", story.session.phase_line or 1, structured=True)
        words.append(Words(story.path, claims=(done,)))
    return Work(
        burn.dispatches if burn else (),
        tuple(words),
        goes_on=True,
        is_done=is_done,
        is_final=is_done and story.finishing,
    )


def _live_item(
    story: Story,
    key: Key,
    placed: Sequence[LocatedStory],
    installed: InstalledAgents,
    ledger: AgentLedger | None,
    now: float,
) -> Item:
    if story.source.value is None:
        return _row(story, key)
    # A later conversation on the story has taken over from the earlier ones.
    latest = max(placed, key=lambda each: each.last_event, default=None)
    talk = latest.talk if latest else None
    wait = wait_of(story, latest.talk, installed, now, named=latest.named) if latest else None
    command = wait.command if wait else installed.command(story.owner, talk) if story.owner else ""
    (state, tone), steps, burn = _state(story, wait), story.session.steps, _burn(placed, ledger, now)
    heard = _heard(talk, installed, wait) | {"story": story, "next_command": command, "checking": ledger is None}
    forged = tuple(
        self_approvals(story, [each.talk for each in placed], ledger.dispatches, installed.agents) if ledger else ()
    )
    return _row(
        story,
        key,
        state=state,
        tone=Tone.BAD if forged else tone,
        detail=StoryDetail.model_validate(heard),
        need=wait and wait.need,
        progress=_progress(story),
        burn=burn,
        work=_work(story, burn, in_rework=state == "rework"),
        findings=(*forged, *_conduct(wait), *(as_notes(story.findings) if story.done else story.findings)),
        finished=story.done,
        updated=wait.since if wait else story.source.modified,
        badge=f"step {steps.current}" if steps and steps.current and not steps.done else story.phase or "",
        strip=tuple(each.tone for each in story.story_phases) if story.phase else (),
        to_copy=command,
    )


def _unplaced_item(talk: Conversation, wait: Wait, installed: InstalledAgents, root: str) -> Item:
    return Item(
        key=Key(root, HARNESS, "session", f"session-{talk.session.id[-8:]}"),
        title="A session whose story is not known",
        path=next(iter(talk.session.transcripts), ""),
        state=wait.state,
        tone=Tone.ATTENTION,
        detail=TalkDetail.model_validate(_heard(talk, installed, wait) | {"next_command": wait.command}),
        need=wait.need,
        findings=tuple(_conduct(wait)),
        updated=wait.since,
        to_copy=wait.command,
        work=Work((talk.session,)),
    )


def story_items(
    journals: Journals, root: str, ledger: AgentLedger | None, times: CommitTimes, now: float
) -> Iterator[Item]:
    stories, installed = journals.live.stories, journals.installed
    # A stepped workflow that is done stays in `.session/`, but nobody works on it.
    in_hand = [story for story in stories if not story.done]
    talks = journals.conversations.of(ledger.sessions if ledger else ())
    placed: defaultdict[str | None, list[LocatedStory]] = defaultdict(list)
    for talk in talks:
        if (last_event := installed.last_event(talk)) is not None:
            name, named = place(talk, in_hand)
            placed[name].append(LocatedStory(last_event, talk, named))
    for story in stories:
        item = _live_item(story, Key(root, HARNESS, STORY, story.id), placed[story.id], installed, ledger, now)
        signs = (times.written(story.source), *(each.talk.session.last_active for each in placed[story.id]))
        yield aged(item, max(filter(None, signs), default=None), times, now)
    # A story that has since been archived may be the one that such a session was about.
    for each in placed[None]:
        if (wait := unplaced_wait(each.talk, talks, installed, now)) and not _archived_since(journals, wait.since):
            yield _unplaced_item(each.talk, wait, installed, root)
    yield from _archived_items(journals.archive, root, frozenset(story.id for story in stories))


def _archived_since(journals: Journals, at: float) -> bool:
    return any((source.modified or 0.0) > at for _, source in journals.archive.files)
