"""Turns a finished change into what the cache keeps of it."""

from ....models.burn import AgentLedger
from ....models.freeharness.authorship import KnownAuthors
from ....models.freeharness.brief import SDD
from ....models.freeharness.items import board_items
from ....models.freeharness.journals import Journals, SpecChange
from ....models.freeharness.summaries import ChangeHead, row_of, task_summary
from ...workspace.summaries import Draft

# With an empty log and every task counted as recent, the disputes that show are those of the journals alone.
_NOTHING_KNOWN = KnownAuthors({}, frozenset(), only_own=False, recent_from=0.0)


def is_finished(change: SpecChange) -> bool:
    return change.planned and not change.in_flight and (change.archived or change.is_done)


def summarise(root: str, change: SpecChange) -> Draft | None:
    briefed = change.tasks[0].change if change.tasks else ""
    files = [file for task in change.tasks for file in (task.brief_file, task.report_file)]
    # A journal that lies elsewhere is no code, which only a reading of it tells the core.
    if any(file.path.rpartition("/")[0] != f"{SDD}/{briefed}" for file in files):
        return None
    # What is said of a half-written one depends on the clock.
    if any(task.report_file.value and task.report_file.value.unfinished for task in change.tasks):
        return None
    newest = max((task.report_file.modified or 0.0 for task in change.tasks), default=0.0)
    row, *rows = items = list(board_items(Journals((change,)), None, AgentLedger(), root, newest, _NOTHING_KNOWN))
    if not all(item.finished for item in items):
        return None
    try:
        head = ChangeHead(briefed, len(rows), newest, row_of(row))
        body = [task_summary(task, item) for task, item in zip(change.tasks, rows, strict=True)]
    except ValueError:
        return None
    boxes = change.task_list.value.boxes if change.task_list.value else ()
    lists = dict.fromkeys((change.task_list.path, *(box.path for box in boxes)))
    return Draft((change.id, briefed or change.id), tuple(lists), head, body)
