"""Finds the capsules, live and archived, and reads their files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ....models.wf_capsule.capsule import Capsule
from ....models.wf_capsule.index import parse_derived_index, parse_task_index
from ....models.wf_capsule.items import Audit
from ....models.wf_capsule.pages import parse_page
from ....models.wf_capsule.state_file import parse_state
from ....models.wf_capsule.vocabulary import CLOSEOUT, HOME, PLAN, PROGRESS, STATE, TASKS
from ....models.wf_capsule.writers import writer_findings
from ...api import Files, Finding

_ARCHIVE = f"{TASKS}/_archive"
_NOT_TASKS = ("_template", "_archive", "auto", "continuous")
# Year, month and day.
_ARCHIVE_DEPTH = 3


@dataclass(frozen=True)
class Journals:
    audits: tuple[Audit, ...]
    # By capsule id.
    writer_findings: Mapping[str, Sequence[Finding]]
    # Problems in the index files.
    problems: tuple[Finding, ...]


def _archived(files: Files, folder: str, depth: int) -> Iterator[str]:
    for name in files.folders(folder):
        path = f"{folder}/{name}"
        if depth and name.isdigit() and not {STATE, PROGRESS, PLAN} & {*files.names(path)}:
            yield from _archived(files, path, depth - 1)
        else:
            yield path


def read_journals(files: Files, previous: Journals | None) -> Journals:
    sources = files.load(f"{HOME}/{PROGRESS}", parse_task_index), files.load(f"{TASKS}/INDEX.json", parse_derived_index)
    indexes = tuple(source.value for source in sources if source.value)
    earlier = {audit.capsule.id: audit for audit in previous.audits} if previous else {}
    live = [f"{TASKS}/{name}" for name in files.folders(TASKS) if name not in _NOT_TASKS]
    audits: dict[str, Audit] = {}
    for folder in (*live, *_archived(files, _ARCHIVE, _ARCHIVE_DEPTH)):
        name = folder.rpartition("/")[2]
        # If an archived task has a live task's name, the live one keeps the name and the row in the index.
        namesake = name in audits
        capsule = Capsule(
            id=folder.removeprefix(f"{TASKS}/") if namesake else name,
            folder=folder,
            archived=folder.startswith(f"{_ARCHIVE}/"),
            state_source=files.load(f"{folder}/{STATE}", parse_state),
            progress_source=files.load(f"{folder}/{PROGRESS}", parse_page),
            other_sources=tuple(files.load(f"{folder}/{page}", parse_page) for page in (PLAN, CLOSEOUT)),
            indexes=() if namesake else indexes,
        )
        if any(source.exists for source in capsule.sources):
            known = earlier.get(capsule.id)
            same = known and (known.capsule.sources, known.capsule.indexes) == (capsule.sources, capsule.indexes)
            audits[capsule.id] = known if known and same else Audit(capsule)
    problems = (*(source.problem for source in sources), *(index.problem for index in indexes))
    between = writer_findings([audit.capsule for audit in audits.values()])
    return Journals(tuple(audits.values()), between, tuple(filter(None, problems)))
