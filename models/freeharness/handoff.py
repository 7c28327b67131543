"""Parses the worker's handoff, a claim in JSON, and checks it against its schema."""

import json
import re
from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NoReturn

from ..findings import Finding, error, errors, warning
from ..scopes import escapes, normalised
from ..value import Value
from ..wording import counted, digest
from .brief import Brief
from .brief_sections import RULING_ID

LABELS = ("too-big", "needs-confirm", "ambiguous", "regressed", "scope")
LABEL = re.compile(rf"(?<![\w-])({'|'.join(LABELS)})(?![\w-])")
SCHEMA = "handoff-schema"

_KEYS = ("task", "status", "files_changed", "tests_run", "evidence", "partial_output", "blocked_reason", "concerns")
_RESULTS = ("pass", "fail", "unavailable")


class HandoffStatus(StrEnum):
    COMPLETED = "completed"
    PARTIAL = "partial"
    BLOCKED = "blocked"


class ClaimedTest(Value):
    command: str
    result: str
    summary: str


class Handoff(Value):
    """A handoff, as far as it could be read. It is valid only if `findings` holds no error."""

    path: str
    line: int
    # A digest of the parsed value, so that layout and line ends do not alter it.
    digest: str
    task: str = ""
    status: HandoffStatus | None = None
    files_changed: tuple[str, ...] = ()
    # False when `files_changed` is missing or faulty, so that the worker may have meant more.
    files_known: bool = True
    tests_run: tuple[ClaimedTest, ...] = ()
    evidence: tuple[str, ...] = ()
    partial_output: str = ""
    blocked_reason: str = ""
    concerns: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    key_lines: tuple[tuple[str, int], ...] = ()

    @property
    def valid(self) -> bool:
        return not errors(self.findings)

    def line_of(self, key: str) -> int:
        return dict(self.key_lines).get(key, self.line)

    def citing(self, ruling: str) -> list[str]:
        return [concern for concern in self.concerns if ruling in RULING_ID.findall(concern)]


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


def _texts(value: object) -> tuple[str, ...]:
    return tuple(entry for entry in value if isinstance(entry, str)) if isinstance(value, list) else ()


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def read_handoff(text: str, path: str, line: int = 1) -> Handoff | Finding:
    """Parses a handoff that starts at `line` of its file. Returns a finding if the text is not a JSON object."""
    repeated: list[str] = []

    def as_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            repeated.extend([key] * (key in found))
            found[key] = value
        return found

    try:
        block = json.loads(text, object_pairs_hook=as_object, parse_constant=_refuse_constant)
        canonical = json.dumps(block, sort_keys=True)
    except json.JSONDecodeError as problem:
        return error(SCHEMA, f"the handoff is not valid JSON: {problem.msg}", path, line + problem.lineno - 1)
    except (ValueError, RecursionError) as problem:
        return error(SCHEMA, f"the handoff is not valid JSON: {problem}", path, line)
    if not isinstance(block, dict):
        return error(SCHEMA, "the handoff is not a JSON object", path, line)

    def line_of(key: str) -> int:
        found = re.search(rf'"{re.escape(key)}"\s*:', text)
        return line + (text.count("\n", 0, found.start()) if found else 0)

    faults = [*((key, f"the key {key} is repeated") for key in dict.fromkeys(repeated)), *_faults(block)]
    findings = [error(SCHEMA, f"handoff: {fault}", path, line_of(key)) for key, fault in faults]
    if extra := [key for key in block if key not in _KEYS]:
        findings.append(warning("handoff-extra-key", f"unknown keys: {', '.join(extra)}", path, line_of(extra[0])))
    tests = block["tests_run"] if isinstance(block.get("tests_run"), list) else []
    return Handoff(
        path=path,
        line=line,
        digest=digest(canonical),
        task=_text(block.get("task")),
        status=next((status for status in HandoffStatus if status == block.get("status")), None),
        files_changed=tuple(dict.fromkeys(filter(None, map(normalised, _texts(block.get("files_changed")))))),
        files_known=all(key != "files_changed" for key, _ in faults),
        tests_run=tuple(
            ClaimedTest(**{name: _text(test.get(name)) for name in ("command", "result", "summary")})
            for test in tests
            if isinstance(test, dict)
        ),
        evidence=_texts(block.get("evidence")),
        partial_output=_text(block.get("partial_output")),
        blocked_reason=_text(block.get("blocked_reason")),
        concerns=_texts(block.get("concerns")),
        findings=tuple(findings),
        key_lines=tuple((key, line_of(key)) for key in _KEYS),
    )


