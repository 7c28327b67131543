"""What a judgement does to an item of the board, and the row for changes that are nobody's."""

from collections.abc import Sequence

from harness_cockpit.models.board import Detail, Item, Key, Need, Tone, Urgency
from harness_cockpit.models.changes import Change
from harness_cockpit.models.claims.work import Judgement, Work
from harness_cockpit.models.findings import Severity, error
from harness_cockpit.models.wording import listed

REPOSITORY, UNEXPLAINED = "repository", "unexplained"


def with_judgement(item: Item, work: Work, judgement: Judgement) -> Item:
    """A harness's "complete" is only a claim: work whose transcript tells otherwise is not finished."""
    update: dict[str, object] = {"work": work, "claims": judgement, "findings": (*judgement.findings, *item.findings)}
    worst = judgement.worst
    if worst and worst.severity is Severity.ERROR:
        update |= {"finished": False, "tone": Tone.BAD if item.tone is Tone.GOOD else item.tone}
    elif worst and work.agents and item.need is None and (item.finished or work.is_done):
        update |= {"finished": False, "need": Need(urgency=Urgency.EVALUATION, reason=worst.message)}
    return item.model_copy(update=update)


def unexplained_item(checkout: str, strays: Sequence[Change], base: str) -> Item:
    """`strays` break a harness's rules. With none, the row is for what the diff itself shows of tests."""
    paths = [change.path for change in strays]
    message = f"changed, and no task's scope, handoff or transcript explains it: {listed(paths)}"
    return Item(
        key=Key(checkout, "git", REPOSITORY, UNEXPLAINED),
        title="Changes that nobody's record explains",
        path=".",
        state="changed",
        tone=Tone.ATTENTION,
        detail=Detail(),
        findings=(error("unexplained-change", message, paths[0]),) if paths else (),
        idle=True,
        work=Work(checkout=checkout, base=base, changes=tuple(strays) or None),
    )
