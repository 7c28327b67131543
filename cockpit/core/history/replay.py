"""Reconstructs history from git: the adapters read each commit's journals in a scratch folder."""

import posixpath
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ....models.board import Key
from ....models.history.item_state import ItemSnapshot
from ...workspace.commits import blobs_in, log_of
from ...workspace.git import Git
from ..reading.reader import Reader
from .snapshots import snapshot_of

MOST_COMMITS = 30
_MOST_FILES = 3000


class Version(NamedTuple):
    """An item as one commit has it."""

    at: float
    key: Key
    snapshot: ItemSnapshot
    texts: dict[str, str]


def _commits(git: Git, since: float, folders: Sequence[str]) -> list[tuple[str, float]]:
    """The (id, time) of the commits that touched `folders` after `since`, oldest first."""
    commits = log_of(git, "--first-parent", f"-n{MOST_COMMITS}", f"--max-age={int(since)}", "HEAD", under=folders)
    return [(commit.id, commit.at) for commit in reversed(commits)]


def untouched_since(reader: Reader, since: float) -> set[str]:
    """The journals that are unchanged in git since `since`. File times cannot tell: a clone or checkout resets them."""
    git = reader.workspace.git()
    before = git.read("rev-list", "-1", "--first-parent", f"--min-age={int(since)}", "HEAD", "--").decode().strip()
    then = blobs_in(git, before, reader.journal_roots) if before else {}
    return {path for path, blob in reader.blobs.items() if then.get(path) == blob}


def _write(scratch: Path, git: Git, commit: str, paths: set[str]) -> None:
    safe = [path for path in paths if ".." not in path.split("/") and not posixpath.isabs(path)]
    contents = git.contents(commit, safe)
    for path in safe:
        (scratch / path).parent.mkdir(parents=True, exist_ok=True)
        (scratch / path).write_bytes(contents[path]) if path in contents else (scratch / path).unlink(missing_ok=True)


def versions_since(reader: Reader, since: float) -> Iterator[Version]:
    """For each commit after `since`, the items whose journals it touched. Raises `GitError` and `OSError`."""
    git, root = reader.workspace.git(), str(reader.workspace.root)
    folders = reader.journal_roots
    commits = _commits(git, since, folders)
    parent = git.commit_id(f"{commits[0][0]}^") if commits else None
    before, written = blobs_in(git, parent, folders) if parent else {}, dict[str, str]()
    with tempfile.TemporaryDirectory(prefix="cockpit-replay-") as scratch:
        past = reader.beside(Path(scratch))
        for commit, at in commits:
            blobs = blobs_in(git, commit, folders)
            if len(blobs) > _MOST_FILES:
                return
            _write(Path(scratch), git, commit, {path for path, _ in blobs.items() ^ written.items()})
            touched = {path for path, _ in blobs.items() - before.items()}
            before = written = blobs
            past.read_journals()
            for item in past.items(at):
                if any(journal.path in touched for journal in item.journals):
                    yield Version(at, item.key._replace(root=root), *snapshot_of(item))
