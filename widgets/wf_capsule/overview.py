"""Where a capsule stands: whether it waits for the lead, whether it is alive, and what is left."""

from ...models.board import Item, Tone
from ...models.wf_capsule.agreement import accounts_of, differs
from ...models.wf_capsule.capsule import Capsule
from ...models.wf_capsule.items import QUIET_SECONDS, CapsuleDetail
from ...models.wf_capsule.vocabulary import Phase, State, Tier
from ...models.wording import age
from ..ink import Ink, as_told, claimed, fit, ink, joined, toned, unchecked
from ..review_sheets import draw_burn
from ..sheet import LABEL_WIDTH, Sheet
from .gate import draw_checklist
from .quotes import draw_entries

_LANDMARKS = (Phase.INTAKE, Phase.PLAN, Phase.IMPLEMENT, Phase.VERIFY, Phase.REVIEW, Phase.CLOSEOUT)
# Each queue with its tone, and how much of it is shown.
_QUEUES = (("running", Tone.BUSY, 20), ("blocked", Tone.BAD, 20), ("ready", Tone.WAITING, 20), ("done", Tone.GOOD, 10))
_MOST_BEATS = 8


def _phases(item: Item, capsule: Capsule, sheet: Sheet) -> None:
    """Draws the phases. Their order is not fixed, so earlier ones are not drawn as done."""
    here = Phase.CLOSEOUT if capsule.state is State.CLOSED else capsule.phase
    if here and here is not Phase.BLOCKED:
        shown = [phase for phase in Phase if phase in _LANDMARKS or phase is here]
        tone = Tone.BUSY if item.tone is Tone.WAITING else item.tone
        sheet.steps([(phase.value, tone if phase is here else Tone.WAITING) for phase in shown])
        sheet.blank()


def _summary(item: Item, capsule: Capsule, sheet: Sheet) -> None:
    for label, said, style in (("question", capsule.question, Ink.ATTENTION), ("blocker", capsule.blocker, Ink.BAD)):
        if said:
            sheet.field(label, ink(said.text, style), target=said.place)
    state = joined("says ", claimed(item.state)) if capsule.readable else toned(item.state, item.tone)
    if written := CapsuleDetail.of(item).written:
        silence = sheet.now - written
        when = "just now" if age(silence) == "now" else f"{age(silence)} ago"
        stale = capsule.is_open and silence >= QUIET_SECONDS
        state = joined(state, ", ", ink(f"last written {when}", Ink.ATTENTION if stale else Ink.PLAIN))
    sheet.field("state", state)
    if capsule.title != capsule.name:
        sheet.field("goal", capsule.title)
    about = (
        f"phase {capsule.phase_name}" if capsule.phase_name else "no phase",
        "no tier" if capsule.tier is Tier.NONE else f"{capsule.tier} tier",
        f"{capsule.mode} mode" if capsule.mode else "",
        "archived" if capsule.archived else "",
    )
    if capsule.readable:
        sheet.field("task", " · ".join(filter(None, about)))
    if said := capsule.said("nextAction") or capsule.noted("next"):
        sheet.field("next", said.text, target=said.place)
    if item.burn:
        draw_burn(sheet, item.burn)


def _queues(capsule: Capsule, sheet: Sheet) -> None:
    queues = capsule.record.queues if capsule.record else {}
    if any(queues.values()):
        sheet.heading("Queue", " · ".join(f"{count} {name}" for name, count in capsule.counts.items()))
        for name, tone, most in _QUEUES:
            draw_entries(sheet, queues.get(name, ()), most, fit(as_told(name, tone), LABEL_WIDTH))
    elif tasks := capsule.progress:
        sheet.field("tasks", claimed(f"{tasks.done} of {tasks.total} done"))


def _accounts(capsule: Capsule, sheet: Sheet) -> None:
    accounts = accounts_of(capsule)
    odd = [differs(capsule, accounts[0], account) for account in accounts[1:]]
    if any(odd):
        sheet.heading("The files disagree", "the first gives the phase")
        rows = [
            (ink("≠" if is_odd else " ", Ink.ATTENTION), ink(account.source, Ink.CODE), claimed(account.said.text))
            for account, is_odd in zip(accounts, [False, *odd], strict=True)
        ]
        sheet.table((), rows, targets=[account.said.place for account in accounts])


def draw_overview(item: Item, sheet: Sheet) -> None:
    if not isinstance(detail := item.detail, CapsuleDetail):
        sheet.line(unchecked("No capsule is checked against this index until it can be read."))
        sheet.findings(item.findings)
        return
    capsule = detail.capsule
    _phases(item, capsule, sheet)
    _summary(item, capsule, sheet)
    sheet.findings(item.findings)
    if not capsule.readable:
        return
    _accounts(capsule, sheet)
    if capsule.tier is not Tier.NONE:
        draw_checklist(item, detail, sheet, evidence=False)
    sheet.blank()
    _queues(capsule, sheet)
    if beats := capsule.page.heartbeat if capsule.page else ():
        sheet.heading("Heartbeat", "its own notes, made when a phase changes")
        draw_entries(sheet, beats[-_MOST_BEATS:], _MOST_BEATS)
    sheet.notes(item.findings)
