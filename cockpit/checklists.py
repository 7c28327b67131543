"""The adapter of any harness that keeps a folder for each spec, with a checklist of tasks in it."""

import posixpath
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ..models.board import Item, Key
from ..models.checklists import Spec, read_spec_document, read_spec_tasks, spec_item
from ..models.claims.work import Words, Work
from ..models.tasklist import read_task_list
from .core.adapter import Adapter, EvidenceContext, ItemContext
from .core.journal_history import JournalHistory, journal_histories
from .workspace.files import Files

if TYPE_CHECKING:
    from ..widgets.sheet import View

# By folder: when it last changed, and what is newly claimed in it.
Evidence = Mapping[str, tuple[float | None, Work]]


def _work(spec: Spec, history: JournalHistory) -> Work:
    if not history.since:
        return Work()
    from ..models.claims.task_claims import newly_claimed  # the prose reader is slow to import

    name = posixpath.basename(spec.checklist.path)
    earlier = (read_task_list(each, detailed=True) for each in history.earlier if each.path.endswith(f"/{name}"))
    claims = newly_claimed(spec.tasks, earlier)
    return Work(words=(Words(spec.checklist.path, claims=claims),), since=history.since) if claims else Work()


class ChecklistAdapter(Adapter[list[Spec] | None, Evidence]):
    """Gives a row for each folder, and hands the files of its newly ticked tasks to the claims engine."""

    # The `name` of its `Harness`.
    harness: str
    # File names in lower case. The first document's heading is the row's title.
    checklist = "tasks.md"
    documents: tuple[str, ...] = ()

    @abstractmethod
    def folders(self, files: Files) -> Iterable[str]:
        """The folders that may be specs. One with neither the checklist nor a document is left out."""

    def _spec(self, files: Files, folder: str, _previous: Spec | None) -> Spec:
        saved = {name.lower(): name for name in files.names(folder)}
        checklist, *documents = (f"{folder}/{saved.get(name, name)}" for name in (self.checklist, *self.documents))
        return Spec(
            folder=folder,
            checklist=files.load(checklist, read_spec_tasks),
            documents=tuple(files.load(path, read_spec_document) for path in documents),
        )

    def read(self, files: Files, previous: list[Spec] | None) -> list[Spec] | None:
        specs = (files.part((self.harness, each), partial(self._spec, files, each)) for each in self.folders(files))
        return [spec for spec in specs if spec.sources] or None

    def gather(self, journals: list[Spec] | None, context: EvidenceContext) -> Evidence:
        specs = {spec.folder: spec for spec in journals or ()}
        histories = journal_histories(context, {folder: spec.sources for folder, spec in specs.items()})
        return {folder: (history.touched, _work(specs[folder], history)) for folder, history in histories.items()}

    def items(self, journals: list[Spec] | None, evidence: Evidence | None, context: ItemContext) -> Iterator[Item]:
        taken = set[str]()
        for spec in journals or ():
            name = posixpath.basename(spec.folder)
            key = Key(context.root, self.harness, "spec", spec.folder if name in taken else name)
            taken.add(name)
            touched, work = (evidence or {}).get(spec.folder) or (spec.sources[0].modified, Work())
            yield spec_item(key, spec, work, touched, is_recent=context.is_recent(touched))

    def judged(self, item: Item) -> Item:
        """A recent session shows that a spec is being worked on, before it ticks anything."""
        is_open = item.state in ("idle", "not-started", "no-tasks") and not (item.review and item.review.verdict)
        return item.model_copy(update={"idle": False}) if is_open and item.work and item.work.agents else item

    def views(self, item: Item) -> "Sequence[View]":
        from ..widgets.checklist import CHECKLIST_VIEW

        return (CHECKLIST_VIEW,)
