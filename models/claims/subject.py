"""The diff of a piece of work, with the findings about each file."""

from harness_cockpit.models.board import Tone
from harness_cockpit.models.claims.work import Judgement
from harness_cockpit.models.diff.subject import MarkedFile, Subject
from harness_cockpit.models.findings import Severity


def own_subject(judgement: Judgement | None) -> Subject | None:
    """For work whose harness has no diff to give. None until git has answered, and if it cannot."""
    facts = judgement.facts if judgement else None
    if facts is None or not facts.base:
        return None
    files = (
        MarkedFile(path=change.path, change=change, mark="also edited by another", tone=Tone.ATTENTION)
        if change.path in facts.shared
        else MarkedFile(path=change.path, change=change, mark=change.kind.value, tone=Tone.BUSY)
        for change in facts.changes
    )
    return Subject(base=facts.base, head=facts.head or None, files=tuple(files))


def with_notes(subject: Subject, judgement: Judgement | None) -> Subject:
    findings = [each for each in (judgement.findings if judgement else ()) if each.severity is not Severity.INFO]

    def noted(file: MarkedFile) -> MarkedFile:
        own = [each for each in findings if each.path == file.path]
        return file.model_copy(update={"notes": (*file.notes, *own)}) if own else file

    return subject.model_copy(update={"files": tuple(map(noted, subject.files))}) if findings else subject
