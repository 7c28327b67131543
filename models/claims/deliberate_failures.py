"""Detects code that was broken on purpose, to see a test fail, and then restored."""

import re

from ..activity import STEP_SECONDS, FileEdit
from ..transcripts.records import EditKind
from ..transcripts.shell import ShellStep
from .record import AgentRecord

_BACKUP = re.compile(r"\.(?:bak|orig|backup)$")


def _step_of(edit: FileEdit, record: AgentRecord) -> ShellStep | None:
    return next((run.step for run in record.steps if 0 < edit.at - run.at < STEP_SECONDS), None)


def _is_mirror(one: list[str], other: list[str]) -> bool:
    return one != other and sorted(one) == sorted(other)


def _undoes(later: FileEdit, edit: FileEdit, record: AgentRecord) -> bool:
    if later.path != edit.path:
        return False
    if later.kind is EditKind.REVERTED or _is_mirror(edit.lines.split("\n"), later.lines.split("\n")):
        return True
    before, after = _step_of(edit, record), _step_of(later, record)
    if after and after.program in ("cp", "mv"):
        saved = {run.step.words[-1] for run in record.steps if run.step.program == "cp" and run.at < edit.at}
        return after.words[-2] in saved or bool(_BACKUP.search(after.words[-2]))
    # `sed -i s/a/b/`, then `sed -i s/b/a/`.
    return bool(before and after and _is_mirror(" ".join(before.words).split("/"), " ".join(after.words).split("/")))


def was_put_back(record: AgentRecord, start: float, end: float) -> bool:
    """Whether code was edited between these moments, and each such edit was undone afterwards."""
    edits, later = record.edits_between(start, end), record.edits_between(end)
    return bool(edits) and all(any(_undoes(each, edit, record) for each in later) for edit in edits)
