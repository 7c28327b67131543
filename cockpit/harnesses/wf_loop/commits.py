"""Asking git about a loop's commits: a few calls for all its cycles, and never twice about one commit."""

import re
from collections.abc import Collection, Iterator, Sequence

from ....models.scopes import is_under
from ....models.wf_loop.journal import LoopJournal, cycle_number
from ....models.wf_loop.measures import NO_COMMIT, Contents, History, Measures, TouchedFile, measures_of
from ...api import Git, log_of
from ...workspace.git import DIFF_OPTIONS, split_nul

MOST_COMMITS = 50_000
_PER_CALL = 1000
# Seeing which commit added a heading means comparing two whole journals, so a long one is followed less far back.
_JOURNAL_BYTES_COMPARED, _FEWEST_COMPARED, _MOST_COMPARED = 32 * 2**20, 5, 500
_CHANGED_HEADING = re.compile(r"^([+-]) {0,3}#{1,6}[ \t]+(.*)", re.MULTILINE)


def _history(git: Git, head: str) -> History:
    """The commits to measure. Merges, the first commit and the edge of a shallow clone are left out."""
    return History(log_of(git, "--reverse", "--min-parents=1", "--max-parents=1", f"-{MOST_COMMITS}", head))


def _touched(git: Git, commits: Sequence[str]) -> Iterator[tuple[str, list[TouchedFile]]]:
    options = ("-z", "--no-walk=unsorted", "--numstat", "--find-renames", "--format=%x01%H", *DIFF_OPTIONS)
    for start in range(0, len(commits), _PER_CALL):
        found: list[tuple[str, list[TouchedFile]]] = []
        entries = iter(split_nul(git.read("log", *options, *commits[start : start + _PER_CALL], "--")))
        for entry in entries:
            if entry.startswith("\x01"):
                found.append((entry[1:], []))
                continue
            *counts, path = entry.removeprefix("\n").split("\t", 2)
            added, removed = (0 if count == "-" else int(count) for count in counts)
            old = None if path else git.from_root(next(entries))
            found[-1][1].append(TouchedFile(git.from_root(path or next(entries)), added, removed, old))
        yield from found


def _cycles_added(git: Git, commits: Sequence[str], path: str) -> Iterator[tuple[str, set[int]]]:
    options = ("--no-walk=unsorted", "--patch", "--unified=0", "--no-renames", "--format=%x00%H", *DIFF_OPTIONS)
    output = git.read("log", *options, *commits, "--", git.from_top(path)) if commits else b""
    for patch in output.decode(errors="replace").split("\0")[1:]:
        changed = [(sign, cycle_number(title)) for sign, title in _CHANGED_HEADING.findall(patch)]
        added, removed = ({n for sign, n in changed if sign == side and n is not None} for side in "+-")
        yield patch.partition("\n")[0], added - removed


class CommitMemory:
    """Caches git's answers about one loop's commits. A commit never changes, so they never go stale."""

    def __init__(self) -> None:
        self._history: tuple[str, History] | None = None
        self._contents: dict[str, Contents] = {}
        self._added: dict[str, set[int]] = {}
        self._last: tuple[str, LoopJournal, Measures] | None = None

    def measures(self, git: Git, head: str, journal: LoopJournal, journal_roots: Collection[str]) -> Measures:
        if self._last and self._last[:2] == (head, journal):
            return self._last[2]
        if not self._history or self._history[0] != head:
            self._history = head, _history(git, head)
        history, claims = self._history[1], [cycle.claim for cycle in journal.cycles]

        def measured(recorded_by: dict[int, str]) -> Measures:
            wanted = {commit.id for commit in history.candidates(claims, recorded_by)} - self._contents.keys()
            for commit, files in _touched(git, sorted(wanted)):
                journals = tuple(file.path for file in files if is_under(file.path, journal_roots))
                self._contents[commit] = Contents(tuple(file for file in files if file.path not in journals), journals)
            return measures_of(claims, history, self._contents, recorded_by, journal.path)

        found = measured({})
        if NO_COMMIT in found.by_claim.values() and (recorded_by := self._recorded_by(git, head, history, journal)):
            found = measured(recorded_by)
        self._last = head, journal, found
        return found

    def _recorded_by(self, git: Git, head: str, history: History, journal: LoopJournal) -> dict[int, str]:
        most = min(_MOST_COMPARED, max(_FEWEST_COMPARED, _JOURNAL_BYTES_COMPARED // (journal.size + 1)))
        recent = (
            git.read("rev-list", f"-{most}", "--no-merges", head, "--", git.from_top(journal.path)).decode().split()
        )
        unseen = [commit for commit in recent if commit not in self._added]
        self._added |= {commit: set() for commit in unseen} | dict(_cycles_added(git, unseen, journal.path))
        recorded_by: dict[int, str] = {}
        for commit in history.commits:
            numbers = self._added.get(commit.id, ())
            # A later heading of the same cycle, such as its ledger, does not move it. Numbering that starts again does.
            if 1 in numbers and len(recorded_by) > 2:
                recorded_by = {}
            for number in numbers:
                recorded_by.setdefault(number, commit.id if len(numbers) == 1 else "")
        return recorded_by
