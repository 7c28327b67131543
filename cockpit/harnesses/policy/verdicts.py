"""Validates a verdict in a repository, and plans its record. The command and every hook come through here."""

from functools import partial
from typing import NamedTuple

from ....models.policy.evidence import judge, record_path, record_text, short, source_hash
from ....models.policy.items import evidence_key
from ....models.policy.verdict_input import find_verdict
from ...api import BadData, Document, Edit, Files, Finding, Key, Plan
from ...workspace.files import read_bytes
from .project import PolicyProject
from .reading import read_record
from .revisions import current_revision

ACTION = "policy verdict"


class Accepted(NamedTuple):
    key: Key
    # "T-1/implementer is ready at 1a2b3c4d+5e6f7a8b"
    words: str
    plan: Plan


def is_recorded(project: PolicyProject, source: Document, sender: str) -> bool:
    """Whether this very text was accepted from that sender, at whatever revision there was then."""
    try:
        values = find_verdict(source.text).data
    except BadData:
        return False
    task, agent = str(values.get("task_id")), sender or str(values.get("agent"))
    record = read_record(Files(project.root), project.registry, task, agent)
    return record is not None and record.values.get("source_hash") == source_hash(source)


def validate(project: PolicyProject, source: Document, sender: str = "") -> Accepted | list[Finding]:
    revision, find = current_revision(project.root), partial(read_record, Files(project.root), project.registry)
    findings, values = judge(project.registry, source, revision, find, sender)
    if findings:
        return findings
    task, agent = values["task_id"], values["agent"]
    path, words = record_path(task, agent), f"{task}/{agent} is {values['verdict']} at {short(revision.id)}"
    edit = Edit(path=path, before=read_bytes(project.root, path), after=record_text(values, source, revision).encode())
    return Accepted(
        evidence_key(str(project.root), task, agent), words, Plan(summary=f"recorded in {path}: {words}", edits=(edit,))
    )
