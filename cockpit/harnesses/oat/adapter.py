"""The Open Agent Toolkit adapter."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ....models.oat.anchors import FINAL
from ....models.oat.attribution import project_burns
from ....models.oat.detail import ProjectDetail
from ....models.oat.evidence import Evidence
from ....models.oat.items import HARNESS, KIND, item_ids, item_of
from ....models.oat.progress import ProgressStatus
from ...api import (
    Action,
    Adapter,
    ChangeSet,
    CommitRange,
    EvidenceContext,
    Files,
    Item,
    ItemContext,
    Key,
    Workspace,
    unreadable_item,
)
from .actions import AcceptActivePhase, AcceptPhase, AddRevision, CorrectMarkers, RecordAnchor
from .checking import gather_evidence
from .naming import project_of
from .promote import Promote
from .reading import Journals, read_journals

if TYPE_CHECKING:
    import click

    from ...api import Scene, View


class OatAdapter(Adapter[Journals, Evidence]):
    def read(self, files: Files, previous: Journals | None) -> Journals:
        return read_journals(files, previous)

    def gather(self, journals: Journals, context: EvidenceContext) -> Evidence:
        return gather_evidence(journals, context)

    def items(self, journals: Journals, evidence: Evidence | None, context: ItemContext) -> Iterator[Item]:
        yield from (unreadable_item(context.root, HARNESS, "configuration", problem) for problem in journals.problems)
        projects = journals.projects
        burns = project_burns(context.ledger.dispatches if context.ledger else (), projects, context.now)
        agents = (*context.ledger.sessions, *context.ledger.dispatches) if context.ledger else ()
        for project, item_id, burn in zip(projects, item_ids(projects), burns, strict=True):
            key = Key(context.root, HARNESS, KIND, item_id)
            yours = AcceptPhase.phases_in(context.log.get(key, ()))
            yield item_of(project, key, evidence or Evidence(), context.now, burn, agents, yours)

    def views(self, item: Item) -> "Sequence[View]":
        from ....widgets.oat import views_of

        return views_of(item)

    def actions(self) -> Sequence[Action]:
        return (AcceptPhase(), AcceptActivePhase(), RecordAnchor(), AddRevision(), CorrectMarkers(), Promote())

    def commands(self) -> "Sequence[click.Command]":
        from .commands import scope_command, validate_plan_command

        return (validate_plan_command, scope_command)

    def commit_ranges(self, item: Item) -> Sequence[CommitRange]:
        project = item.detail.project if isinstance(item.detail, ProjectDetail) else None
        if project is None or not project.phases:
            return ()
        phases = (phase for phase in project.phases if phase.standing is not ProgressStatus.EXTRACTED)
        in_hand = project.phase_in_hand
        own = (
            CommitRange(name=p.id, title=p.heading.name, place=project.place_of(p), current=p == in_hand)
            for p in phases
        )
        return (*own, CommitRange(name=FINAL, title="Every accepted phase", joins=False))

    def range_diff(self, item: Item, name: str, workspace: Workspace) -> ChangeSet:
        from .ranges import scope_change_set

        return scope_change_set(project_of(item), name, workspace.git())

    def scene(self) -> "Scene":
        from .demo import SCENE

        return SCENE


ADAPTER = OatAdapter()
