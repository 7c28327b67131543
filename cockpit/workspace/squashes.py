"""A squash hides from git that a branch was merged, so one that is built on it would conflict with its own base."""

import re

from .commits import resolve_commits
from .git import Git

_SQUASHED = re.compile(rb"^Squashed from \S+, ([0-9a-f]{40,64})\.$", re.MULTILINE)


def squash_message(title: str, branch: str, head: str) -> str:
    return f"{title}\n\nSquashed from {branch}, {head}."


def graft_arguments(git: Git, target: str, head: str) -> list[str]:
    """The git command that makes a stand-in for `target` to merge `head` into. Empty if it needs none.

    The stand-in has the same files, and as further parents the squashed branches with which `head` shares commits.
    """
    log = git.read("log", "--first-parent", "--format=%b", target, f"^{head}", "--")
    squashed = list(filter(None, resolve_commits(git, [each.decode() for each in _SQUASHED.findall(log)]).values()))
    if not squashed:
        return []
    own, unshared = (git.read("rev-list", head, "--not", target, *more, "--") for more in ((), squashed))
    parents = (word for commit in (target, *squashed) for word in ("-p", commit))
    return ["commit-tree", "--no-gpg-sign", *parents, "-m", "stand-in", f"{target}^{{tree}}"] if own != unshared else []
