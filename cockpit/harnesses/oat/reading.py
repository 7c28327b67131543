"""Finding the projects of every scope, and reading their files."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ....models.oat import scopes
from ....models.oat.journal import parse_journal
from ....models.oat.plan import parse_plan
from ....models.oat.project import Project, ProjectFiles, absent_project, read_project
from ....models.oat.review_files import ReviewFile, parse_review
from ....models.oat.scopes import ARCHIVE, JOURNAL, PLAN, STATE, Home, Scope
from ....models.oat.state import parse_state
from ...api import Files, Finding
from ...workspace.worktrees import other_worktrees


class Reading(NamedTuple):
    """A project with what it was read from, so that an unchanged one is not worked out again."""

    files: ProjectFiles
    project: Project


@dataclass(frozen=True)
class Journals:
    projects: tuple[Project, ...]
    # Configuration that cannot be read.
    problems: tuple[Finding, ...]
    # By folder.
    readings: dict[str, Reading] = field(compare=False)


def users_root() -> str | None:
    """The shared root that the user, and not the repository, has named."""
    return os.environ.get("OAT_PROJECTS_ROOT", "").strip() or None


def board_path(root: Path, path: str | Path) -> str:
    """Relative to the root, or absolute when it lies outside."""
    full = Path(os.path.normpath(root / path))
    return full.relative_to(root).as_posix() if full.is_relative_to(root) else str(full)


def _shared_root(files: Files) -> tuple[str, tuple[Finding, ...]]:
    if named := users_root():
        return named, ()
    problems: list[Finding] = []
    for path, parse in (
        (".oat/config.json", scopes.parse_configuration),
        (".oat/projects-root", scopes.parse_old_root),
    ):
        source = files.load(path, parse)
        problems += filter(None, [source.problem, source.value.problem if source.value else None])
        if source.value and source.value.root:
            return source.value.root, tuple(problems)
    return scopes.DEFAULT_ROOT, tuple(problems)


def project_files(files: Files, home: Home, worktrees: Sequence[Path] = ()) -> ProjectFiles:
    state = files.load(home.path(STATE), parse_state)
    # Each folder that is read gets a watch, and finished projects far outnumber live ones.
    live = home.scope is not Scope.ARCHIVED and state.value is not None and not state.value.complete
    names = files.names(home.path("reviews")) if live else []
    reviews = [home.path(f"reviews/{name}") for name in names if name.endswith(".md") and name != "README.md"]
    return ProjectFiles(
        home=home,
        state=state,
        plan=files.load(home.path(PLAN), parse_plan),
        journal=files.load(home.path(JOURNAL), parse_journal),
        review_files={path: files.load(path, parse_review).value or ReviewFile() for path in reviews},
        log=files.load(home.path("project-log.md"), bool).journal("Log"),
        copies=[
            (tree.name, files.load(board_path(files.root, tree / home.path(JOURNAL)), parse_journal))
            for tree in (worktrees if live and home.scope is Scope.SHARED else ())
        ],
        has_archive=live and files.exists(home.path(ARCHIVE)),
    )


def project_now(root: Path, home: Home) -> Project:
    return read_project(project_files(Files(root), home))


def _absent_projects(files: Files, folder: str, present: set[str]) -> Iterator[Project]:
    for name in files.names(folder):
        home = Home(folder=f"{folder}/{name.removesuffix('.json')}", scope=Scope.SYNCED)
        if name.endswith(".json") and home.folder not in present:
            yield absent_project(home, files.load(f"{folder}/{name}", scopes.parse_sync_record))


def _reading(files: Files, home: Home, worktrees: Sequence[Path], last: Reading | None) -> Reading | None:
    """Reads one project. None for a folder that is not a project, and for an archived one left for a later pass."""
    if home.scope is Scope.ARCHIVED and last is None and not files.has_time:
        files.defer(len((STATE, PLAN, JOURNAL)))
        return None
    found = project_files(files, home, worktrees)
    if not found.is_project:
        return None
    return last if last and last.files == found else Reading(found, read_project(found))


def read_journals(files: Files, previous: Journals | None) -> Journals:
    shared_root, problems = _shared_root(files)
    # A phase is handed to a linked worktree, so only the main checkout looks for copies.
    worktrees = other_worktrees(files) if (files.root / ".git").is_dir() else []
    earlier = previous.readings if previous else {}
    readings: dict[str, Reading] = {}
    projects: list[Project] = []
    for named, scope in scopes.scope_folders(board_path(files.root, shared_root)).items():
        folder = board_path(files.root, named)
        for slug in files.folders(folder):
            home = Home(folder=board_path(files.root, f"{folder}/{slug}"), scope=scope)
            read: Callable[[Reading | None], Reading | None] = partial(_reading, files, home, worktrees)
            # An archived project depends only on its own folder, so it is read again only when that folder changes.
            reading = files.part(home, read) if scope is Scope.ARCHIVED else read(earlier.get(home.folder))
            if reading and home.folder not in readings:
                readings[home.folder] = reading
                projects.append(reading.project)
        if scope is Scope.SYNCED:
            projects += _absent_projects(files, folder, set(readings))
    return Journals(tuple(projects), problems, readings)
