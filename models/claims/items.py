"""Applies a judgement to an item of the board, and builds the row for unexplained changes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ..board import Detail, Item, Key, Need, Tone, Urgency
from ..changes import Change
from ..findings import Severity, error
from ..wording import listed
from .work import Judgement, Work

SESSION, REPOSITORY, UNEXPLAINED = "session", "repository", "unexplained"


def with_judgement(item: Item, work: Work, judgement: Judgement) -> Item:
    """The item with the judgement's findings. A serious finding reopens an item that its harness calls complete."""
    update: dict[str, object] = {"work": work, "claims": judgement, "findings": (*judgement.findings, *item.findings)}
    worst = judgement.worst
    if worst and worst.severity is Severity.ERROR:
        update |= {"finished": False, "tone": Tone.BAD if item.tone is Tone.GOOD else item.tone}
    elif worst and work.agents and item.need is None and (item.finished or work.is_done):
        update |= {"finished": False, "need": Need(urgency=Urgency.EVALUATION, reason=worst.message)}
    return item.model_copy(update=update)


def as_shown(items: Sequence[Item]) -> list[Item]:
    """Reopens the parent of a reopened item, and drops a repository row that has no error or warning."""
    reopened = {item.parent for item in items if item.claims and not item.finished}
    return [
        item.model_copy(update={"finished": False}) if item.finished and item.key in reopened else item
        for item in items
        if item.key.kind != REPOSITORY or any(each.severity is not Severity.INFO for each in item.findings)
    ]


def unexplained_items(works: Mapping[Key, Work]) -> list[Item]:
    """A row for each checkout that has unexplained changes, or in which a plain session has run commands."""
    strays, bases = defaultdict[str, dict[str, Change]](dict), dict[str, str]()
    for key, work in works.items():
        if work.unexplained:
            strays[work.checkout] |= {change.path: change for change in work.unexplained}
            bases.setdefault(work.checkout, work.base)
        elif key.kind == SESSION and work.checkout == key.root and any(a.activity.commands for a in work.agents or ()):
            strays.setdefault(work.checkout, {})
    return [_unexplained_item(where, list(own.values()), bases.get(where, "")) for where, own in strays.items()]


def _unexplained_item(checkout: str, strays: Sequence[Change], base: str) -> Item:
    """One checkout's row. `strays` are changes that break a harness's rules; with none, it shows findings on tests."""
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
