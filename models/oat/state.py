"""`state.md`: the mode, the lifecycle and the blockers. Its prose is often stale, and is not read."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from enum import StrEnum

from ..document import Document
from ..findings import Finding, Place, error, warning
from ..frontmatter import Frontmatter, read_frontmatter
from ..markdown import Markdown
from ..value import Value
from ..yaml_data import Data, text_of
from .saving import saving_findings

MODE_KEY = "oat_workflow_mode"


class Mode(StrEnum):
    SPEC_DRIVEN = "spec-driven"
    QUICK = "quick"
    IMPORT = "import"
    LITE = "lite"
    BRIEF = "brief"
    GOAL = "goal"
    FREESTYLE = "freestyle"

    @property
    def counts_phases(self) -> bool:
        return self in (Mode.BRIEF, Mode.GOAL)


class LifecycleStage(StrEnum):
    """OAT's `oat_phase`, named apart from the phases of a plan."""

    DISCOVERY = "discovery"
    SPEC = "spec"
    DESIGN = "design"
    PLAN = "plan"
    IMPLEMENT = "implement"
    DECOMPOSITION = "decomposition"


class Blocker(Value):
    reason: str
    task: str | None = None
    since: str | None = None
    place: Place

    def __str__(self) -> str:
        return f"{self.task}: {self.reason}" if self.task else self.reason


class GateKind(StrEnum):
    PLAN = "plan"
    EXIT = "exit"


class Gate(Value):
    kind: GateKind
    milestone: str | None
    status: str
    disposition: str | None
    place: Place


class Delivery(Value):
    id: str
    milestone: str | None
    status: str
    links: tuple[str, ...]


class State(Value):
    empty: bool = False
    readable: bool = False
    mode: Mode = Mode.SPEC_DRIVEN
    stage: LifecycleStage = LifecycleStage.DISCOVERY
    complete: bool = False
    paused: bool = False
    pause_reason: str | None = None
    blockers: tuple[Blocker, ...] = ()
    # A second copy of the journal's pointer.
    pointer: str | None = None
    pointer_line: int | None = None
    pull_request_open: bool = False
    merged: bool = False
    created: float | None = None
    pull_request: str | None = None
    milestone: str | None = None
    milestone_status: str | None = None
    gates: tuple[Gate, ...] = ()
    deliveries: tuple[Delivery, ...] = ()
    # The human checkpoints that are wanted, and those that were passed.
    checkpoints: tuple[str, ...] = ()
    checkpoints_passed: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()

    @property
    def gates_in_force(self) -> list[Gate]:
        """The project's own, and those of the active milestone."""
        return [gate for gate in self.gates if gate.milestone in (None, self.milestone)]


def _in_words(data: Data) -> str:
    if isinstance(data, dict):
        return "; ".join(f"{key}: {words}" for key, value in data.items() if (words := _in_words(value)))
    return ", ".join(filter(None, map(_in_words, data))) if isinstance(data, list) else text_of(data) or ""


def blockers_of(frontmatter: Frontmatter, path: str) -> tuple[Blocker, ...]:
    place, blockers = Place(path=path, line=frontmatter.lines.get("oat_blockers")), []
    for entry in frontmatter.entries("oat_blockers"):
        if isinstance(entry, dict) and entry.keys() & {"task_id", "reason"}:
            rest = {key: value for key, value in entry.items() if key not in ("task_id", "since")}
            reason = _in_words(entry.get("reason")) or _in_words(rest) or "no reason given"
            task, since = text_of(entry.get("task_id")), text_of(entry.get("since"))
            blockers.append(Blocker(reason=reason, task=task, since=since, place=place))
        elif (reason := _in_words(entry)) and reason.lower() != "none":
            blockers.append(Blocker(reason=reason, place=place))
    return tuple(blockers)


def _mapping(data: Data) -> dict[str, Data]:
    return data if isinstance(data, dict) else {}


