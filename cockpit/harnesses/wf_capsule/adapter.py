"""The adapter for WF-KERNEL task capsules."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ....models.idle import CommitTimes, woken
from ....models.wf_capsule.agents import CapsuleAgents, agents_of
from ....models.wf_capsule.items import HARNESS, KIND, item_of
from ...api import Adapter, EvidenceContext, Files, Item, ItemContext, unreadable_item
from ...workspace.last_touched import commit_times
from .reading import Journals, read_journals

if TYPE_CHECKING:
    from ...api import Scene, View


class CapsuleAdapter(Adapter[Journals, CommitTimes]):
    def read(self, files: Files, previous: Journals | None) -> Journals:
        return read_journals(files, previous)

    def gather(self, journals: Journals, context: EvidenceContext) -> CommitTimes:
        live = (audit.capsule for audit in journals.audits if not audit.capsule.archived)
        return commit_times(context.git, (source for capsule in live for source in capsule.sources))

    def items(self, journals: Journals, evidence: CommitTimes | None, context: ItemContext) -> Iterator[Item]:
        yield from (unreadable_item(context.root, HARNESS, KIND, problem) for problem in journals.problems)
        capsules = [audit.capsule for audit in journals.audits]
        agents_by_capsule = None if context.ledger is None else agents_of(capsules, context.ledger, context.root)
        for audit in journals.audits:
            own = audit.capsule.id
            capsule_agents = None if agents_by_capsule is None else agents_by_capsule.get(own, CapsuleAgents())
            between = journals.writer_findings.get(own, ())
            yield item_of(audit, context.root, between, capsule_agents, evidence or CommitTimes(), context.now)

    def judged(self, item: Item) -> Item:
        return woken(item)

    def views(self, item: Item) -> "Sequence[View]":
        from ....widgets.wf_capsule import views_of

        return views_of(item)

    def scene(self) -> "Scene":
        from .demo import SCENE

        return SCENE


ADAPTER = CapsuleAdapter()
