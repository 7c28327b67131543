"""A cycle's diff."""

from functools import lru_cache

from ....models.wf_loop.audit import Audit
from ....models.wf_loop.cycle import Cycle
from ....models.wf_loop.measures import Measure, is_listed
from ...api import (
    BadInput,
    Change,
    ChangeSet,
    CommitRange,
    Git,
    MarkedFile,
    Place,
    Refused,
    Tone,
    counted,
    range_change_set,
)


@lru_cache(maxsize=50_000)
def _commit_range(cycle: Cycle, path: str, *, measured: bool) -> CommitRange:
    title = cycle.title if measured else f"(no commit) {cycle.title}"
    return CommitRange(name=str(cycle.number), title=title, place=Place(path=path, line=cycle.line), joins=False)


@lru_cache(maxsize=8)
def ranges_of(audit: Audit) -> list[CommitRange]:
    """A commit range for each cycle, newest first; none if no cycle has a diff. The newest with one is current."""
    measured = [isinstance(each.measure, Measure) for each in reversed(audit.cycles)]
    if not any(measured):
        return []
    pairs = zip(reversed(audit.cycles), measured, strict=True)
    found = [_commit_range(each.cycle, audit.journal.path, measured=has_diff) for each, has_diff in pairs]
    found[measured.index(True)] = found[measured.index(True)].model_copy(update={"current": True})
    return found


def cycle_change_set(audit: Audit, name: str, git: Git) -> ChangeSet:
    """A cycle's diff, with each file marked by whether its record lists it. Journals and others' work are folded."""
    judged = audit.by_number.get(int(name)) if name.isascii() and name.isdigit() and len(name) < 10 else None
    if judged is None:
        raise BadInput(f"the loop has no cycle {name}; its last is {audit.journal.last_number}")
    measure, listed = judged.measure, judged.cycle.claim.files
    if isinstance(measure, str):
        raise Refused("no-diff", f"git cannot tell what cycle {name} changed: {measure}")
    own = {path: file.path for file in measure.files for path in (file.path, file.renamed_from)}

    def mark(change: Change) -> MarkedFile:
        if change.path not in own:
            words, tone = "not the cycle's code", Tone.WAITING
        elif is_listed(own[change.path], listed):
            words, tone = "listed", Tone.CHECKED
        else:
            words, tone = ("not listed", Tone.ATTENTION) if listed else ("changed", Tone.BUSY)
        return MarkedFile(path=change.path, change=change, mark=words, tone=tone, aside=change.path not in own)

    base, head, ids = measure.commits[0].parent, measure.commits[-1].id, {commit.id for commit in measure.commits}
    subject = range_change_set(git, base, head, mark=mark, label=lambda commit, _: f"cycle {name}" * (commit in ids))
    others = sum(commit.id not in ids for commit in subject.commits)
    caution = f"the range holds {counted(others, 'other commit')}, whose edits to the same files show too"
    return subject.model_copy(update={"caution": caution}) if others else subject
