"""A task's diff, with each path marked by the guard."""

from collections import defaultdict

from ..board import Tone
from ..diff.change_set import ChangeSet, Citation, MarkedFile
from ..errors import Refused
from ..findings import Severity
from .detail import TaskDetail
from .guard import MARKS


def change_set_of(detail: TaskDetail) -> ChangeSet:
    """A task's diff: files that fail the guard first, then the task's own work, then that of others."""
    checked, handoff = detail.checked, detail.handoff
    if not detail.in_flight:
        raise Refused("finished", "a finished task is no longer checked against git")
    if checked is None or checked.guarded is None:
        raise Refused("no-diff", checked.problem if checked else "git has not answered yet")
    guarded, faults, notes = checked.guarded, defaultdict(list), defaultdict(list)
    for failure in guarded.failures:
        faults[failure.path].append(MARKS[failure.outcome])
    for finding in checked.findings:
        if finding.severity is Severity.WARNING:
            notes[finding.path].append(finding)
    changes = {change.path: change for change in guarded.charged}
    files = [
        MarkedFile(
            path=path,
            change=changes.get(path),
            mark=", ".join(faults.get(path, ())) or ("as claimed" if handoff else "in scope"),
            tone=Tone.BAD if path in faults else Tone.CHECKED if handoff else Tone.BUSY,
            notes=tuple(notes.get(path, ())),
        )
        for path in sorted({*changes, *faults}, key=lambda path: (path not in faults, path))
    ]
    files += (
        MarkedFile(
            path=each.change.path,
            change=each.change,
            mark=each.whose,
            tone=Tone.ATTENTION if each.doubtful else Tone.WAITING,
            aside=not each.doubtful,
        )
        for each in sorted(guarded.all_excused, key=lambda each: not each.doubtful)
    )
    citations = (
        Citation(
            id=ruling.id,
            severity="P0",
            text=f"why-digest: this departs from {ruling.id} ({ruling.text.rstrip('.')})"
            + ("." if handoff and handoff.citing(ruling.id) else ", and concerns does not cite it."),
        )
        for ruling in detail.brief.rulings
    )
    return ChangeSet(base=checked.base, files=tuple(files), citations=tuple(citations))
