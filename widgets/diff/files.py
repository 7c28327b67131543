"""The files of a diff, each with its mark."""

from collections.abc import Collection, Sequence

from rich.cells import cell_len
from textual.content import Content

from ...models.diff.change_set import LabelledCommit
from ...models.diff.patch import FileDiff
from ...models.forms import Fact
from ...models.wording import counted
from ..ink import TONE_INK, Ink, ink, joined, spread
from ..lines import CursorView, SheetView
from ..sheet import Row
from .rows import mark_of


def _letter(diff: FileDiff) -> str:
    change = diff.file.change
    return "R" if diff.renamed_from else "–" if change is None else change.kind[0].upper()


class FileList(CursorView):
    def __init__(self) -> None:
        super().__init__(classes="pane")
        self._diffs: Sequence[FileDiff] = ()
        self._reviewed: Collection[str] = ()

    def update(self, diffs: Sequence[FileDiff], reviewed: Collection[str]) -> None:
        self._diffs, self._reviewed = diffs, reviewed
        own = [diff for diff in diffs if not diff.file.aside]
        self.border_title = ink(f"Files · {sum(diff.path in reviewed for diff in own)}/{len(own)} reviewed")
        self.show([Row(Content(), diff.path, diff.path) for diff in diffs])

    def text_at(self, index: int) -> Content:
        diff, width = self._diffs[index], self.width - 1
        done = diff.path in self._reviewed
        right = joined(ink("▲" * bool(diff.file.notes), Ink.ATTENTION), mark_of(diff), gap=" ")
        # The end of a path says more than its start.
        room, path = max(4, width - right.cell_length - 5), diff.path
        path = f"…{path[-room + 1 :]}" if cell_len(path) > room else path
        name = ink(path, Ink.MUTED if done or diff.file.aside else Ink.PLAIN)
        return spread(
            joined(ink("✓" if done else " ", Ink.ACCENT), " ", ink(_letter(diff), Ink.MUTED), " ", name), right, width
        )


def summary_line(
    name: str, span: str, diffs: Sequence[FileDiff], comments: int, notice: str, other_people: str
) -> Content:
    """The diff's top line. Its totals leave out other people's files."""
    own = [diff for diff in diffs if not diff.file.aside]
    totals = f"{counted(len(own), 'file')} +{sum(diff.added for diff in own)} -{sum(diff.removed for diff in own)}"
    about = (span, totals if own else "nothing has changed", counted(comments, "comment") * bool(comments))
    return joined(
        joined(ink(" diff ", f"bold reverse {Ink.ACCENT}"), ink(name, Ink.STRONG), gap=" "),
        ink(notice, f"bold {Ink.ATTENTION}"),
        ink(other_people, f"bold {Ink.ACCENT}"),
        ink(" · ".join(filter(None, about)) if span else "", Ink.MUTED),
        gap="  ",
    )


def facts_line(facts: Sequence[Fact]) -> Content:
    said = (
        joined(ink(f"{fact.label} ", Ink.MUTED), ink(fact.text, TONE_INK[fact.tone] if fact.tone else Ink.PLAIN))
        for fact in facts
    )
    return joined(*said, gap="   ")


class CommitList(SheetView):
    """The commits of the diff, shown only for a commit range."""

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.display = False

    def update(self, commits: Sequence[LabelledCommit]) -> None:
        self.display, self.border_title = bool(commits), ink(counted(len(commits), "commit"))
        rows = [
            (
                ink(each.label or "no task", Ink.BUSY if each.label else Ink.MUTED),
                each.subject.partition(f"({each.label}): ")[2] or each.subject,
            )
            for each in commits
        ]
        self.styles.height = len(rows) + 2
        self.draw(lambda sheet: sheet.table((), rows))
