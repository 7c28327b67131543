"""The freeharness adapter. What the first board can do without is imported where it is used."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ....models.freeharness.authorship import KnownAuthors
from ....models.freeharness.detail import TaskDetail
from ....models.freeharness.evidence import Evidence
from ....models.freeharness.items import HARNESS, TASK, board_items, judged_task
from ....models.freeharness.journals import Journals
from ...api import Action, Adapter, ChangeSet, EvidenceContext, Files, Item, ItemContext, Workspace
from .reading import read_journals

if TYPE_CHECKING:
    import click

    from ....models.track_record import Trial
    from ...api import Scene, View


class Freeharness(Adapter[Journals, Evidence]):
    def read(self, files: Files, previous: Journals | None) -> Journals:
        return read_journals(files)

    def gather(self, journals: Journals, context: EvidenceContext) -> Evidence:
        from .checking import gather_evidence

        return gather_evidence(journals, context)

    def code_folders(self, evidence: Evidence) -> Iterable[str]:
        return evidence.folders

    def items(self, journals: Journals, evidence: Evidence | None, context: ItemContext) -> Iterable[Item]:
        # Rounded to the hour, since finished items are cached while this value stays the same.
        recent_from = (context.now // 3600 - 24 * context.thresholds.recent_days) * 3600
        log = {key.id: entries for key, entries in context.log.items() if key[1:3] == (HARNESS, TASK)}
        known = KnownAuthors(
            log if evidence else None,
            evidence.records if evidence else frozenset(),
            context.only_own_decisions,
            recent_from,
        )
        return board_items(journals, evidence, context.ledger, context.root, context.now, known)

    def judged(self, item: Item) -> Item:
        return judged_task(item)

    def views(self, item: Item) -> "Sequence[View]":
        from ....widgets.freeharness import CHANGE_VIEWS, TASK_VIEWS

        return TASK_VIEWS if item.key.kind == TASK else CHANGE_VIEWS

    def diff(self, item: Item) -> ChangeSet:
        from ....models.freeharness.change_set import change_set_of

        return change_set_of(item.detail) if isinstance(item.detail, TaskDetail) else super().diff(item)

    def trials(self, items: Sequence[Item], workspace: Workspace) -> "Iterable[Trial]":
        from .trials import trials_of

        return trials_of(items, workspace.store)

    def actions(self) -> Sequence[Action]:
        from .actions import Evaluate, Rule, Verify
        from .bookkeeping import Close, DraftBrief, RecordRound
        from .recover import Recover
        from .verdicts import Approve, Return

        return (Verify(), Evaluate(), Approve(), Return(), RecordRound(), Rule(), Close(), Recover(), DraftBrief())

    def commands(self) -> "Sequence[click.Command]":
        from .commands import briefs_command, handoff_command, name_command
        from .recover import recover_command

        return (handoff_command, briefs_command, name_command, recover_command)

    def scene(self) -> "Scene":
        from .demo import SCENE

        return SCENE


ADAPTER = Freeharness()
