"""Which agent files somebody has edited, as against those that Pennyfarthing installed."""

import posixpath

from ....models.pennyfarthing.journals import Journals
from ...api import Commit, Git, GitError, log_of
from ...workspace.commits import remembered
from ...workspace.last_touched import edited_since
from . import HOME

# A commit that changes this many agent files, or the manifest, is an update of Pennyfarthing.
_AN_UPDATE = 5
# Set-up copies its files within this time.
_SET_UP_SECONDS = 60


def _history(git: Git, head: str, paths: tuple[str, ...]) -> list[Commit]:
    return log_of(git, "--topo-order", head, under=paths, with_paths=True)


def _in_git(git: Git, modified: dict[str, float]) -> dict[str, float | None]:
    """For each file that git has: when it was edited, or None if it is as installed."""
    if (head := git.commit_id("HEAD")) is None:
        return {}
    folders, manifest = sorted({posixpath.dirname(path) for path in modified}), f"{HOME}/init-manifest.json"
    history = remembered(_history, git, head, (*folders, manifest))
    found: dict[str, float | None] = {}
    for commit in reversed(history):
        installs = not found or manifest in commit.paths or len(commit.paths) >= _AN_UPDATE
        found |= {path: None if installs else commit.at for path in commit.paths if path in modified}
    changed = edited_since(git, head, folders)
    return found | {path: modified[path] for path in changed if path in modified}


def edited_agent_files(journals: Journals, git: Git | None) -> dict[str, float]:
    """When each edited file was edited, by path. The project's own files always count as edited."""
    modified = {source.path: source.modified for _, source in journals.agents if source.modified}
    try:
        known = _in_git(git, modified) if git and modified else {}
    except GitError:  # that git cannot tell is no sign of an edit
        known = dict.fromkeys(modified)
    # With no sign of a set-up, or beside an install that git has, a file that git lacks is somebody's own.
    installed_by = 0.0 if known or journals.set_up is None else journals.set_up + _SET_UP_SECONDS
    edits = {path: known.get(path, at if at > installed_by else None) for path, at in modified.items()}
    edits |= {path: edits[path] or at for path, at in modified.items() if path.startswith(f"{HOME}/project/")}
    return {path: at for path, at in edits.items() if at}
