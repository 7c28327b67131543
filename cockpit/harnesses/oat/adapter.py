"""The Open Agent Toolkit's place in the cockpit."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from harness_cockpit.cockpit.core.action import Action
from harness_cockpit.cockpit.core.adapter import Adapter, Inquiry, Moment
from harness_cockpit.cockpit.harnesses.oat.actions import AcceptPhase, AddRevision, CorrectMarkers, RecordAnchor
from harness_cockpit.cockpit.harnesses.oat.checking import gather_evidence
from harness_cockpit.cockpit.harnesses.oat.naming import project_of
from harness_cockpit.cockpit.harnesses.oat.promote import Promote
from harness_cockpit.cockpit.harnesses.oat.reading import Journals, read_journals
from harness_cockpit.cockpit.workspace.files import Files
from harness_cockpit.cockpit.workspace.workspace import Workspace
from harness_cockpit.models.board import Item, Key
from harness_cockpit.models.diff.subject import Stretch, Subject
from harness_cockpit.models.document import unreadable_item
from harness_cockpit.models.oat.anchors import FINAL
from harness_cockpit.models.oat.attribution import project_burns
from harness_cockpit.models.oat.detail import ProjectDetail
from harness_cockpit.models.oat.evidence import Evidence
from harness_cockpit.models.oat.items import HARNESS, KIND, item_ids, item_of
from harness_cockpit.models.oat.progress import Standing

if TYPE_CHECKING:
    import click

    from harness_cockpit.cockpit.demo.stage import Scene
    from harness_cockpit.widgets.sheet import View


class OatAdapter(Adapter[Journals, Evidence]):
    def read(self, files: Files, previous: Journals | None) -> Journals:
        return read_journals(files, previous)

    def gather(self, journals: Journals, inquiry: Inquiry) -> Evidence:
        return gather_evidence(journals, inquiry)

    def items(self, journals: Journals, evidence: Evidence | None, moment: Moment) -> Iterator[Item]:
        yield from (unreadable_item(moment.root, HARNESS, "configuration", problem) for problem in journals.problems)
        projects = journals.projects
        burns = project_burns(moment.ledger.dispatches if moment.ledger else (), projects, moment.now)
        agents = (*moment.ledger.sessions, *moment.ledger.dispatches) if moment.ledger else ()
        for project, item_id, burn in zip(projects, item_ids(projects), burns, strict=True):
            key = Key(moment.root, HARNESS, KIND, item_id)
            yours = AcceptPhase.phases_in(moment.log.get(key, ()))
            yield item_of(project, key, evidence or Evidence(), burn, agents, yours)

    def views(self, item: Item) -> "Sequence[View]":
        from harness_cockpit.widgets.oat import views_of

        return views_of(item)

    def actions(self) -> Sequence[Action]:
        return (AcceptPhase(), RecordAnchor(), AddRevision(), CorrectMarkers(), Promote())

    def commands(self) -> "Sequence[click.Command]":
        from harness_cockpit.cockpit.harnesses.oat.commands import scope_command, validate_plan_command

        return (validate_plan_command, scope_command)

    def stretches(self, item: Item) -> Sequence[Stretch]:
        project = item.detail.project if isinstance(item.detail, ProjectDetail) else None
        if project is None or not project.phases:
            return ()
        phases = (phase for phase in project.phases if phase.standing is not Standing.EXTRACTED)
        in_hand = project.phase_in_hand
        own = (
            Stretch(name=p.id, title=p.heading.name, place=project.place_of(p), current=p == in_hand) for p in phases
        )
        return (*own, Stretch(name=FINAL, title="Every accepted phase", joins=False))

    def stretch_diff(self, item: Item, name: str, workspace: Workspace) -> Subject:
        from harness_cockpit.cockpit.harnesses.oat.ranges import scope_subject

        return scope_subject(project_of(item), name, workspace.git())

    def scene(self) -> "Scene":
        from harness_cockpit.cockpit.harnesses.oat.demo import SCENE

        return SCENE


ADAPTER = OatAdapter()
