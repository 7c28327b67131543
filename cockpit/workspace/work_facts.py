"""Asks git about pieces of work: which changes are each one's own, and whether its commits and files are there."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ...models.changes import Change, ChangeKind, Commit
from ...models.claims.code.change import ChangedFile, CodeFinding
from ...models.claims.code.paths import is_code, is_test
from ...models.claims.ownership import is_edit_of
from ...models.claims.work import CommitFacts, GitFacts, GitQuestion
from ...models.findings import CANNOT_CHECK
from ...models.scopes import is_under
from .commits import log_of, remembered, resolve_commits
from .diffs import Side, base_sides, committed_sides, working_side
from .files import TOO_LARGE
from .git import Git
from .since_facts import since_facts
from .tree import WorkingTree, changes_between
from .worktrees import fork_point, main_head

_MOST_COMMITS, _MOST_COMPARED, _FEW_TEST_FILES = 500, 400, 50
# A worktree is often made, and given a first commit, just before its agent starts.
_SET_UP_SECONDS = 600
# Git keeps whole seconds, and a call may be logged just after it starts.
_SLACK_SECONDS = 2


class _Span(NamedTuple):
    base: str
    # The last commit; empty for the working tree.
    head: str
    # The paths to include; None for all that differ.
    paths: frozenset[str] | None


def _log(git: Git, *revisions: str) -> list[Commit]:
    """Commits with their paths, newest first, without merges and root commits."""
    return log_of(git, "--min-parents=1", "--max-parents=1", f"-{_MOST_COMMITS}", *revisions, with_paths=True)


def _made_quietly(question: GitQuestion, history: Sequence[Commit]) -> Iterator[str]:
    """The ids of the commits whose `git commit` printed no id, matched by time and subject."""
    for quiet in question.quiet:
        named = (each for each in reversed(history) if each.subject == quiet.subject)
        yield from (each.id for each in named if quiet.at - _SLACK_SECONDS <= each.at <= quiet.until)


def _began(git: Git, head: str) -> float:
    return min(map(float, git.read("log", "--max-parents=0", "--format=%ct", head, "--").split()), default=0.0)


def _between(git: Git, base: str, head: str) -> tuple[Change, ...]:
    return tuple(changes_between(git, base, head))


def _as_run(side: Side) -> str | None:
    """The side's text with each lone CR as a line end, as Python and JavaScript read it: a CR ends a comment."""
    return side.text and side.text.replace("\r", "\n")


