"""Agent files on the board: one row that folds, which is finished unless a file is broken."""

import posixpath
from collections.abc import Iterator

from ..board import UNREADABLE, Detail, Item, Key, Tone
from ..document import Source
from ..findings import Severity
from ..wording import counted
from .agent_files import AgentFile
from .details import AgentDetail, RosterDetail
from .journals import HARNESS, Journals

AGENT = "agent"
TONES = {UNREADABLE: Tone.BAD, "broken": Tone.BAD, "untidy": Tone.ATTENTION, "clean": Tone.CHECKED}


def _agent_item(name: str, source: Source[AgentFile], parent: Key) -> Item:
    file = source.value
    findings = file.findings if file else source.problems
    worst = {finding.severity for finding in findings}
    state = "broken" if Severity.ERROR in worst else "untidy" if Severity.WARNING in worst else "clean"
    state = state if file else UNREADABLE
    return Item(
        key=parent._replace(kind=AGENT, id=f"{parent.id}/{name}"),
        title=(file and file.role) or name,
        path=source.path,
        state=state,
        tone=TONES[state],
        detail=AgentDetail(file=file) if file else Detail(),
        findings=findings,
        journals=source.journal("File"),
        parent=parent,
        idle=True,
        finished=TONES[state] is not Tone.BAD,
        updated=source.modified,
    )


def agent_items(journals: Journals, root: str) -> Iterator[Item]:
    key = Key(root, HARNESS, "agents", "agents")
    children = [_agent_item(name, source, key) for name, source in journals.agents]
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
