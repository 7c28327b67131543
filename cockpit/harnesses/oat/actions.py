"""What a lead does to a brief's phases."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ....models.log import ACCEPT
from ....models.oat.anchors import Repair, repairs, started_after
from ....models.oat.detail import ProjectDetail
from ....models.oat.drift import MISREAD
from ....models.oat.edits import (
    into_milestone,
    journal_corrections,
    marker_lines,
    plan_corrections,
    section_after,
    with_markers,
)
from ....models.oat.grammar import phase_of
from ....models.oat.journal import parse_journal
from ....models.oat.markers import Sha, digits_of
from ....models.oat.plan import parse_plan
from ....models.oat.progress import Phase, ProgressStatus, phases_of
from ....models.oat.saving import saving_advice
from ....models.oat.scopes import JOURNAL, PLAN
from ....models.verifying.items import obstacles
from ....models.wording import clean
from ...api import (
    UNREADABLE,
    ActionOutcome,
    BadInput,
    Document,
    Fact,
    FieldKind,
    FormField,
    GitError,
    Item,
    LogEntry,
    Lost,
    Plan,
    Refused,
    Request,
    Shortcut,
    Tone,
    counted,
    one_line,
)
from ...core.deciding.shared_actions import OVERRIDE, REASON, refuse_without_override
from .naming import ProjectAction, project_of

_ANCHORS = "Base is the commit at which the phase began, Head the one at which it ended."
_PHASE = FormField(name="phase", label="Phase", help="Its id, such as p02.")


def _files(request: Request) -> tuple[Document, Document]:
    home = project_of(request.item).home
    return request.workspace.require(home.path(PLAN)), request.workspace.require(home.path(JOURNAL))


def _phase(item: Item, name: str) -> tuple[Phase, list[str]]:
    """The phase, and the ids of those before it."""
    phases = project_of(item).phases
    ids = [phase.id for phase in phases]
    if phase_of(name) not in ids:
        raise BadInput(f"{item.key.id} has no phase {name}; it has {', '.join(ids)}")
    index = ids.index(phase_of(name) or "")
    return phases[index], ids[:index]


def _pointed_at(request: Request) -> Phase | None:
    project = project_of(request.item)
    return project.phase_at(request.place) or project.phase_in_hand


def _has_its_turn(phase: Phase) -> bool:
    """Whether the phase has started, or is a revision that is already waiting."""
    return bool(phase.base) or phase.standing in (ProgressStatus.ACCEPTED, ProgressStatus.ACTIVE) or phase.is_revision


class _PhaseAction(ProjectAction):
    def refusal(self, item: Item) -> Refused | None:
        project = project_of(item)
        if not project.mode.counts_phases or not project.phases:
            return Refused("not-a-brief", f"{item.key.id} is not a brief or goal with phases")
        return Refused("finished", f"{item.key.id} is finished") if project.finished else None

    def defaults(self, request: Request) -> Mapping[str, str]:
        phase = _pointed_at(request)
        return {"phase": phase.id} if phase else {}


class AcceptPhase(_PhaseAction):
    name = "accept-phase"
    title = "Accept a phase"
    help = "Mark an OAT phase as completed. It needs an override if its Base, Head or review is missing."
    shortcuts = (Shortcut("accept-phase", "A", "accept phase", "Accept a phase of a brief"),)
    fields = (
        _PHASE,
        FormField(name="override", label="Override", help="Why you accept it, if anything is missing.", required=False),
    )

    @classmethod
    def phases_in(cls, log: Sequence[LogEntry]) -> set[str]:
        return {e.fields["phase"] for e in log if e.action == cls.name and e.outcome is ActionOutcome.DONE}

    def is_due(self, item: Item) -> bool:
        return any(phase.standing is ProgressStatus.ACTIVE for phase in project_of(item).phases)

    def misses(self, lost: Lost, item: Item) -> bool:
        """Whether the accepted phase is no longer settled.

        The state is compared, as the journal's wording may change.
        """
        accepted = lost.written.entry.fields["phase"]
        return any(phase.id == accepted and not phase.standing.settled for phase in project_of(item).phases)

    def facts(self, request: Request) -> Sequence[Fact]:
        detail, pointed_at = ProjectDetail.of(request.item), _pointed_at(request)
        phases = [p for p in detail.project.phases if p.standing is ProgressStatus.ACTIVE or p == pointed_at]
        lacks = ((phase, detail.obstacles(phase)) for phase in phases)
        return [
            Fact(
                label=phase.id,
                text="; ".join(lack) or "git has its Base and Head, and its journal has a passed review",
                tone=Tone.ATTENTION if lack else Tone.CHECKED,
            )
            for phase, lack in lacks
        ]

    def plan(self, request: Request) -> Plan:
        journal, item = _files(request)[1], request.reread()
        phase, earlier = _phase(item, request.value("phase"))
        if phase.standing.settled or phase.standing is ProgressStatus.PROVISIONAL:
            raise Refused("not-acceptable", f"{phase.id} is {phase.standing}")
        obstacles, override = ProjectDetail.of(item).obstacles(phase), request.value("override")
        if obstacles and not override:
            raise Refused(
                "needs-override", f"accepting {phase.id} needs an override that says why: {'; '.join(obstacles)}"
            )
        markers = {"Status": "completed"} | ({"Override": f"{override} ({request.who})"} if override else {})
        edit = with_markers(journal, phase, earlier, markers)
        summary = f"{item.key.id}: accepted {phase.id}"
        return Plan(summary=summary, edits=(edit,), notes=tuple(obstacles), fields={"phase": phase.id})


class AcceptActivePhase(_PhaseAction):
    """What the shared `accept` writes for a project with one phase under way."""

    name = ACCEPT
    title = "Accept"
    help = "Accept the phase that is under way."
    shortcuts = ()
    fields = (REASON, OVERRIDE)

    def _active(self, item: Item) -> list[str]:
        return [phase.id for phase in project_of(item).phases if phase.standing is ProgressStatus.ACTIVE]

    def concerns(self, item: Item) -> bool:
        return (
            super().concerns(item)
            and item.state != UNREADABLE
            and not self.refusal(item)
            and len(self._active(item)) == 1
        )

    def steps(self, request: Request) -> Iterator[tuple[str, Plan]]:
        refuse_without_override(request, obstacles(request.item))
        values = {**request.values, "phase": self._active(request.item)[0]}
        yield AcceptPhase.name, AcceptPhase().plan(replace(request, values=values)).model_copy(update={"accepts": True})


def _repair(request: Request) -> Repair | None:
    """The anchor repair for the phase or finding under the cursor, else for the first broken anchor."""
    project = project_of(request.item)
    found = list(repairs(project.phases, project.groups, request.item.findings))
    if pointed_at := project.phase_at(request.place):
        return next((each for each in found if each.phase.id == pointed_at.id), None)
    return min(found, key=lambda each: each.finding.place != request.place, default=None)


class RecordAnchor(_PhaseAction):
    name = "anchor"
    title = "Record Base or Head"
    help = "Record a phase's Base or Head, as a full SHA."
    shortcuts = (Shortcut("anchor", "H", "base/head", "Record a phase's Base or Head"),)
    fields = (
        _PHASE,
        FormField(
            name="anchor",
            label="Anchor",
            help=_ANCHORS,
            kind=FieldKind.FLAGS,
            choices=("base", "head"),
        ),
        FormField(name="commit", label="Commit", help="A revision; HEAD if none is given.", required=False),
    )

    def facts(self, request: Request) -> Sequence[Fact]:
        repair = _repair(request)
        broken = [Fact(label="broken", text=repair.finding.message, tone=Tone.BAD)] if repair else []
        return [*broken, Fact(label="anchors", text=_ANCHORS)]

    def defaults(self, request: Request) -> Mapping[str, str]:
        if repair := _repair(request):
            return {"phase": repair.phase.id, "anchor": repair.anchor, "commit": repair.commit or "HEAD"}
        phase = _pointed_at(request)
        return {**super().defaults(request), "anchor": "head" if phase and phase.base else "base", "commit": "HEAD"}

    def plan(self, request: Request) -> Plan:
        journal, item, git = _files(request)[1], request.reread(), request.workspace.git()
        (phase, earlier), project = _phase(item, request.value("phase")), project_of(item)
        label, revision = request.value("anchor").title(), request.value("commit") or "HEAD"
        if (commit := git.commit_id(revision)) is None:
            raise BadInput(f"{revision} is not a commit")
        recorded = {name: git.commit_id(sha.digits) for name, sha in phase.anchors}
        anchors = {each.id: (digits_of(each.base), None) for each in project.phases}
        later = started_after(phase.id, list(anchors), anchors, project.groups)
        old_base, old_head = recorded.get("Base"), recorded.get("Head")
        broken = bool(old_base and old_head and not git.is_ancestor(old_base, old_head))
        if later and not broken and recorded.get(label) not in (None, commit):
            raise Refused(
                "late-fix", f"{later} has started, so {phase.id} keeps its Base and Head; add a revision phase"
            )
        base, head = ((recorded | {label: commit}).get(name) for name in ("Base", "Head"))
        if base and head and not git.is_ancestor(base, head):
            raise Refused("contradictory-anchors", f"Head {head[:8]} would not descend from Base {base[:8]}")
        edit = with_markers(journal, phase, earlier, {label: commit})
        if edit.after == edit.before:
            raise Refused("unchanged", f"{phase.id}'s {label} is {commit[:8]} already")
        return Plan(summary=f"{item.key.id}: {phase.id}'s {label} is {commit[:8]}", edits=(edit,))


class AddRevision(_PhaseAction):
    name = "revise"
    title = "Add a revision phase"
    help = "Add a revision phase to the brief and the journal."
    shortcuts = (Shortcut("revise", "X", "revise", "Add a revision phase that corrects an earlier one"),)
    fields = (
        FormField(name="corrects", label="Corrects", help="The phase that it corrects, such as p01."),
        FormField(name="name", label="Name", help="A few words."),
        FormField(name="intent", label="Intent", help="What it changes, and why."),
        FormField(name="evidence", label="Exit evidence", help="What will show that it is done."),
    )

    def is_due(self, item: Item) -> bool:
        return any(finding.code == "late-fix" for finding in item.findings)

    def defaults(self, request: Request) -> Mapping[str, str]:
        phase = project_of(request.item).phase_at(request.place)
        return {"corrects": phase.id} if phase else {}

    def plan(self, request: Request) -> Plan:
        """Adds the revision after the last phase that has started, so that document order stays the anchors' order."""
        (plan_file, journal), item = _files(request), request.reread()
        (corrected, _), phases = _phase(item, request.value("corrects")), project_of(item).phases
        started = (n for n, p in enumerate(phases) if p is corrected or _has_its_turn(p))
        earlier = [phase.id for phase in phases[: max(started) + 1]]
        used = (*(phase.id for phase in phases), *parse_journal(journal).phases)
        new = f"p-rev{max((int(each[5:]) for each in used if each.startswith('p-rev')), default=0) + 1}"
        heading = f"## Phase {new}: {one_line(clean(request.value('name')))}\n\n"
        planned = {"Intent": request.value("intent"), "Exit evidence": request.value("evidence"), "Provisional": "no"}
        recorded = {"Status": "pending", "Corrects": corrected.id}
        in_plan = section_after(plan_file, earlier, heading + marker_lines(planned))
        in_plan |= into_milestone(plan_file, parse_plan(plan_file), earlier[-1], new)
        in_journal = section_after(journal, earlier, heading + marker_lines(recorded))
        edits = (plan_file.spliced(in_plan), journal.spliced(in_journal))
        return Plan(summary=f"{item.key.id}: added {new}, which corrects {corrected.id}", edits=edits)


