"""An item's diff, read for the screen or the command line."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from harness_cockpit.cockpit.core.desk import Desk, all_actions
from harness_cockpit.cockpit.core.drafts import wait_for_saves
from harness_cockpit.cockpit.core.notebook import Look, Notebook
from harness_cockpit.cockpit.workspace.diffs import Side, base_sides, committed_sides, diff_files, working_side
from harness_cockpit.cockpit.workspace.store import StoreError
from harness_cockpit.models.board import Item, Tone
from harness_cockpit.models.claims.subject import with_notes
from harness_cockpit.models.diff.comments import Comment
from harness_cockpit.models.diff.patch import FileDiff
from harness_cockpit.models.diff.subject import MarkedFile, Subject
from harness_cockpit.models.errors import Refused


@dataclass(frozen=True)
class OpenDiff:
    """Everything is read at one moment, so that nothing moves while the lead reads."""

    subject: Subject
    diffs: Sequence[FileDiff]
    comments: Sequence[Comment]
    reviewed: Mapping[str, str]
    _looks: Mapping[str, Look]
    _committed: Mapping[str, Side]
    _working: Mapping[str, Side]

    @property
    def looked_before(self) -> bool:
        return bool(self._looks)

    def placed(self, comment: Comment) -> Comment:
        """Its author may have read the file at another moment."""
        return comment.following(self._working.get(comment.path, Side()).text)

    def since_last_look(self) -> list[FileDiff]:
        """A file that was never looked at shows whole. One that was put back since shows too."""
        looks, listed = self._looks, {file.path for file in self.subject.files}
        files = [
            file for file in self.subject.files if file.path not in looks or looks[file.path].digest != file.digest
        ]
        files = [file for file in files if file.change or file.path in looks]
        files += (MarkedFile(path=path, change=None, mark="put back", tone=Tone.BUSY) for path in looks.keys() - listed)
        seen = {path: Side(look.text) for path, look in looks.items() if look.text is not None}
        return diff_files(files, {**self._committed, **seen}, self._working)


def notebook_of(desk: Desk, item: Item, stretch: str | None = None) -> Notebook:
    key = item.key._replace(id=f"{item.key.id} {stretch}") if stretch else item.key
    workspace = desk.reader_of(item.key).workspace
    return Notebook(workspace.store, key, desk.owner(workspace))


def carries_comments(desk: Desk, item: Item) -> bool:
    """Whether a decision on the item would take the comments on its diff to the agent."""
    return any(action.carries_comments for action in all_actions([desk.harness_of(item.key)]))


def stretch_in_hand(desk: Desk, item: Item) -> str | None:
    """What is meant when no range is named: the only one, else the current one."""
    stretches = desk.adapter_of(item.key).stretches(item)
    return next((each.name for each in stretches if each.current or len(stretches) == 1), None)


def offered_checks(desk: Desk, item: Item, besides: Sequence[str]) -> list[str]:
    """What other harnesses would run on the files of the item's diff."""
    try:
        paths = [file.path for file in desk.diff_of(item).files if file.change and not file.aside]
    except Refused:
        return []
    in_use = desk.reader_of(item.key).in_use()
    offered = (command for harness, journals in in_use for command in harness.adapter.checks_for(journals, paths))
    return [command for command in dict.fromkeys(offered) if command not in besides]


def open_diff(desk: Desk, item: Item, stretch: str | None = None) -> OpenDiff:
    """Raises `Refused` when the item has no diff."""
    adapter, workspace = desk.adapter_of(item.key), desk.reader_of(item.key._replace(root=item.checkout)).workspace
    subject = with_notes(adapter.stretch_diff(item, stretch, workspace), item.claims) if stretch else desk.diff_of(item)
    notebook, git = notebook_of(desk, item, stretch), workspace.git()
    comments: list[Comment] = []
    reviewed: Mapping[str, str] = {}
    looks: Mapping[str, Look] = {}
    wait_for_saves()
    with suppress(StoreError):  # the diff can still be read
        comments, reviewed, looks = notebook.comments(), notebook.reviewed(), notebook.looks()
    paths = list({*(file.path for file in subject.files if file.change), *looks})
    on_disk = ((path, working_side(workspace.root, path)) for path in paths)
    working = committed_sides(git, subject.head, paths) if subject.head else dict(on_disk)
    committed = base_sides(git, subject.base, paths)
    for harness, journals in desk.reader_of(item.key).in_use():
        subject = harness.adapter.annotated(journals, subject, lambda path: working.get(path, Side()).text)
    moved = [comment.following(working.get(comment.path, Side()).text) for comment in comments]
    if moved != comments:
        # Read again: an author may have changed or removed one while git was being asked.
        notebook.keep(*(c.following(working.get(c.path, Side()).text) for c in notebook.comments()))
    return OpenDiff(subject, diff_files(subject.files, committed, working), moved, reviewed, looks, committed, working)
