"""The task capsules' place in the cockpit."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from harness_cockpit.cockpit.core.adapter import Adapter, Inquiry, Moment
from harness_cockpit.cockpit.harnesses.wf.capsule.reading import Journals, read_journals
from harness_cockpit.cockpit.workspace.files import Files
from harness_cockpit.models.board import Item
from harness_cockpit.models.document import unreadable_item
from harness_cockpit.models.wf.capsule.crews import Crew, crews_of
from harness_cockpit.models.wf.capsule.items import HARNESS, KIND, item_of

if TYPE_CHECKING:
    from harness_cockpit.cockpit.demo.stage import Scene
    from harness_cockpit.widgets.sheet import View


class CapsuleAdapter(Adapter[Journals, None]):
    def read(self, files: Files, previous: Journals | None) -> Journals:
        return read_journals(files, previous)

    def gather(self, journals: Journals, inquiry: Inquiry) -> None:
        """A capsule names no commit, so git has nothing to be asked."""

    def items(self, journals: Journals, evidence: None, moment: Moment) -> Iterator[Item]:
        yield from (unreadable_item(moment.root, HARNESS, KIND, problem) for problem in journals.problems)
        capsules = [audit.capsule for audit in journals.audits]
        crews = None if moment.ledger is None else crews_of(capsules, moment.ledger, moment.root)
        for audit in journals.audits:
            own = audit.capsule.id
            crew = None if crews is None else crews.get(own, Crew())
            yield item_of(audit, moment.root, journals.writer_findings.get(own, ()), crew, moment.now)

    def views(self, item: Item) -> "Sequence[View]":
        from harness_cockpit.widgets.wf.capsule import views_of

        return views_of(item)

    def scene(self) -> "Scene":
        from harness_cockpit.cockpit.harnesses.wf.capsule.demo import SCENE

        return SCENE


ADAPTER = CapsuleAdapter()