class CorrectMarkers(ProjectAction):
    name = "fix-markers"
    title = "Correct the lines that OAT misreads"
    help = "Rewrite the lines that OAT would misread, as they were meant."
    shortcuts = (Shortcut("fix-markers", "M", "fix lines", "Correct the lines that OAT would misread"),)

    def is_due(self, item: Item) -> bool:
        return any(finding.code == MISREAD for finding in item.findings)

    def facts(self, request: Request) -> Sequence[Fact]:
        self.plan(request)  # refuses if there is nothing to correct
        return [Fact(label="misread", text=each.message) for each in request.item.findings if each.code == MISREAD]

    def plan(self, request: Request) -> Plan:
        (plan_file, journal), mode = _files(request), project_of(request.item).mode
        plan = parse_plan(plan_file)

        def full_sha(sha: Sha) -> str | None:
            try:
                return sha.digits if sha.full else request.workspace.git().commit_id(sha.digits)
            except GitError:
                return None

        phases = phases_of(plan, parse_journal(journal), mode)
        found = (
            (plan_file, plan_corrections(plan)),
            (journal, journal_corrections(journal, phases, full_sha, phases_count=mode.counts_phases)),
        )
        edits = tuple(file.spliced({(line, 1): text for line, text in lines.items()}) for file, lines in found if lines)
        left = tuple(filter(None, map(saving_advice, (plan_file, journal))))
        if not edits:
            raise Refused("unchanged", "; ".join(left) or f"no line of {request.item.key.id} can be corrected")
        count = sum(len(lines) for _, lines in found)
        return Plan(summary=f"{request.item.key.id}: corrected {counted(count, 'line')}", edits=edits, notes=left)
