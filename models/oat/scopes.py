"""Where projects live, and the small JSON files that say so."""

import json
import posixpath
from enum import StrEnum

from ..document import Document
from ..errors import Unreadable
from ..findings import Finding, error
from ..value import Value

DEFAULT_ROOT = ".oat/projects/shared"
STATE, PLAN, JOURNAL, DISCOVERY = "state.md", "plan.md", "implementation.md", "discovery.md"
ARCHIVE = "references/brief-archive.md"


class Scope(StrEnum):
    SHARED = "shared"
    LOCAL = "local"
    SYNCED = "synced"
    ARCHIVED = "archived"


class Home(Value):
    """One project's folder. It has no scope when it lies outside every scope's folder."""

    folder: str
    scope: Scope | None

    @property
    def slug(self) -> str:
        return posixpath.basename(self.folder)

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}"


class Configuration(Value):
    root: str | None = None
    problem: Finding | None = None


class SyncRecord(Value):
    """`synced/<slug>.json`: all that the code branch holds of a synced project."""

    ref: str | None = None
    complete: bool = False
    problem: Finding | None = None


def scope_folders(shared_root: str) -> dict[str, Scope]:
    """Each scope's folder: the shared root and its siblings. An archive may have stayed when the root moved."""
    folders = {shared_root: Scope.SHARED}
    for scope in (Scope.LOCAL, Scope.SYNCED, Scope.ARCHIVED):
        folders.setdefault(posixpath.normpath(posixpath.join(shared_root, "..", scope)), scope)
    folders.setdefault(posixpath.join(posixpath.dirname(DEFAULT_ROOT), Scope.ARCHIVED), Scope.ARCHIVED)
    return folders


def _json_object(document: Document) -> dict[str, object] | Finding:
    name = posixpath.basename(document.path)
    try:
        value = json.loads(document.text, parse_int=float)  # no number is read, and a huge int would raise
    except json.JSONDecodeError as problem:
        return error("invalid-json", f"{name} is not valid JSON: {problem.msg}", document.path, problem.lineno)
    except RecursionError:
        raise Unreadable(document.path, "its JSON nests too deeply") from None
    return value if isinstance(value, dict) else error("invalid-json", f"{name} is no JSON object", document.path, 1)


def parse_configuration(document: Document) -> Configuration:
    value = _json_object(document)
    if isinstance(value, Finding):
        return Configuration(problem=value)
    projects = value.get("projects")
    root = projects.get("root") if isinstance(projects, dict) else None
    return Configuration(root=root.strip() or None if isinstance(root, str) else None)


def parse_old_root(document: Document) -> Configuration:
    return Configuration(root=document.text.strip().partition("\n")[0].strip() or None)


def parse_sync_record(document: Document) -> SyncRecord:
    value = _json_object(document)
    if isinstance(value, Finding):
        return SyncRecord(problem=value)
    ref, complete = value.get("ref"), value.get("status") == "complete" or bool(value.get("completedAt"))
    return SyncRecord(ref=ref if isinstance(ref, str) else None, complete=complete)
