"""Finds the files that hold a change's boxes, and reads them as one list."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ....models.freeharness.schemas import EVERY_TASK_FILE, TASK_FILE, schema_named, tracked_files
from ....models.scopes import matches, may_hold
from ...api import Files, Source, TaskList, read_task_list

_SCHEMAS, _USUAL = "openspec/schemas", "spec-driven"


class Schemas(NamedTuple):
    default: str
    # Each one's name, with the pattern of its task files. A later one replaces an earlier one.
    patterns: tuple[tuple[str, str], ...]


def read_schemas(files: Files) -> Schemas:
    named = (files.load(f"openspec/config.{ending}", schema_named).value for ending in ("yaml", "yml"))
    own = (
        (name, files.load(f"{_SCHEMAS}/{name}/schema.yaml", tracked_files).value or EVERY_TASK_FILE)
        for name in files.folders(_SCHEMAS)
    )
    return Schemas(next(filter(None, named), _USUAL), ((_USUAL, TASK_FILE), *own))


def task_paths(files: Files, folder: str, schemas: Schemas) -> list[str]:
    name = files.load(f"{folder}/.openspec.yaml", schema_named).value or schemas.default
    pattern = dict(schemas.patterns).get(name, EVERY_TASK_FILE)
    paths = [] if pattern == TASK_FILE else list(_matching(files, folder, pattern))
    return [f"{folder}/{path}" for path in paths or [TASK_FILE]]


def task_list_of(files: Files, folder: str, schemas: Schemas) -> Source[TaskList]:
    """A change's checkboxes as one list, under the first file's path. If any file is unreadable, that is the result."""
    sources = [files.load(path, read_task_list) for path in task_paths(files, folder, schemas)]
    if len(sources) == 1:
        return sources[0]
    if unreadable := next((each for each in sources if each.problem), None):
        return unreadable
    boxes = tuple(box for each in sources if each.value for box in each.value.boxes)
    return replace(sources[0], value=TaskList(boxes=boxes), modified=max(each.modified or 0 for each in sources))


def _matching(files: Files, folder: str, pattern: str) -> Iterator[str]:
    """The files that match a pattern, shallowest first. Links to folders are not followed, since they can loop."""
    pending = [""]
    for inside in pending:
        here = f"{folder}/{inside}".removesuffix("/")
        folders = set(files.folders(here))
        for name in files.names(here):
            path = inside + name
            if name not in folders:
                yield from [path] * matches(pattern, path)
            elif may_hold(pattern, path) and not os.path.islink(files.root / folder / path):  # noqa: PTH114 - never raises
                pending.append(f"{path}/")
