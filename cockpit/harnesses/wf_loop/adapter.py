"""The adapter for WF-AUTO loops."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, cast

from ....models.idle import CommitTimes, woken
from ....models.wf_loop.attribution import loop_burn
from ....models.wf_loop.audit import audit_of
from ....models.wf_loop.ends import parse_ends
from ....models.wf_loop.items import JOURNAL, NAMES, PLAN, ROADMAP, STOP, Loop, LoopDetail, item_of
from ....models.wf_loop.journal import LoopJournal, parse_journal
from ....models.wf_loop.measures import CHECKING, Measures
from ....models.wf_loop.steering import parse_directions, parse_stop
from ...api import (
    Action,
    Adapter,
    ChangeSet,
    CommitRange,
    EvidenceContext,
    Files,
    GitError,
    Item,
    ItemContext,
    Refused,
    Urgency,
    Workspace,
)
from ...workspace.last_touched import commit_times
from . import TASKS
from .actions import AnswerCheckpoint, ResumeLoop, StopLoop
from .commits import CommitMemory
from .ranges import cycle_change_set, ranges_of

if TYPE_CHECKING:
    from ...api import Scene, Source, View


@dataclass(frozen=True)
class Evidence:
    # By the loop's name.
    measures: Mapping[str, Measures] = field(default_factory=dict)
    times: CommitTimes = field(default_factory=CommitTimes)


@dataclass(frozen=True)
class Journals:
    loops: tuple[Loop, ...]
    memories: Mapping[str, CommitMemory] = field(compare=False)


# These two are compared by identity, so an unchanged loop must get the same one each time.
_no_journal = lru_cache(LoopJournal)


@lru_cache
def _unmeasured(why: str) -> Measures:
    return Measures(otherwise=why)


def _read_loop(files: Files, name: str, *, first: bool) -> Loop:
    folder = f"{TASKS}/{name}"
    ends = files.load(f"{folder}/{JOURNAL}", parse_ends) if first and files.may_defer else None
    if ends and ends.value:
        source = cast("Source[LoopJournal]", ends)
        files.defer(1)
    else:
        source = files.load(f"{folder}/{JOURNAL}", parse_journal)
    return Loop(
        name=name,
        journal=source.value or _no_journal(source.path),
        source=source,
        plan=files.load(f"{folder}/{PLAN}", parse_directions),
        stop=files.load(f"{folder}/{STOP}", parse_stop),
        roadmap=files.load(f"{folder}/{ROADMAP}", bool).journal("Roadmap"),
    )


def _measures(loop: Loop, memory: CommitMemory, context: EvidenceContext) -> Measures:
    try:
        head = context.git.commit_id("HEAD") if context.git and loop.journal.cycles else None
        if context.git is None or head is None:
            return _unmeasured(context.no_git or ("no commits yet" if loop.journal.cycles else CHECKING))
        return memory.measures(context.git, head, loop.journal, context.journal_roots)
    except GitError as problem:
        return _unmeasured(str(problem))


def _unjudged(item: Item) -> Item:
    waits = item.need and item.need.urgency is Urgency.BLOCKED
    return item.model_copy(update={"findings": (), "work": None, "need": item.need if waits else None})


class LoopAdapter(Adapter[Journals, Evidence]):
    def read(self, files: Files, previous: Journals | None) -> Journals:
        loops = tuple(_read_loop(files, name, first=not previous) for name in files.folders(TASKS) if name in NAMES)
        return Journals(loops, previous.memories if previous else {name: CommitMemory() for name in NAMES})

    def gather(self, journals: Journals, context: EvidenceContext) -> Evidence:
        found = {loop.name: _measures(loop, journals.memories[loop.name], context) for loop in journals.loops}
        for loop in journals.loops:
            # Both are cached, and computed on this thread so that they delay neither the board nor a key.
            ranges_of(audit_of(loop.journal, found[loop.name], loop.directions))
        sources = (source for loop in journals.loops for source in (loop.source, loop.plan, loop.stop))
        return Evidence(found, commit_times(context.git, sources))

    def items(self, journals: Journals, evidence: Evidence | None, context: ItemContext) -> Iterator[Item]:
        taken: set[str] = set()
        evidence, quiet_after = evidence or Evidence(), 60 * context.thresholds.quiet_minutes
        # A session that wrote both journals, across the rename, counts for the newer name.
        for loop in reversed(journals.loops):
            burn = loop_burn(context.ledger, context.root, loop.source.path, context.now, taken)
            taken |= {dispatch.id for dispatch in burn.dispatches}
            measured = evidence.measures.get(loop.name) or _unmeasured(CHECKING)
            item = item_of(loop, context.root, measured, burn, evidence.times, context.now, quiet_after)
            yield item if loop.journal.is_whole else _unjudged(item)

    def judged(self, item: Item) -> Item:
        return woken(item)

    def views(self, item: Item) -> "Sequence[View]":
        from ....widgets.wf_loop import views_of

        return views_of(item) if LoopDetail.of(item).loop.journal.is_whole else ()

    def actions(self) -> Sequence[Action]:
        return (AnswerCheckpoint(), StopLoop(), ResumeLoop())

    def diff(self, item: Item) -> ChangeSet:
        raise Refused("no-diff", f"git can tie no commit to a cycle of {item.key.id}")

    def commit_ranges(self, item: Item) -> Sequence[CommitRange]:
        return ranges_of(LoopDetail.of(item).audit)

    def range_diff(self, item: Item, name: str, workspace: Workspace) -> ChangeSet:
        return cycle_change_set(LoopDetail.of(item).audit, name, workspace.git())

    def scene(self) -> "Scene":
        from .demo import SCENE

        return SCENE


ADAPTER = LoopAdapter()