def _faults(block: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """(key, what is wrong with it)."""
    yield from ((key, f"{key} is missing") for key in _KEYS if key not in block)
    status = block.get("status")
    if "task" in block and not _text(block["task"]):
        yield "task", "task must be a string, and not empty"
    if "status" in block and status not in list(HandoffStatus):
        yield "status", f"status must be completed, partial or blocked, not {json.dumps(status)}"
    for key in ("files_changed", "evidence", "concerns"):
        if key in block and not (isinstance(block[key], list) and all(map(_text, block[key]))):
            yield key, f"{key} must be a list of strings, none of them empty"
    for path in filter(escapes, map(normalised, _texts(block.get("files_changed")))):
        yield "files_changed", f"files_changed must be relative to the repository and inside it: {path}"
    yield from (("tests_run", fault) for fault in _test_faults(block.get("tests_run", [])))
    for key in ("tests_run", "evidence"):
        if status == HandoffStatus.COMPLETED and block.get(key) == []:
            yield key, f"{key} is empty, but the status is completed"
    for key, owner in (("partial_output", HandoffStatus.PARTIAL), ("blocked_reason", HandoffStatus.BLOCKED)):
        if key in block and status == owner and not _text(block[key]):
            yield key, f"{key} is required when the status is {owner}"
        elif block.get(key) is not None and status != owner and status in list(HandoffStatus):
            yield key, f"{key} must be null unless the status is {owner}"
    if status == HandoffStatus.BLOCKED and (reason := _text(block.get("blocked_reason"))) and not LABEL.match(reason):
        yield "blocked_reason", f"blocked_reason must start with one of {', '.join(LABELS)}"


def _test_faults(tests: object) -> Iterator[str]:
    if not isinstance(tests, list):
        yield "tests_run must be a list"
        return
    for number, test in enumerate(tests, 1):
        if not isinstance(test, dict) or not _text(test.get("command")) or not isinstance(test.get("summary"), str):
            yield f"tests_run entry {number} needs a command, a result and a summary"
        elif test.get("result") not in _RESULTS:
            yield f"tests_run entry {number}: result must be pass, fail or unavailable"


def doubts(handoff: Handoff, brief: Brief | None) -> Iterator[Finding]:
    """Warnings about a handoff that is valid but suspicious."""

    def doubt(code: str, message: str, key: str) -> Finding:
        return warning(code, message, handoff.path, handoff.line_of(key))

    results, completed = {test.result for test in handoff.tests_run}, handoff.status is HandoffStatus.COMPLETED
    if completed and "fail" in results:
        yield doubt("completed-with-failure", "completed, but a test is reported as failing", "tests_run")
    if completed and results == {"unavailable"}:
        yield doubt("completed-untested", "completed, but no test could be run", "tests_run")
    if brief is None:
        return
    if completed and 0 < len(handoff.evidence) < len(brief.verify):
        message = f"{counted(len(handoff.evidence), 'evidence line')} for {len(brief.verify)} Verify items"
        yield doubt("evidence-short", message, "evidence")
    named = set(re.findall(r"[\w.-]+", handoff.task)) - {"batch", "and"}
    if handoff.task and brief.tasks and not (named and named <= set(brief.tasks)):
        message = f"the handoff is for task {handoff.task}, the brief for {', '.join(brief.tasks)}"
        yield doubt("handoff-task", message, "task")
    cited = {ruling for concern in handoff.concerns for ruling in RULING_ID.findall(concern)}
    for ruling in sorted(cited - {ruling.id for ruling in brief.rulings}):
        yield doubt("unknown-ruling", f"the handoff cites {ruling}, which the brief does not have", "concerns")