class CheckoutFacts:
    """Answers `GitQuestion`s from one reading of a checkout. Raises `GitError`."""

    def __init__(self, root: Path, journals: Sequence[str]) -> None:
        self._root, self._journals, self.git = root, journals, Git(root)
        self._tree, self.head = WorkingTree(self.git), self.git.commit_id("HEAD") or ""

    @cached_property
    def dirty(self) -> dict[str, Change]:
        changes = self._tree.changes_since(self.head) if self.head else ()
        return {change.path: change for change in changes if not is_under(change.path, self._journals)}

    @cached_property
    def _uncommitted(self) -> frozenset[str]:
        """Unlike `dirty`, with the journals."""
        return frozenset(change.path for change in self._tree.changes_since(self.head))

    @cached_property
    def references(self) -> bytes:
        return self.git.read("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes")

    @cached_property
    def branch(self) -> str:
        return self.git.branch() or ""

    @cached_property
    def _test_files(self) -> tuple[str, ...]:
        present = (path for path in filter(is_test, self._tree.files) if os.path.lexists(self._root / path))
        found = sorted(islice(present, _FEW_TEST_FILES + 1))
        return tuple(found) if len(found) <= _FEW_TEST_FILES else ()

    def _whole_branch(self, started: float) -> _Span | None:
        fork = fork_point(self.git)
        if fork is None or not self._tree.changes_since(fork):
            return None
        written = self.git.read("log", "--format=%at", f"{fork}..{self.head}", "--").split()
        return _Span(fork, "", None) if all(float(at) >= started - _SET_UP_SECONDS for at in written) else None

    def _by_transcript(self, question: GitQuestion) -> _Span:
        """The work's span: from before its first commit to its last, or to the working tree if some is uncommitted."""
        made = list(filter(None, resolve_commits(self.git, question.made).values()))
        history = remembered(_log, self.git, self.head) if question.has_committed or question.edited else []
        made += _made_quietly(question, history)
        own = [each for each in history if each.id in made]
        if made and not own:  # a rebase or another branch has taken them out of HEAD's history
            history = own = _log(self.git, "--no-walk", *made)
        paths = {p for each in own for p in each.paths if not any(is_edit_of(o, p) for o in question.foreign)}
        # Times can be compared only if the repository is older than the work.
        dated = bool(history) and remembered(_began, self.git, self.head) <= (question.started or 0.0)
        holding, left = {each.id for each in own}, False
        for edited in question.edited:
            is_in = False
            for commit in reversed(history):
                is_own = commit.id in made
                if is_own or (dated and commit.at > edited.first and not is_in):
                    touched = {path for path in commit.paths if is_edit_of(edited.path, path)}
                    paths |= touched
                    holding |= {commit.id} if touched else set()
                    # Git keeps whole seconds, and an agent commits within one.
                    is_in = is_in or bool(touched and dated and commit.at + is_own > edited.last)
            waiting = set() if is_in else {path for path in self.dirty if is_edit_of(edited.path, path)}
            waiting -= set(question.foreign) if "*" in edited.path else set()
            paths, left = paths | waiting, left or bool(waiting)
        ordered = [each for each in history if each.id in holding]
        if not ordered:
            return _Span(self.head, "", frozenset(paths))
        return _Span(ordered[-1].parent, "" if left else ordered[0].id, frozenset(paths))

    def _span(self, question: GitQuestion) -> _Span:
        if question.takes_the_rest:
            rest = (path for path in self.dirty if not any(is_edit_of(other, path) for other in question.foreign))
            return _Span(self.head, "", frozenset(rest))
        base, head = self.git.commit_id(question.base), self.git.commit_id(question.head)
        if base and head:
            waiting = {path for path in self.dirty if any(is_edit_of(each.path, path) for each in question.edited)}
            inside = {change.path for change in remembered(_between, self.git, base, head)}
            return _Span(base, "" if waiting - inside else head, frozenset(inside | waiting))
        whole = self._whole_branch(question.started or 0.0) if question.owns_branch else None
        return whole or self._by_transcript(question)

    def _changes(self, span: _Span) -> list[Change]:
        found = remembered(_between, self.git, *span[:2]) if span.head else self._tree.changes_since(span.base)
        return [change for change in found if not is_under(change.path, self._journals)]

    def _texts(self, span: _Span, changes: Sequence[Change]) -> list[ChangedFile]:
        paths = [change.path for change in changes if is_code(change.path) and change.added is not None]
        old = base_sides(self.git, span.base, paths) if paths else {}
        new = committed_sides(self.git, span.head, paths) if span.head and paths else {}
        sides = (
            (p, old.get(p, Side()), new.get(p, Side()) if span.head else working_side(self._root, p)) for p in paths
        )
        return [ChangedFile(path, _as_run(a), _as_run(b)) for path, a, b in sides if not (a.remark or b.remark)]

    def _code_findings(self, span: _Span, own: Sequence[Change], foreign: Sequence[str]) -> list[CodeFinding]:
        from ...models.claims.code.findings import code_findings  # its parsers are slow to import

        compared = sorted(own, key=lambda change: not is_test(change.path))
        texts = self._texts(span, compared[:_MOST_COMPARED])
        found = code_findings(texts)
        if any(each.code in ("test-deleted", "test-weakened") for each in found):
            # A test may have moved to another agent's file. Code that no other agent edited may belong to this work.
            paths = {change.path for change in own}
            rest = [
                c for c in self._changes(span) if c.path not in paths and (is_test(c.path) or c.path not in foreign)
            ]
            found = code_findings(texts, self._texts(span, [*compared[_MOST_COMPARED:], *rest][:_MOST_COMPARED]))
        unread = {c.path for c in compared[:_MOST_COMPARED] if is_code(c.path)} - {text.path for text in texts}
        large = {change.path for change in own if change.too_large}
        for path in sorted(unread):
            cause = TOO_LARGE if path in large else "not plain text"
            found.append(CodeFinding(CANNOT_CHECK, f"{path} was not compared: it is {cause}", path))
        if len(own) > _MOST_COMPARED:
            message = f"only {_MOST_COMPARED} of its {len(own):,} changed files were compared"
            found.append(CodeFinding("not-compared", message, compared[_MOST_COMPARED].path))
        return found

    def _commit_facts(self, commit: str) -> CommitFacts:
        pushed = b" refs/remotes/" in self.references and bool(
            self.git.read("for-each-ref", "--count=1", "--contains", commit, "refs/remotes")
        )
        main = main_head(self.git) if commit != self.head else None
        astray = main and not self.git.is_ancestor(commit, self.head) and self.git.is_ancestor(commit, main[0])
        # A merge commit is expected to be on the main branch only.
        return CommitFacts(pushed, main[1] if main and astray and not self.git.commit_id(f"{commit}^2") else "")

    def _exists(self, name: str) -> bool:
        path = posixpath.normpath(name)
        return os.path.lexists(self._root / path) or any(each.endswith(f"/{path}") for each in self._tree.files)

    def version(self, question: GitQuestion) -> tuple[object, ...]:
        """A cache key: everything in the checkout that the answer depends on.

        A harness's own changes carry their digests.
        """
        files: tuple[object, ...] = tuple(map(self._exists, question.files))
        if question.since and self.head:
            files += (self._uncommitted,)
        if question.changes is not None:
            return (self.head, self.references, files)
        edited = [each.path for each in question.edited]
        whole = question.owns_branch or question.takes_the_rest
        own = [change for path, change in self.dirty.items() if whole or any(is_edit_of(e, path) for e in edited)]
        return (self.head, self.references, files, own, len(own) < len(self.dirty))

    def answer(self, question: GitQuestion) -> GitFacts:
        if not self.head:
            return GitFacts(question, "the repository has no commits")
        if question.changes is not None:
            span, own = _Span(question.base, "", None), list(question.changes)
        else:
            span = self._span(question)
            own = [change for change in self._changes(span) if span.paths is None or change.path in span.paths]
        ids = {name: full for name, full in resolve_commits(self.git, question.ids).items() if full}
        commits = {name: self._commit_facts(full) for name, full in ids.items()}
        present = [change.path for change in own if change.kind is not ChangeKind.DELETED]
        dirty = frozenset(change.path for change in own if change.path in self.dirty)
        since = None
        if question.since:
            since = since_facts(self.git, self._root, question, ids.values(), self._uncommitted, self._tree.files)
        return GitFacts(
            question,
            branch=self.branch,
            base=span.base,
            head=span.head,
            changes=tuple(own),
            code=tuple(self._code_findings(span, own, question.foreign)) if own else (),
            commits=commits | ({"HEAD": self._commit_facts(self.head)} if question.asks_pushed else {}),
            shallow=self.git.is_shallow(),
            files=frozenset(filter(self._exists, question.files)),
            dirty=dirty,
            others_dirty=len(dirty) < len(self.dirty),
            shared=frozenset(() if span.head else set(present) & set(question.foreign)),
            test_files=self._test_files,
            since=since,
        )
