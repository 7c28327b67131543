"""The policy's rows: the registry, the generated agent files, and each piece of evidence."""

from collections.abc import Iterator, Mapping

from ..activity import CommandOutcome
from ..board import UNREADABLE, Detail, Item, Journal, Key, Need, Progress, Tone, Urgency
from ..burn import AgentLedger
from ..diff.change_set import ChangeSet, MarkedFile
from ..errors import Refused
from ..findings import Finding, as_note, errors, info, warning
from ..value import Value
from ..wording import counted, listed, one_line
from .agents import AGENTS
from .evidence import Link, Revision, VerdictRecord, short, upstream_findings, upstream_of
from .gradle import command_faults
from .registry import Registry
from .rendering import CURRENT, FOREIGN, Generated
from .risk import Risk
from .shell_rules import human_only
from .verdict import BLOCKED, NOT_READY, READY

HARNESS = "policy"
STALE = "stale"
_TONES = {READY: Tone.GOOD, NOT_READY: Tone.BAD, BLOCKED: Tone.ATTENTION, STALE: Tone.ATTENTION}
_RECENT_SECONDS = 86400


class AgentFiles(Value):
    generated: tuple[Generated, ...] = ()
    # Of the sources. With an error among them, nothing was compared.
    problems: tuple[Finding, ...] = ()
    journals: tuple[Journal, ...] = ()

    @property
    def drifted(self) -> list[Generated]:
        return [each for each in self.generated if each.state != CURRENT]

    @property
    def findings(self) -> tuple[Finding, ...]:
        return (*self.problems, *(each.finding for each in self.generated if each.finding))


class Journals(Value):
    source: Journal
    registry: Registry
    agent_files: AgentFiles = AgentFiles.model_construct()
    records: tuple[VerdictRecord, ...] = ()


class WorkingState(Value):
    """What git says of the working tree."""

    # None when git cannot answer, and `problem` then says why.
    revision: Revision | None = None
    problem: str = ""
    risk: Risk | None = None
    # For each recorded revision, whether its work has been committed.
    taken_in: dict[str, bool] = {}  # noqa: RUF012
    folders: frozenset[str] = frozenset()


class PolicyDetail(Detail):
    # None until git has been asked.
    work: WorkingState | None = None


class RegistryDetail(PolicyDetail):
    registry: Registry

    def public(self) -> dict[str, object]:
        risk = self.work and self.work.risk
        modules = [module.id for module in self.registry.modules]
        return {"modules": modules, "risk": risk and risk.level, "profile": risk and risk.profile}


class AgentsDetail(PolicyDetail):
    files: AgentFiles

    def public(self) -> dict[str, object]:
        return {"files": {each.path: each.state for each in self.files.generated}}


class EvidenceDetail(PolicyDetail):
    record: VerdictRecord
    upstream: tuple[Link, ...] = ()
    # The agents whose evidence rests on this one.
    downstream: tuple[str, ...] = ()
    # None while the revision is not known.
    current: bool | None = None
    taken_in: bool = False

    def public(self) -> dict[str, object]:
        return {
            **{key: self.record.values.get(key) for key in ("verdict", "revision", "source_hash")},
            "current": self.current,
            "upstream": [{"agent": link.agent, "holds": not link.trouble} for link in self.upstream],
        }


def registry_key(root: str) -> Key:
    return Key(root, HARNESS, "registry", "registry")


def agents_key(root: str) -> Key:
    return Key(root, HARNESS, "agents", "agent-files")


def evidence_key(root: str, task: str, agent: str) -> Key:
    return Key(root, HARNESS, "evidence", f"{task}/{agent}")


def policy_items(
    journals: Journals, work: WorkingState | None, root: str, ledger: AgentLedger | None, now: float
) -> Iterator[Item]:
    registry, files = journals.registry, journals.agent_files
    broken = bool(errors(registry.findings))
    yield Item(
        key=registry_key(root),
        title="Module registry",
        path=journals.source.path,
        state=UNREADABLE if broken else "in-force",
        tone=Tone.BAD if broken else Tone.CHECKED,
        detail=RegistryDetail(registry=registry, work=work),
        findings=(*registry.findings, *_commit_warnings(ledger, now)),
        journals=(journals.source,),
        badge="" if broken else counted(len(registry.modules), "module"),
        idle=True,
    )
    if files.generated or files.problems:
        yield _agents_item(files, root)
    tasks: dict[str, dict[str, VerdictRecord]] = {}
    for record in journals.records:
        tasks.setdefault(record.task, {})[record.agent] = record
    for record in journals.records:
        yield _evidence_item(registry, record, tasks[record.task], work, root)


