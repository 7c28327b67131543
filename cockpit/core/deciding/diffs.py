"""An item's diff, read for the screen or the command line."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ....models.board import Item, Tone
from ....models.claims.change_set import with_notes
from ....models.diff.change_set import ChangeSet, MarkedFile
from ....models.diff.comments import Comment
from ....models.diff.patch import FileDiff
from ....models.errors import Refused
from ...workspace.diffs import Side, base_sides, committed_sides, diff_files, working_side
from ...workspace.review_notes import LastLook, ReviewNotes
from ...workspace.store import StoreError
from ..backend import Backend
from .drafts import wait_for_saves


@dataclass(frozen=True)
class OpenDiff:
    """An item's diff, read once in full so that it does not change while the lead reviews it."""

    change_set: ChangeSet
    diffs: Sequence[FileDiff]
    comments: Sequence[Comment]
    reviewed: Mapping[str, str]
    _looks: Mapping[str, LastLook]
    _committed: Mapping[str, Side]
    _working: Mapping[str, Side]

    @property
    def looked_before(self) -> bool:
        return bool(self._looks)

    def placed(self, comment: Comment) -> Comment:
        """The comment, moved to its line in this version of the file. Its author may have seen another version."""
        return comment.following(self._working.get(comment.path, Side()).text)

    def since_last_look(self) -> list[FileDiff]:
        """The changes since the user last viewed each file.

        A file never viewed shows whole; a reverted one shows too.
        """
        looks, listed = self._looks, {file.path for file in self.change_set.files}
        files = [
            file for file in self.change_set.files if file.path not in looks or looks[file.path].digest != file.digest
        ]
        files = [file for file in files if file.change or file.path in looks]
        files += (MarkedFile(path=path, change=None, mark="put back", tone=Tone.BUSY) for path in looks.keys() - listed)
        seen = {path: Side(look.text) for path, look in looks.items() if look.text is not None}
        return diff_files(files, {**self._committed, **seen}, self._working)


def review_notes_of(backend: Backend, item: Item, commit_range: str | None = None) -> ReviewNotes:
    key = item.key._replace(id=f"{item.key.id} {commit_range}") if commit_range else item.key
    workspace = backend.reader_of(item.key).workspace
    return ReviewNotes(workspace.store, key, backend.owner(workspace))


def carries_comments(backend: Backend, item: Item) -> bool:
    """Whether the item's harness writes the diff's comments in its evaluation. Otherwise only a return has them."""
    return any(action.carries_comments for action in backend.adapter_of(item.key).actions())


def current_range(backend: Backend, item: Item) -> str | None:
    """The name of the default commit range: the only one, else the current one."""
    commit_ranges = backend.adapter_of(item.key).commit_ranges(item)
    return next((each.name for each in commit_ranges if each.current or len(commit_ranges) == 1), None)


def offered_checks(backend: Backend, item: Item, besides: Sequence[str]) -> list[str]:
    """The commands that harnesses offer for testing the files of the item's diff, except those in `besides`."""
    try:
        paths = [file.path for file in backend.diff_of(item).files if file.change and not file.aside]
    except Refused:
        return []
    in_use = backend.reader_of(item.key).in_use()
    offered = (command for harness, journals in in_use for command in harness.adapter.checks_for(journals, paths))
    return [command for command in dict.fromkeys(offered) if command not in besides]


def open_diff(backend: Backend, item: Item, commit_range: str | None = None) -> OpenDiff:
    """Reads the item's diff, or that of one commit range. Raises `Refused` when the item has no diff."""
    adapter, workspace = (
        backend.adapter_of(item.key),
        backend.reader_of(item.key._replace(root=item.checkout)).workspace,
    )
    change_set = (
        with_notes(adapter.range_diff(item, commit_range, workspace), item.claims)
        if commit_range
        else backend.diff_of(item)
    )
    review_notes, git = review_notes_of(backend, item, commit_range), workspace.git()
    comments: list[Comment] = []
    reviewed: Mapping[str, str] = {}
    looks: Mapping[str, LastLook] = {}
    wait_for_saves()
    with suppress(StoreError):  # the diff can still be read
        comments, reviewed, looks = review_notes.comments(), review_notes.reviewed(), review_notes.looks()
    paths = list({*(file.path for file in change_set.files if file.change), *looks})
    on_disk = ((path, working_side(workspace.root, path)) for path in paths)
    working = committed_sides(git, change_set.head, paths) if change_set.head else dict(on_disk)
    committed = base_sides(git, change_set.base, paths)
    for harness, journals in backend.reader_of(item.key).in_use():
        change_set = harness.adapter.annotated(journals, change_set, lambda path: working.get(path, Side()).text)
    moved = [comment.following(working.get(comment.path, Side()).text) for comment in comments]
    if moved != comments:
        # Read the comments again: an author may have changed or removed one while git ran.
        review_notes.keep(*(c.following(working.get(c.path, Side()).text) for c in review_notes.comments()))
    return OpenDiff(
        change_set, diff_files(change_set.files, committed, working), moved, reviewed, looks, committed, working
    )
