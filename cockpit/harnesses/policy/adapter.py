"""The policy engine's place in the cockpit."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from harness_cockpit.cockpit.api import Action, Adapter, ChangeSet, EvidenceContext, Files, Item, ItemContext, errors

if TYPE_CHECKING:
    import click

    from harness_cockpit.cockpit.api import Scene, View
    from harness_cockpit.models.policy.items import Journals, WorkingState


class PolicyAdapter(Adapter["Journals", "WorkingState"]):
    def read(self, files: Files, previous: "Journals | None") -> "Journals":
        from harness_cockpit.cockpit.harnesses.policy.reading import read_journals

        return read_journals(files)

    def gather(self, journals: "Journals", context: EvidenceContext) -> "WorkingState":
        from harness_cockpit.cockpit.harnesses.policy.revisions import gather_work

        return gather_work(journals, context.git, context.no_git)

    def code_folders(self, evidence: "WorkingState") -> Iterable[str]:
        return evidence.folders

    def items(self, journals: "Journals", evidence: "WorkingState | None", context: ItemContext) -> Iterable[Item]:
        from harness_cockpit.models.policy.items import policy_items

        return policy_items(journals, evidence, context.root, context.ledger, context.now)

    def views(self, item: Item) -> "Sequence[View]":
        from harness_cockpit.widgets.policy import views_of

        return views_of(item)

    def diff(self, item: Item) -> ChangeSet:
        from harness_cockpit.models.policy.items import uncommitted

        return uncommitted(item)

    def annotated(self, journals: "Journals", subject: ChangeSet, text_of: Callable[[str], str | None]) -> ChangeSet:
        from harness_cockpit.models.policy.review import annotated, unannotated

        if broken := errors(journals.registry.findings):
            return unannotated(subject, broken[0])
        return annotated(journals.registry, subject, text_of)

    def checks_for(self, journals: "Journals", paths: Sequence[str]) -> Sequence[str]:
        from harness_cockpit.models.policy.review import focused_tests

        return focused_tests(journals.registry, paths)

    def actions(self) -> Sequence[Action]:
        from harness_cockpit.cockpit.harnesses.policy.actions import Render

        return (Render(),)

    def commands(self) -> "Sequence[click.Command]":
        from harness_cockpit.cockpit.harnesses.policy.commands import policy

        return (policy,)

    def scene(self) -> "Scene":
        from harness_cockpit.cockpit.harnesses.policy.demo import SCENE

        return SCENE


ADAPTER = PolicyAdapter()
