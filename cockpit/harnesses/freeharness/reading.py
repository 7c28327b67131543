"""Where freeharness keeps its files."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from ....models.freeharness.brief import BRIEF_SUFFIX, REPORT_SUFFIX, SDD, Brief, read_brief
from ....models.freeharness.journals import ARCHIVE, CHANGES, Journals, SpecChange, Task, boxes_for
from ....models.freeharness.report import read_report
from ....models.freeharness.summaries import ChangeHead, ChangeSummary, TaskSummary
from ...api import Files, Source, TaskList, natural_order
from ...workspace.summaries import Summariser
from ...workspace.summary_cache import Entry, unpacked
from ...workspace.worktrees import other_worktrees
from .summaries import is_finished, summarise
from .task_files import Schemas, read_schemas, task_list_of


def brief_paths(files: Files) -> list[str]:
    """Without `Files.names`, whose order and kinds of entry cost more than the listing."""
    found: list[str] = []
    for folder in (f"{SDD}/{change}" for change in files.folders(SDD)):
        with suppress(OSError):
            names = sorted(os.listdir(f"{files.root}/{folder}"))  # noqa: PTH208
            found += (f"{folder}/{name}" for name in names if name.endswith(BRIEF_SUFFIX) and name[0] != ".")
    return found


def read_journals(files: Files) -> Journals:
    def listed(folder: str) -> list[str]:
        return files.part(("changes in", folder), lambda _last: files.folders(folder))

    briefed, archived = listed(SDD), listed(ARCHIVE)
    active = [name for name in listed(CHANGES) if name != "archive"]
    # Archiving puts a date before the id. Briefs go with the change that is open, else the one archived last.
    homes = {re.sub(r"^\d{4}-\d\d-\d\d-", "", name): f"{ARCHIVE}/{name}" for name in archived}
    homes |= {name: f"{ARCHIVE}/{name}" for name in archived} | {name: f"{CHANGES}/{name}" for name in active}
    briefs_at = {homes.get(name, f"{CHANGES}/{name}"): name for name in briefed}

    schemas, summarising = read_schemas(files), partial(summarise, str(files.root))

    def change(name: str, parent: str) -> SpecChange:
        folder = f"{parent}/{name}"
        about = (name, folder, briefs_at.get(folder), name in homes, schemas)
        read: Callable[[SpecChange | None], SpecChange] = partial(_change, files, *about)
        summariser = Summariser(is_finished, summarising, partial(_summarised, files.root, *about))
        return files.summarised_part(repr(about), read, summariser)

    open_names = sorted({*active, *(name for name in briefed if name not in homes)}, key=natural_order)
    changes = [*(change(name, CHANGES) for name in open_names), *(change(name, ARCHIVE) for name in archived)]
    return Journals(tuple(each for each in changes if each.planned or each.tasks))


def _change(
    files: Files, name: str, folder: str, briefed: str | None, planned: bool, schemas: Schemas, last: SpecChange | None
) -> SpecChange:
    """Reads one OpenSpec change. Unchanged parts are reused, with their cached results."""
    task_list, archived = task_list_of(files, folder, schemas), folder.startswith(f"{ARCHIVE}/")
    earlier, boxes = (
        {task.stem: task for task in last.tasks} if last else {},
        task_list.value.boxes if task_list.value else (),
    )
    if briefed and boxes and not (files.has_time or earlier) and all(box.done for box in boxes):
        files.defer(2 * len(boxes))
        briefed = None
    found = _tasks(files, briefed, task_list, archived, earlier) if briefed else ()
    tasks = tuple(earlier[task.stem] if earlier.get(task.stem) == task else task for task in found)
    change = SpecChange(name, folder if planned else f"{SDD}/{name}", task_list, tasks, archived, planned)
    return last if last and last == change else change


def _summarised(
    root: Path, name: str, folder: str, briefed: str | None, planned: bool, schemas: Schemas, entry: Entry
) -> SpecChange:
    summary = ChangeSummary(
        unpacked(entry.head, ChangeHead),
        partial(unpacked, entry.body, list[TaskSummary]),
        lambda: _change(Files(root), name, folder, briefed, planned, schemas, None).tasks,
    )
    return SpecChange(name, folder, Source(entry.leading[0]), (), folder.startswith(f"{ARCHIVE}/"), summary=summary)


def _brief_elsewhere(files: Files, path: str) -> Source[Brief]:
    """Reads a brief from the main checkout, where it stays if uncommitted while its worker is in a worktree."""
    found = (files.load(f"{main}/{path}", read_brief) for main in other_worktrees(files)[:1])
    return next((each for each in found if each.exists), Source(path))


def _tasks(
    files: Files, change: str, task_list: Source[TaskList], archived: bool, earlier: Mapping[str, Task]
) -> Iterator[Task]:
    folder = f"{SDD}/{change}"
    names = files.names(folder)
    briefs: dict[str, Source[Brief]] = {}
    reports: dict[str, str] = {}
    deferred: set[str] = set()
    for stem in (name.removesuffix(BRIEF_SUFFIX) for name in names if name.endswith(BRIEF_SUFFIX)):
        if not (files.has_time or stem in earlier) and any(box.done for box in boxes_for((stem,), task_list.value)):
            files.defer(2)
            deferred.add(stem)
        else:
            brief = briefs[stem] = files.load(f"{folder}/{stem}{BRIEF_SUFFIX}", read_brief)
            reports[stem] = (brief.value and brief.value.report) or f"{folder}/{stem}{REPORT_SUFFIX}"
    # A review file that no brief names still gets its row.
    named = set(reports.values())
    for name in () if deferred else names:
        stem = name.removesuffix(REPORT_SUFFIX)
        if stem != name and stem not in briefs and f"{folder}/{name}" not in named:
            briefs[stem], reports[stem] = _brief_elsewhere(files, f"{folder}/{stem}{BRIEF_SUFFIX}"), f"{folder}/{name}"
    for stem in sorted(briefs, key=natural_order):
        brief, report = briefs[stem], files.load(reports[stem], read_report)
        last = earlier[stem].report if stem in earlier else None
        rewriting = report.value and report.value.unfinished and last and not last.unfinished
        boxes = boxes_for((brief.value and brief.value.tasks) or (stem,), task_list.value)
        listed_in = boxes[0].path if boxes else task_list.path
        yield Task(change, stem, brief, report, last if rewriting else None, boxes, listed_in, archived)
