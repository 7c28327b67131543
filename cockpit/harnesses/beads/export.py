"""Reads the export of beads' database: one JSON object a line."""

import json
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from ... import api

# Records that beads keeps beside its work.
_NOT_WORK = ("message", "event", "agent", "role", "rig")


class Issue(api.Detail):
    id: str
    title: str
    status: str
    line: int
    type: str = ""
    priority: int | None = None
    assignee: str = ""
    description: str = ""
    reason: str = ""
    created: float | None = None
    updated: float | None = None
    closed: float | None = None
    closed_by: str = ""
    parents: tuple[str, ...] = ()
    blockers: tuple[str, ...] = ()
    for_a_person: bool = False
    # How many of its children are closed.
    parts: api.Progress | None = None

    def public(self) -> dict[str, object]:
        return {"type": self.type or None, "priority": self.priority, "close_reason": self.reason or None}


class Export(NamedTuple):
    issues: dict[str, Issue]
    findings: tuple[api.Finding, ...]
    # The latest change that it records. A clone dates the file itself today.
    newest: float | None


def _text(record: dict[str, Any], key: str) -> str:
    return value.strip() if isinstance(value := record.get(key), str) else ""


def _time(record: dict[str, Any], key: str) -> float | None:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(_text(record, key))
        return max(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), 0.0) or None
    return None


def _issue(record: dict[str, Any], line: int) -> Issue:
    links, labels = (own if isinstance(own := record.get(key), list) else [] for key in ("dependencies", "labels"))
    linked = [(_text(link, "type"), _text(link, "depends_on_id")) for link in links if isinstance(link, dict)]
    return Issue(
        id=_text(record, "id"),
        title=api.one_line(_text(record, "title")),
        status="-".join(_text(record, "status").lower().replace("_", " ").split()) or "open",
        line=line,
        type=_text(record, "issue_type").lower(),
        priority=priority if isinstance(priority := record.get("priority"), int) else None,
        assignee=_text(record, "assignee"),
        description=_text(record, "description"),
        reason=_text(record, "close_reason"),
        created=_time(record, "created_at"),
        updated=max(
            filter(None, (_time(record, f"{key}_at") for key in ("updated", "closed", "created"))), default=None
        ),
        closed=_time(record, "closed_at"),
        closed_by=_text(record, "closed_by_session"),
        parents=tuple(other for kind, other in linked if kind == "parent-child"),
        blockers=tuple(other for kind, other in linked if kind == "blocks"),
        for_a_person="human" in labels or record.get("await_type") == "human",
    )


def _with_parts(issues: dict[str, Issue]) -> dict[str, Issue]:
    total = Counter(parent for each in issues.values() for parent in each.parents)
    done = Counter(parent for each in issues.values() if each.status == "closed" for parent in each.parents)
    parts = {key: api.Progress(done=done[key], total=total[key]) for key in total.keys() & issues.keys()}
    return issues | {key: issues[key].model_copy(update={"parts": own}) for key, own in parts.items()}


def read_export(document: api.Document) -> Export:
    issues, faults = dict[str, Issue](), list[tuple[int, str]]()
    for number, line in enumerate(document.text.split("\n"), 1):
        try:
            record = json.loads(line) if line.strip() else {"_type": "blank"}
        except (ValueError, RecursionError):
            faults.append((number, "a merge conflict's marker" if line.startswith("<<<<<<<") else "not valid JSON"))
            continue
        if isinstance(record, dict) and (record.get("_type", "issue") != "issue" or "_schema" in record):
            continue
        if not (isinstance(record, dict) and _text(record, "id")):
            faults.append((number, "not an object with an id"))
        elif not (record.get("ephemeral") or record.get("is_template")):
            issue = _issue(record, number)
            # A merge can leave an issue twice.
            if issue.id not in issues or (issue.updated or 0.0) >= (issues[issue.id].updated or 0.0):
                issues[issue.id] = issue
    findings = []
    if faults:
        (first, cause), skipped = faults[0], api.counted(len(faults), "line")
        findings.append(api.warning("unreadable", f"this line is {cause}; {skipped} skipped", document.path, first))
    work = {key: each for key, each in issues.items() if each.status != "tombstone" and each.type not in _NOT_WORK}
    newest = max(filter(None, (each.updated for each in issues.values())), default=None)
    return Export(_with_parts(work), tuple(findings), newest)
