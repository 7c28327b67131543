"""A story's tabs. A verdict is the reviewer's word, so it is drawn as a claim."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

from textual.content import Content

from ...models.board import Item, Tone
from ...models.findings import Place
from ...models.markdown import plain
from ...models.pennyfarthing.assessments import ReviewerVerdict
from ...models.pennyfarthing.details import StoryDetail
from ...models.pennyfarthing.review_findings import Level, RaisedFinding
from ...models.pennyfarthing.session import Steps
from ...models.pennyfarthing.story import Story, StoryPhase
from ...models.wording import age, counted
from ..gauges import bar
from ..ink import Ink, claimed, fit, ink, joined, remarked, shape, toned, unchecked
from ..review_sheets import draw_burn
from ..sheet import Sheet
from .signals import draw_agent_at_work, draw_signals, draw_waiting

_MOST_STEPS = 40
_LEVEL_INK = {Level.CRITICAL: Ink.BAD, Level.HIGH: Ink.BAD, Level.MEDIUM: Ink.ATTENTION, Level.VERIFIED: Ink.CLAIM}


def _length(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60}h {minutes % 60}m"
    return f"{minutes}m {rest}s".removeprefix("0m ").removesuffix(" 0s")


def _draw_steps(steps: Steps, sheet: Sheet) -> None:
    def tone(number: int) -> Tone:
        behind = number in steps.completed if steps.completed else number < (steps.current or 0)
        return Tone.GOOD if steps.done or behind else Tone.BUSY if number == steps.current else Tone.WAITING

    if 0 < (last := steps.total or steps.current or 0) <= _MOST_STEPS:
        sheet.steps([(str(number), tone(number)) for number in range(1, last + 1)])
        sheet.blank()
    where = "all done" if steps.done else f"{steps.current or '?'} of {steps.total or '?'}"
    sheet.field("step", remarked(where, (steps.status or "").replace("_", " ")))


def _draw_verdict(story: Story, sheet: Sheet) -> None:
    verdict, why, statements = story.judgement
    if verdict is None:
        sheet.field("verdict", ink("none yet" if not story.archived else "none written", Ink.MUTED))
    else:
        word = toned(verdict, Tone.ATTENTION if verdict is ReviewerVerdict.AMBIGUOUS else Tone.BAD)
        word = claimed(verdict) if verdict is ReviewerVerdict.APPROVED else word
        sheet.field("verdict", remarked(word, why), target=Place(path=story.path, line=statements[-1].line))
    if story.reworks:
        most = story.workflow.most_reworks
        sheet.field("rework", remarked(counted(story.reworks, "time"), f"{most} allowed" if most else ""))


def _time(story: Story, story_phase: StoryPhase, now: float) -> Content:
    spent = ink(_length(story_phase.seconds)) if story_phase.seconds is not None else Content()
    if story_phase.tone is Tone.BUSY and story.phase_started:
        running = age(now - story.phase_started).replace("now", "<1m")
        return joined(spent, ink(f"{running} so far", Ink.BUSY), gap=" + ")
    return spent or (unchecked("unknown") if story_phase.visits or story_phase.tone is Tone.BUSY else Content())


def _draw_phases(story: Story, sheet: Sheet) -> None:
    sheet.heading("Phases")
    longest = max((each.seconds or 0 for each in story.story_phases), default=0)
    rows = [
        (
            joined(shape(each.tone), " ", each.phase.name),
            joined(each.phase.owner or unchecked("unknown"), ink(" + ".join(("", *each.phase.partners)), Ink.MUTED)),
            bar(each.seconds / longest, 12, Ink.ACCENT) if each.seconds else "",
            _time(story, each, sheet.now),
            ink(counted(each.visits, "visit") if each.visits > 1 else "", Ink.MUTED),
        )
        for each in story.story_phases
    ]
    sheet.table((), rows, targets=[Place(path=story.path, line=e.line) if e.line else None for e in story.story_phases])


def _draw_raised(sheet: Sheet, raised: Sequence[RaisedFinding], path: str) -> None:
    for each in raised:
        lead = fit(ink(each.level, _LEVEL_INK.get(each.level, Ink.MUTED)), 10)
        sheet.line(remarked(each.text, " ".join(each.origins)), lead=lead, target=Place(path=path, line=each.line))


def draw_overview(item: Item, sheet: Sheet) -> None:
    detail = StoryDetail.of(item)
    story, session = detail.story, detail.story.session
    findings = story.findings if story.archived else item.findings
    if session.steps:
        _draw_steps(session.steps, sheet)
    elif story.story_phases:
        sheet.steps([(each.phase.name, each.tone) for each in story.story_phases])
        sheet.blank()
    draw_waiting(item, detail, sheet)
    if not session.steps:
        phase = remarked(story.phase, f"owned by {story.owner}" if story.owner else "") if story.phase else None
        sheet.field("phase", phase or unchecked("not stated"), target=Place(path=story.path, line=session.phase_line))
        _draw_verdict(story, sheet)
    elif story.owner:
        sheet.field("owner", story.owner)
    if story.archived:
        sheet.field("archived", ink(story.path, Ink.MUTED))
    else:
        draw_agent_at_work(detail, sheet)
    defined = story.workflow.phases or story.workflow.agent
    sheet.field("workflow", remarked(session.workflow, story.workflow.path or ("built-in table" if defined else "")))
    if session.tandem:
        sheet.field("tandem", remarked(session.tandem, "a second agent that works beside the owner"))
    if session.details:
        sheet.field("story", ink(" · ".join(f"{label} {text}" for label, text in session.details), Ink.MUTED))
    if item.burn:
        draw_burn(sheet, item.burn)
    # The wait is already said at the top.
    sheet.findings([each for each in findings if not (detail.wait and each.message == detail.wait.need.reason)])
    if story.raised:
        levels = Counter(each.level for each in story.raised)
        sheet.heading("Review", " · ".join(f"{count} {level}" for level, count in levels.items()))
        _draw_raised(sheet, story.raised, story.path)
    if story.story_phases:
        _draw_phases(story, sheet)
    sheet.notes(findings)


def draw_assessments(item: Item, sheet: Sheet) -> None:
    story = StoryDetail.of(item).story
    session, path = story.session, story.path
    deciding = {
        each.line for each in story.judgement.statements if story.judgement.verdict is not ReviewerVerdict.AMBIGUOUS
    }
    if not session.assessments:
        sheet.line(ink("No agent has written an assessment.", Ink.MUTED))
    for assessment in session.assessments:
        sheet.heading(assessment.title)
        for each in assessment.statements:
            text = remarked(claimed(each.text), "decides" * (each.line in deciding))
            sheet.field("verdict", text, target=Place(path=path, line=each.line))
        _draw_raised(sheet, assessment.raised, path)
        place = Place(path=path, line=assessment.line)
        if assessment.summary:
            sheet.field("says", claimed(assessment.summary), target=place)
        if assessment.handoff:
            sheet.field("handoff", assessment.handoff, target=place)
    if session.delivery:
        sheet.heading("Delivery findings")
    for found in session.delivery:
        text = joined(ink("blocking" * found.blocking, Ink.BAD), found.text, gap="  ")
        sheet.line(text, lead=fit(ink(found.kind, Ink.MUTED), 13), target=Place(path=path, line=found.line))
    if session.deviations:
        sheet.heading("Design deviations")
    for line in session.deviations:
        sheet.line(plain(line.text), lead=ink("· ", Ink.MUTED), target=Place(path=path, line=line.number))


def draw_history(item: Item, sheet: Sheet) -> None:
    detail = StoryDetail.of(item)
    story, visits = detail.story, detail.story.session.visits
    sheet.heading("Phase history", "" if visits else "none written")
    rows = [
        (
            each.phase,
            ink(story.workflow.owner(each.phase) or "", Ink.MUTED),
            f"{datetime.fromtimestamp(each.started, UTC):%Y-%m-%d %H:%M}" if each.started else unchecked("unknown"),
            _length(each.seconds) if each.seconds is not None else unchecked("unknown") if each.ended else "open",
        )
        for each in visits
    ]
    if rows:
        targets = [Place(path=story.path, line=each.line) for each in visits]
        sheet.table(("phase", "owner", "started, UTC", "took"), rows, targets=targets)
    if story.session.handovers:
        sheet.heading("Handoff history")
    for each in story.session.handovers:
        cells = (joined(ink(f"{title} ", Ink.MUTED), text) for title, text in each.cells)
        sheet.line(joined(*cells, gap="  "), target=Place(path=story.path, line=each.line))
    draw_signals(detail, sheet)
