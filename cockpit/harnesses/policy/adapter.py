"""The policy engine's adapter."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from ...api import Action, Adapter, ChangeSet, EvidenceContext, Files, Item, ItemContext, errors

if TYPE_CHECKING:
    import click

    from ....models.policy.items import Journals, WorkingState
    from ...api import Scene, View


class PolicyAdapter(Adapter["Journals", "WorkingState"]):
    def read(self, files: Files, previous: "Journals | None") -> "Journals":
        from .reading import read_journals

        return read_journals(files)

    def gather(self, journals: "Journals", context: EvidenceContext) -> "WorkingState":
        from .revisions import gather_work

        return gather_work(journals, context.git, context.no_git)

    def code_folders(self, evidence: "WorkingState") -> Iterable[str]:
        return evidence.folders

    def items(self, journals: "Journals", evidence: "WorkingState | None", context: ItemContext) -> Iterable[Item]:
        from ....models.policy.items import policy_items

        return policy_items(journals, evidence, context.root, context.ledger, context.now)

    def views(self, item: Item) -> "Sequence[View]":
        from ....widgets.policy import views_of

        return views_of(item)

    def diff(self, item: Item) -> ChangeSet:
        from ....models.policy.items import uncommitted

        return uncommitted(item)

    def annotated(self, journals: "Journals", subject: ChangeSet, text_of: Callable[[str], str | None]) -> ChangeSet:
        from ....models.policy.review import annotated, unannotated

        if broken := errors(journals.registry.findings):
            return unannotated(subject, broken[0])
        return annotated(journals.registry, subject, text_of)

    def checks_for(self, journals: "Journals", paths: Sequence[str]) -> Sequence[str]:
        from ....models.policy.review import focused_tests

        return focused_tests(journals.registry, paths)

    def actions(self) -> Sequence[Action]:
        from .actions import Render

        return (Render(),)

    def commands(self) -> "Sequence[click.Command]":
        from .commands import policy

        return (policy,)

    def scene(self) -> "Scene":
        from .demo import SCENE

        return SCENE


ADAPTER = PolicyAdapter()