def _commit_warnings(ledger: AgentLedger | None, now: float) -> Iterator[Finding]:
    """Warnings for agents that tried to stage or commit. Git cannot tell who committed, so these are not errors."""
    for agent in (*ledger.sessions, *ledger.dispatches) if ledger else ():
        if now - (agent.last_active or 0) < _RECENT_SECONDS:
            ran = (
                each.text
                for each in agent.activity.commands
                if "git" in each.text and each.outcome is not CommandOutcome.DENIED
            )
            if verb := next(filter(None, map(human_only, ran)), None):
                name = agent.name or agent.description or agent.id
                yield warning("human-only", f"{name} ran {verb}, and only a person may stage or commit")


def _agents_item(files: AgentFiles, root: str) -> Item:
    drifted = [each for each in files.drifted if each.state != FOREIGN]
    if errors(files.problems):
        state, tone = UNREADABLE, Tone.BAD
    elif drifted:
        state, tone = "drifted", Tone.ATTENTION
    else:
        state, tone = ("cannot-verify", Tone.TENTATIVE) if files.drifted else ("in-sync", Tone.CHECKED)
    how = listed(list(dict.fromkeys(each.state for each in drifted)), 5)
    reason = f"{counted(len(drifted), 'agent file')} drifted: {how}"
    progress = Progress(done=len(files.generated) - len(files.drifted), total=len(files.generated))
    return Item(
        key=agents_key(root),
        parent=registry_key(root),
        title="Generated agent files",
        path=AGENTS,
        state=state,
        tone=tone,
        detail=AgentsDetail(files=files),
        need=Need(urgency=Urgency.ERROR, reason=reason) if drifted else None,
        progress=progress if drifted else None,
        # Another renderer's files are installed, and not ours to correct.
        findings=tuple(as_note(each, each.code == "cannot-verify") for each in files.findings),
        journals=files.journals,
        idle=True,
    )


def _project_warnings(registry: Registry, record: VerdictRecord) -> Iterator[Finding]:
    """Warnings for a claimed Gradle run on an unregistered project, which would have failed."""
    for run in record.values.get("commands") or () if registry.uses_gradle else ():
        for fault in command_faults(registry, run["command"]):
            yield warning("unknown-project", f"it claims a run that passed, but {fault}", record.path)


def _evidence_item(
    registry: Registry,
    record: VerdictRecord,
    siblings: Mapping[str, VerdictRecord],
    work: WorkingState | None,
    root: str,
) -> Item:
    revision = work.revision if work else None
    # Work that was gathered before this record came says nothing of it.
    current = record.revision == revision.id if work and revision and record.revision in work.taken_in else None
    taken_in = bool(work and work.taken_in.get(record.revision))
    upstream = upstream_of(record.values, lambda _, agent: siblings.get(agent))
    state = UNREADABLE if record.findings else STALE if current is False else record.verdict
    findings, need = list(record.findings), None
    if state == STALE and not taken_in:
        message = f"stale: the code has changed since {record.agent} said {record.verdict} at {short(record.revision)}"
        # After any other verdict, a change to the code is the fix that it asked for.
        findings.append((warning if record.verdict == READY else info)("evidence-stale", message, record.path))
        if record.verdict == READY:
            need = Need(urgency=Urgency.EVALUATION, reason=f"stale: the code changed after “{record.verdict}”")
    elif state == BLOCKED:
        need = Need(urgency=Urgency.BLOCKED, reason=f"blocked: {one_line(record.values['reason'])}")
    elif state == READY and current:
        findings += upstream_findings(record.values, upstream, record.path, None)
        findings += _project_warnings(registry, record)
    if work and work.problem:
        # The cause is said once, on the registry or the repository.
        findings.append(info("cannot-check", f"its revision cannot be checked: {work.problem}", record.path))
    if taken_in:
        tone = Tone.WAITING
    elif state == READY and current is None:
        tone = Tone.TENTATIVE
    else:
        tone = Tone.BAD if errors(tuple(findings)) else _TONES[state]
    return Item(
        key=evidence_key(root, record.task, record.agent),
        parent=registry_key(root),
        title=f"{record.task} verdict",
        path=record.path,
        state=state,
        tone=tone,
        detail=EvidenceDetail(
            work=work,
            record=record,
            upstream=upstream,
            downstream=tuple(
                name for name, each in siblings.items() if record.agent in (each.values.get("upstream") or ())
            ),
            current=current,
            taken_in=taken_in,
        ),
        need=need,
        findings=tuple(findings),
        journals=(Journal(title="Record", path=record.path, version=record.version),),
        updated=record.modified,
        finished=taken_in,
        idle=True,
    )


def uncommitted(item: Item) -> ChangeSet:
    """The diff of a row: all the work that the revision stands for."""
    work = item.detail.work if isinstance(item.detail, PolicyDetail) else None
    if work is None or work.revision is None:
        raise Refused("no-diff", work.problem if work else "this row has no diff, or git has not answered yet")
    files = (MarkedFile(path=each.path, change=each, mark=each.kind, tone=Tone.BUSY) for each in work.revision.changes)
    return ChangeSet(base=work.revision.head, files=tuple(files))
