"""The diff of a piece of work, with the findings about each file."""

from ..board import Tone
from ..diff.change_set import ChangeSet, MarkedFile
from ..findings import Severity
from .work import Judgement


def own_change_set(judgement: Judgement | None) -> ChangeSet | None:
    """The diff that git found for the work, used if its harness gives none. None while git has no answer."""
    facts = judgement.facts if judgement else None
    if facts is None or not facts.base:
        return None
    files = (
        MarkedFile(path=change.path, change=change, mark="also edited by another", tone=Tone.ATTENTION)
        if change.path in facts.shared
        else MarkedFile(path=change.path, change=change, mark=change.kind.value, tone=Tone.BUSY)
        for change in facts.changes
    )
    return ChangeSet(base=facts.base, head=facts.head or None, files=tuple(files))


def with_notes(change_set: ChangeSet, judgement: Judgement | None) -> ChangeSet:
    findings = [each for each in (judgement.findings if judgement else ()) if each.severity is not Severity.INFO]

    def noted(file: MarkedFile) -> MarkedFile:
        own = [each for each in findings if each.path == file.path]
        return file.model_copy(update={"notes": (*file.notes, *own)}) if own else file

    return change_set.model_copy(update={"files": tuple(map(noted, change_set.files))}) if findings else change_set