def _gates(frontmatter: Frontmatter, path: str) -> Iterator[Gate]:
    own = ((GateKind.PLAN, "oat_brief_gate"), (GateKind.EXIT, "oat_implement_exit_gate"))
    found: list[tuple[GateKind, str | None, str, Data]] = [
        (kind, None, key, frontmatter.values.get(key)) for kind, key in own
    ]
    for name, gates in _mapping(frontmatter.values.get("oat_milestone_gates")).items():
        found += ((kind, name, "oat_milestone_gates", _mapping(gates).get(kind)) for kind in GateKind)
    for kind, milestone, key, data in found:
        if status := text_of(_mapping(data).get("status")):
            disposition = text_of(_mapping(data).get("disposition"))
            place = Place(path=path, line=frontmatter.lines[key])
            yield Gate(kind=kind, milestone=milestone, status=status, disposition=disposition, place=place)


def _deliveries(frontmatter: Frontmatter) -> Iterator[Delivery]:
    for number, entry in enumerate(map(_mapping, frontmatter.entries("oat_deliveries")), 1):
        yield Delivery(
            id=text_of(entry.get("delivery_id")) or f"#{number}",
            milestone=text_of(entry.get("milestone")),
            status=text_of(entry.get("status")) or "unknown",
            links=tuple(dict.fromkeys(re.findall(r"https?://[^\s,;]+", _in_words(entry.get("members"))))),
        )


def _moment(text: str | None) -> float | None:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text or "")
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None


def parse_state(document: Document) -> State:
    path, markdown = document.path, Markdown(document.text, frontmatter=True)
    if not document.text.strip():
        return State(empty=True, findings=(error("unreadable", "state.md is empty", path, 1),))
    frontmatter = read_frontmatter(markdown, path)
    if not frontmatter.values:
        missing = error("invalid-frontmatter", "state.md has no frontmatter, so its mode is unknown", path, 1)
        return State(findings=(frontmatter.problem or missing,))

    # Nothing is read from the body, so only what affects the frontmatter matters.
    findings = [finding for finding in saving_findings(document, markdown) if finding.code in ("bom", "utf-16")]
    text = frontmatter.text
    mode = next((mode for mode in Mode if mode == text(MODE_KEY)), None)
    if mode is None and text(MODE_KEY):
        message = f"{text(MODE_KEY)} is no workflow mode, so OAT reads this project as spec-driven"
        findings.append(warning("unknown-mode", message, path, frontmatter.lines[MODE_KEY]))
    blockers = blockers_of(frontmatter, path)
    if text("oat_phase_status") == "blocked" and not blockers:
        place = Place(path=path, line=frontmatter.lines["oat_phase_status"])
        blockers = (Blocker(reason="state.md says blocked and gives no reason", place=place),)
    return State(
        readable=True,
        mode=mode or Mode.SPEC_DRIVEN,
        stage=next((stage for stage in LifecycleStage if stage == text("oat_phase")), LifecycleStage.DISCOVERY),
        # A project that was reopened keeps the date of its completion.
        complete=text("oat_lifecycle") == "complete" if text("oat_lifecycle") else bool(text("oat_project_completed")),
        paused=text("oat_lifecycle") == "paused",
        pause_reason=text("oat_pause_reason"),
        blockers=blockers,
        pointer=text("oat_current_task"),
        pointer_line=frontmatter.lines.get("oat_current_task"),
        pull_request_open=text("oat_phase_status") == "pr_open",
        # A goal merges one pull request for each milestone, and any project may go on after a first one.
        merged=text("oat_pr_status") == "merged"
        and text("oat_phase_status") != "in_progress"
        and mode is not Mode.GOAL,
        created=_moment(text("oat_project_created")),
        pull_request=" ".join(filter(None, (text("oat_pr_status"), text("oat_pr_url")))) or None,
        milestone=text("oat_milestone"),
        milestone_status=text("oat_milestone_status"),
        gates=tuple(_gates(frontmatter, path)),
        deliveries=tuple(_deliveries(frontmatter)),
        checkpoints=tuple(filter(None, map(text_of, frontmatter.entries("oat_hill_checkpoints")))),
        checkpoints_passed=tuple(filter(None, map(text_of, frontmatter.entries("oat_hill_completed")))),
        findings=tuple(findings),
    )
