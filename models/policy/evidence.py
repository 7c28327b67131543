"""Recorded verdicts: the revision that they hold for, what they rest on, and whether a new one is accepted."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from ..changes import Change
from ..document import Document
from ..findings import Finding, error
from ..value import Value
from ..wording import digest
from ..yaml_data import BadData, LocatedData
from .data import located_json, shown
from .defaults import REQUIRED_UPSTREAM
from .registry import Registry
from .verdict import READY, verdict_findings
from .verdict_input import SAVED_AS, find_verdict

EVIDENCE = ".harness/evidence"
# The most paths that a record keeps. They are used only to tell when the work has been committed.
_MOST_PATHS = 1000


class Revision(Value):
    """HEAD plus the uncommitted changes. Agents never commit, so HEAD alone does not identify what they judged."""

    head: str
    # Uncommitted, without saved verdicts or any harness's bookkeeping.
    changes: tuple[Change, ...]

    @property
    def id(self) -> str:
        return f"{self.head}+{digest(json.dumps([(change.path, change.digest) for change in self.changes]))}"

    @property
    def paths(self) -> list[str]:
        return [change.path for change in self.changes]


def short(revision: str) -> str:
    head, plus, work = revision.partition("+")
    return f"{head[:8]}{plus}{work[:8]}"


def record_path(task: str, agent: str) -> str:
    return f"{EVIDENCE}/{task}/{agent}.json"


class VerdictRecord(Value):
    """A recorded verdict. If it has a finding, it has no values."""

    task: str
    agent: str
    values: dict[str, Any] = {}  # noqa: RUF012
    findings: tuple[Finding, ...] = ()
    modified: float | None = None
    version: str = ""

    @property
    def path(self) -> str:
        return record_path(self.task, self.agent)

    @property
    def verdict(self) -> str:
        return str(self.values.get("verdict", ""))

    @property
    def revision(self) -> str:
        return str(self.values.get("revision", ""))

    @property
    def changed_paths(self) -> frozenset[str]:
        paths = self.values.get("changed_paths")
        return frozenset(map(str, paths)) if isinstance(paths, list) else frozenset()


def parse_record(document: Document) -> LocatedData | Finding:
    try:
        return located_json(document.text)
    except BadData as problem:
        return error("bad-verdict", str(problem), document.path, problem.line)


def record_of(registry: Registry, task: str, agent: str, parsed: LocatedData | Finding) -> VerdictRecord:
    """Validates a stored verdict. Anyone can write in the folder, so this is done at every reading."""
    if isinstance(parsed, Finding):
        return VerdictRecord(task=task, agent=agent, findings=(parsed,))
    path = record_path(task, agent)
    findings = verdict_findings(registry, parsed, path)
    if not findings and (own := record_path(parsed.data["task_id"], parsed.data["agent"])) != path:
        findings = [error("bad-verdict", f"by its task_id and agent it belongs in {own}", path, parsed.line("agent"))]
    return VerdictRecord(task=task, agent=agent, values={} if findings else parsed.data, findings=tuple(findings))


class Link(Value):
    """One verdict that another rests on."""

    agent: str
    # Why it does not hold; empty if it does.
    trouble: str = ""
    recorded: bool = True


def upstream_of(values: Mapping[str, Any], find: Callable[[str, str], VerdictRecord | None]) -> tuple[Link, ...]:
    if (named := values.get("upstream")) is None:
        return ()

    def link(agent: str) -> Link:
        if (record := find(values["task_id"], agent)) is None:
            return Link(agent=agent, trouble=f"has no recorded evidence for {values['task_id']}", recorded=False)
        troubles = {
            "is the verdict itself": agent == values["agent"],
            "has evidence that is not valid": bool(record.findings),
            f"judged another revision, {short(record.revision)}": record.revision != values["revision"],
            f"is {record.verdict}": record.verdict != READY,
            "is not named in upstream": agent not in named,
        }
        return Link(agent=agent, trouble=next((words for words, holds in troubles.items() if holds), ""))

    required = REQUIRED_UPSTREAM if values["agent"] == "quality-reviewer" else ()
    return tuple(map(link, dict.fromkeys((*required, *named))))


def upstream_findings(values: Mapping[str, Any], links: Iterable[Link], path: str, line: int | None) -> list[Finding]:
    broken = [link for link in links if link.trouble and values["verdict"] == READY]
    return [error("upstream", f"ready, but upstream {link.agent} {link.trouble}", path, line) for link in broken]


class JudgedVerdict(NamedTuple):
    findings: list[Finding]
    # Empty unless it is valid.
    values: dict[str, Any]


def judge(
    registry: Registry,
    source: Document,
    revision: Revision,
    find: Callable[[str, str], VerdictRecord | None],
    sender: str = "",
) -> JudgedVerdict:
    """The one validator behind the command and every hook. `sender` is the agent that a platform says wrote it."""
    path = source.path
    try:
        located = find_verdict(source.text)
    except BadData as problem:
        return JudgedVerdict([error("bad-verdict", str(problem), path, problem.line)], {})
    if findings := verdict_findings(registry, located, path):
        return JudgedVerdict(findings, {})
    values = located.data
    if sender and values["agent"] != sender:
        findings.append(
            error("bad-field", f"{sender} may not speak for {values['agent']}", path, located.line("agent"))
        )
    if values["revision"] != revision.id:
        message = f"revision {shown(values['revision'])} is not the current one, {revision.id}"
        hint = f"; this file counts as work: save the verdict in a new file ({', '.join(SAVED_AS)}), or pipe it"
        findings.append(
            error("revision-mismatch", message + hint * (path in revision.paths), path, located.line("revision"))
        )
    findings += upstream_findings(values, upstream_of(values, find), path, located.line("upstream"))
    return JudgedVerdict(findings, {} if findings else values)


def source_hash(source: Document) -> str:
    return hashlib.sha256(source.raw).hexdigest()


def record_text(values: Mapping[str, Any], source: Document, revision: Revision) -> str:
    provenance = {"source_hash": source_hash(source), "changed_paths": revision.paths[:_MOST_PATHS]}
    return json.dumps({**values, **provenance}, indent=2) + "\n"
