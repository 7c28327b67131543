"""Agent files on the board: one row that folds, which is finished unless an edit has broken a file."""

import posixpath
from collections.abc import Collection, Iterator

from ..board import UNREADABLE, Detail, Item, Key, Tone
from ..document import Source
from ..findings import Finding, Severity
from ..idle import as_notes
from ..wording import counted
from .agent_files import AgentFile
from .details import AgentDetail, RosterDetail
from .journals import HARNESS, Journals

AGENT = "agent"
# Worst first.
TONES = {
    UNREADABLE: Tone.BAD,
    "broken": Tone.BAD,
    "untidy": Tone.ATTENTION,
    "installed": Tone.WAITING,
    "clean": Tone.CHECKED,
}


def lint(journals: Journals, edited: Collection[str]) -> dict[str, tuple[Finding, ...]]:
    """Each agent file's findings, by name. A tag is known if the guide lists it, or a file that came with it has it."""
    shipped = (source.value for _, source in journals.agents if source.path not in edited)
    known = journals.listed_tags.union(*(file.tags for file in shipped if file))
    return {name: s.value.findings_given(known) if s.value else s.problems for name, s in journals.agents}


def _agent_item(name: str, source: Source[AgentFile], found: tuple[Finding, ...], parent: Key, *, edited: bool) -> Item:
    file, findings = source.value, found if edited else as_notes(found)
    worst = {finding.severity for finding in findings}
    state = "broken" if Severity.ERROR in worst else "untidy" if Severity.WARNING in worst else "clean"
    state = UNREADABLE if not file else state if tuple(findings) == tuple(found) else "installed"
    return Item(
        key=parent._replace(kind=AGENT, id=f"{parent.id}/{name}"),
        title=(file and file.role) or name,
        path=source.path,
        state=state,
        tone=TONES[state],
        detail=AgentDetail(file=file, lint=found) if file else Detail(),
        findings=findings,
        journals=source.journal("File"),
        parent=parent,
        idle=True,
        finished=TONES[state] is not Tone.BAD,
        updated=source.modified,
    )


def agent_items(journals: Journals, edited: Collection[str], root: str) -> Iterator[Item]:
    """`edited` has the paths of the files that were changed since they were installed."""
    key, found = Key(root, HARNESS, "agents", "agents"), lint(journals, edited)
    children = [_agent_item(name, s, found[name], key, edited=s.path in edited) for name, s in journals.agents]
    if not children:
        return
    state = min((child.state for child in children), key=list(TONES).index).replace(UNREADABLE, "broken")
    files = (source.value for _, source in journals.agents)
    rows = tuple(
        (child.key.id, child.state, len(file.critical) if file else 0, len(file.gates) if file else 0)
        for child, file in zip(children, files, strict=True)
    )
    yield Item(
        key=key,
        title="Agent files",
        path=posixpath.dirname(children[0].path),
        state=state,
        tone=TONES[state],
        detail=RosterDetail(rows=rows, version=journals.version),
        idle=True,
        finished=all(child.finished for child in children),
        badge=counted(len(children), "file"),
    )
    yield from children
