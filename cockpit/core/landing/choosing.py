"""Which branches a landing takes, and why it leaves the others out. It writes nothing."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ....models.board import Item
from ....models.errors import BadInput, Refused
from ....models.scopes import is_under
from ....models.verifying.dependencies import unignored_in
from ....models.verifying.items import has_code, place_of
from ....models.verifying.review import CodeState
from ....models.wording import counted, listed
from ...workspace.branches import branches_where, changed_paths, checkouts_by_branch
from ...workspace.commits import remembered, resolve_commits
from ...workspace.git import Git, GitError
from ..verifying.choosing import commands_for
from ..verifying.repository import Repository


@dataclass(eq=False)
class Candidate:
    """One branch, with the accepted work on it."""

    code: CodeState
    items: list[Item]
    commands: tuple[str, ...] = ()

    @property
    def verdicts(self) -> list[int]:
        """The ids of the log entries that accepted its work."""
        return [item.review.verdict.entry.id for item in self.items if item.review and item.review.verdict]

    @property
    def title(self) -> str:
        return "; ".join(dict.fromkeys(item.title for item in self.items))


@dataclass
class Landing:
    repository: Repository
    target: str
    # The target's commit.
    start: str
    squash: bool
    candidates: list[Candidate] = field(default_factory=list)
    left_out: list[tuple[Item, str]] = field(default_factory=list)
    # Those that have nothing to land, with the reason.
    done: list[tuple[Item, str]] = field(default_factory=list)

    @property
    def commands(self) -> list[str]:
        """All that it may run."""
        tests = [command for each in self.candidates for command in each.commands]
        return list(dict.fromkeys([*self.repository.setup_commands, *tests])) if tests else []

    def leave_out(self, candidate: Candidate, reason: str) -> None:
        self.candidates = [each for each in self.candidates if each is not candidate]
        self.left_out += ((item, reason) for item in candidate.items)


def _refuse_dirty_target(git: Git, target: str, journals: Sequence[str]) -> set[str]:
    """Returns the journals that have uncommitted changes there. Those are no reason to refuse."""
    if (top := checkouts_by_branch(git).get(target)) is None:
        return set()
    checkout = Git(top)
    try:
        checkout.check_writable([])
    except GitError as problem:
        raise Refused("target-dirty", f"{problem} in {top}; finish it first") from None
    status = os.fsdecode(
        checkout.read("status", "--porcelain", "-z", "--no-renames", "-uno", "--ignore-submodules=dirty")
    )
    dirty = [entry[3:] for entry in status.split("\0") if entry]
    if code := [path for path in dirty if not is_under(git.from_root(path), journals)]:
        message = f"{target} has uncommitted changes in {listed(code)}; commit or stash them first"
        raise Refused("target-dirty", message, {"files": code})
    return set(dirty)


def _why_not(item: Item) -> str:
    review = item.review
    if review is None or review.verdict is None or not review.verdict.accepts:
        return "it is not accepted"
    return "it has changed since it was accepted" if review.stale else ""


def is_unaccepted_work(other: Item) -> bool:
    """Whether it is work that would land with its branch, and that nobody has accepted."""
    review = other.review
    if not has_code(other) or other.archived or (review and (review.accepted or review.landed)):
        return False
    if review and review.unmerged and review.verdict:  # also without its worktree, when its changes are not known
        return True
    facts = other.claims.facts if other.claims else None
    return bool(facts and facts.changes) and bool(not other.finished or (review and (review.waiting or review.verdict)))


def _own_commits(git: Git, head: str, start: str) -> frozenset[str]:
    return frozenset(git.read("rev-list", head, f"^{start}", "--").decode().split())


def _made_on(git: Git, branch: str) -> set[str]:
    """The commits that its reflog says were made on it. History alone does not say which of two forks came first."""
    lines = os.fsdecode(git.read("log", "--walk-reflogs", "--format=%H %gs", f"refs/heads/{branch}", "--"))
    return {
        commit for commit, _, how in (line.partition(" ") for line in lines.split("\n")) if how.startswith("commit")
    }


def _unaccepted_commits(landing: Landing, git: Git, board: Sequence[Item]) -> dict[str, Item]:
    """The commits of work that is not accepted, less those of the accepted branches that it is built on."""
    found: dict[str, Item] = {}
    for item in filter(is_unaccepted_work, board):
        if (code := item.review and item.review.code) and code.is_own_branch:
            commits = own = remembered(_own_commits, git, code.head, landing.start)
            for base in (each.code.head for each in landing.candidates if each.code.head in commits):
                commits -= remembered(_own_commits, git, base, landing.start)
            for each in landing.candidates:
                if each.code.branch and commits & remembered(_own_commits, git, each.code.head, landing.start):
                    commits -= _made_on(git, each.code.branch)
            # A branch with no commit of its own yet looks like the base of the one that it was forked from.
            if commits != own and code.branch:
                commits |= own & _made_on(git, code.branch)
            found |= dict.fromkeys(commits, item)
        # The main checkout may have left the branch on which the work was committed.
        if (facts := item.claims and item.claims.facts) and not (code and code.is_separate):
            found |= dict.fromkeys(filter(None, resolve_commits(git, facts.question.made).values()), item)
    return found


def _is_on(item: Item, code: CodeState) -> bool:
    own = item.review.code if item.review else None
    return own.name == code.name if own and own.branch else place_of(item).checkout == code.folder


def _faults(landing: Landing, git: Git, board: Sequence[Item], dirty: set[str]) -> Iterator[tuple[Candidate, str]]:
    parents, held = {item.parent for item in board}, _unaccepted_commits(landing, git, board)
    unaccepted = [item for item in board if item.key not in parents and is_unaccepted_work(item)]
    for each in list(landing.candidates):
        beside = [item for item in unaccepted if _is_on(item, each.code)]
        commits = remembered(_own_commits, git, each.code.head, landing.start) if held else ()
        if beside:
            yield each, f"{beside[0].label} is on the same branch, and is not accepted"
        elif under := next((held[commit] for commit in commits if commit in held), None):
            yield each, f"it holds commits of {under.label}, which is not accepted"
        elif dirty and (both := dirty.intersection(changed_paths(git, f"{landing.start}...{each.code.head}"))):
            yield each, f"it changes {listed(sorted(both))}, which is uncommitted on {landing.target}"
        elif installed := unignored_in(each.code.uncommitted):
            yield each, f"its {installed} would be committed: have git ignore it, then verify and accept it again"
        elif not each.commands:
            yield each, "no test command is known: give one, or set `verify` in the settings"


def plan_landing(
    repository: Repository, items: Sequence[Item], board: Sequence[Item], into: str = "", given: Sequence[str] = ()
) -> Landing:
    """`board` has all the repository's items, just read. Raises `Refused` and `BadInput`."""
    git = Git(repository.workspace.root)
    target = into or repository.target(git)
    if target not in branches_where(git):
        raise BadInput(
            f"there is no branch {target}" if target else "the main checkout is on no branch; name the target"
        )
    landing = Landing(repository, target, git.commit_id(f"refs/heads/{target}") or "", repository.settings.squash)
    by_code = defaultdict[CodeState, list[Item]](list)
    for item in sorted(items, key=lambda item: item.updated or 0.0):
        if item.review and item.review.landed and target == item.review.target:
            landing.done.append((item, "it has landed already"))
        elif reason := _why_not(item):
            landing.left_out.append((item, reason))
        elif item.review and item.review.code:
            by_code[item.review.code].append(item)
        else:
            landing.left_out.append((item, f"its worktree and its branch {place_of(item).branch} are gone"))
    for code, own in by_code.items():
        if code.branch == target:
            advice = f"; `cockpit land --accepted --into {code.trunk}` merges that" * bool(code.trunk)
            landing.done += ((item, f"it was done on {target} itself{advice}") for item in own)
        elif not code.uncommitted and git.is_ancestor(code.head, landing.start):
            landing.done += ((item, f"{target} holds it already") for item in own)
        elif all(_judged_tree(item) != code.tree for item in own):
            landing.left_out += ((item, f"{code.name} has changed since it was accepted") for item in own)
        elif code.uncommitted and not code.is_separate:
            landing.left_out += ((item, "the main checkout has uncommitted work; commit it first") for item in own)
        else:
            usual = given or [*filter(None, [repository.settings.verify.strip()])]
            each_one = (_verified_with(item, repository) for item in own)
            commands = usual or dict.fromkeys(command for commands in each_one for command in commands)
            landing.candidates.append(Candidate(code, own, tuple(commands)))
    dirty = _refuse_dirty_target(git, target, repository.journals) if landing.candidates else set()
    for candidate, reason in _faults(landing, git, board, dirty):
        landing.leave_out(candidate, reason)
    return landing


def _judged_tree(item: Item) -> str:
    return item.review.verdict.tree if item.review and item.review.verdict else ""


def _verified_with(item: Item, repository: Repository) -> Sequence[str]:
    verdict = item.review.verdict if item.review else None
    return (verdict and verdict.commands) or commands_for(item, repository).commands


def leave_out_uncommitted(landing: Landing, how: str) -> None:
    """`how` says how to have such work committed."""
    for each in [each for each in landing.candidates if each.code.uncommitted]:
        landing.leave_out(
            each,
            f"it has {counted(len(each.code.uncommitted), 'uncommitted file')} in {Path(each.code.folder).name}; {how}",
        )


def accepted_work(board: Sequence[Item], into: str = "") -> list[Item]:
    """All that was accepted and is not merged, even if it has changed since: the landing then says so."""
    reviews = (
        (item, item.review) for item in board if item.review and item.review.verdict and item.review.verdict.accepts
    )
    return [item for item, review in reviews if review.unmerged or (into not in ("", review.target) and review.code)]
