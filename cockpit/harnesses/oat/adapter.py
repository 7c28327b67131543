"""The Open Agent Toolkit's place in the cockpit."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from harness_cockpit.cockpit.core.action import Action
from harness_cockpit.cockpit.core.adapter import Adapter, Inquiry, Moment
from harness_cockpit.cockpit.harnesses.oat.commits import gather_evidence
from harness_cockpit.cockpit.harnesses.oat.promote import Promote
from harness_cockpit.cockpit.harnesses.oat.reading import MARKERS, Journals, read_journals
from harness_cockpit.cockpit.workspace.files import Files
from harness_cockpit.models.board import Item, Key
from harness_cockpit.models.oat.attribution import project_burns
from harness_cockpit.models.oat.evidence import Evidence
from harness_cockpit.models.oat.items import HARNESS, KIND, configuration_item, item_ids, item_of

if TYPE_CHECKING:
    from harness_cockpit.cockpit.demo.stage import Scene
    from harness_cockpit.widgets.sheet import View


class OatAdapter(Adapter[Journals, Evidence]):
    name = HARNESS
    markers = MARKERS
    looks_for = (("OAT projects", ".oat/projects/<scope>/<slug>/state.md"),)

    def read(self, files: Files, previous: Journals | None) -> Journals:
        return read_journals(files, previous)

    def gather(self, journals: Journals, inquiry: Inquiry) -> Evidence:
        return gather_evidence(journals, inquiry)

    def items(self, journals: Journals, evidence: Evidence | None, moment: Moment) -> Iterator[Item]:
        yield from (configuration_item(moment.root, problem) for problem in journals.problems)
        projects = journals.projects
        burns = project_burns(moment.ledger.dispatches if moment.ledger else (), projects, moment.now)
        for project, item_id, burn in zip(projects, item_ids(projects), burns, strict=True):
            yield item_of(project, Key(moment.root, HARNESS, KIND, item_id), evidence or Evidence(), burn)

    def views(self, item: Item) -> "Sequence[View]":
        from harness_cockpit.widgets.oat import views_of

        return views_of(item)

    def actions(self) -> Sequence[Action]:
        return (Promote(),)

    def scene(self) -> "Scene":
        from harness_cockpit.cockpit.harnesses.oat.demo import SCENE

        return SCENE


ADAPTER = OatAdapter()
