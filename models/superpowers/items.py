"""Runs and their tasks as items of the board."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pydantic import InstanceOf

from ..board import UNREADABLE, Detail, Item, Key, Need, Progress, Tone, Urgency
from ..burn import AgentLedger, Dispatch, burn_of
from ..claims.claim import Claim, ClaimKind
from ..claims.work import Words, Work
from ..findings import Finding, errors
from ..idle import JUST_FINISHED_SECONDS, CommitTimes, aged, as_notes, idle_days
from ..log import LogEntry
from ..roles import round_parts
from ..rounds import ruling_due
from ..wording import counted
from .attribution import attribute
from .authorship import rests_on_foreign_ruling, self_approvals
from .dating import TaskDates, line_dates, with_dates
from .entry import Commits, Entry, EntryKind
from .evidence import COMMIT_MISSING, Evidence, Span, span_findings
from .run import PlanRun
from .task import State, Task

HARNESS, PLAN, TASK = "superpowers", "plan", "task"
# The next feature may be the answer to a blocker. After this many, the ledger has left it behind.
_FEATURES_TO_MOVE_ON = 2
TONES = {
    State.PENDING: Tone.WAITING,
    State.IN_PROGRESS: Tone.BUSY,
    State.REPORTED: Tone.BUSY,
    State.IN_REVIEW: Tone.BUSY,
    State.NEEDS_RULING: Tone.ATTENTION,
    State.RULED: Tone.BUSY,
    State.BLOCKED: Tone.BAD,
    State.COMPLETE: Tone.GOOD,
    State.UNREADABLE: Tone.BAD,
}


def _set_aside(entries: Sequence[Entry]) -> dict[str, object]:
    return {
        "deferred": [entry.gist for entry in entries if entry.kind is EntryKind.DEFERRED],
        "parked": [entry.gist for entry in entries if entry.kind is EntryKind.PARKED],
        "rulings": [entry.ruling.model_dump() for entry in entries if entry.ruling],
    }


class TaskDetail(Detail):
    task: InstanceOf[Task]
    # None while git has not answered, or cannot.
    span: InstanceOf[Span] | None
    doubt: str
    # Where the task before it ended, and so where one that names no commits began.
    after: str | None

    @property
    def work(self) -> tuple[Commits, str] | None:
        """The commits to show, and a caution when the ledger does not name them itself."""
        task = self.task
        if task.commits and task.state is State.COMPLETE:
            return task.commits, ""
        named = [
            entry.commits
            for entry in task.entries
            if entry.commits and entry.kind in (EntryKind.ROUND, EntryKind.COMPLETE)
        ]
        start = task.commits.base if task.commits else self.after
        if start and task.state not in (State.PENDING, State.COMPLETE):
            return Commits(start, "HEAD"), "not complete: all commits since the task before it"
        return (Commits(named[0].base, named[-1].head), "only its fix rounds name commits") if named else None

    def public(self) -> dict[str, object]:
        task, last = self.task, self.task.review.last_round
        return {
            "round": last.public() if last else None,
            "reviewed": task.reviewed,
            "commits": task.commits._asdict() if task.commits else None,
            "commits_found": not self.span.missing if self.span else None,
            "report_status": task.papers.report.value.status if task.papers.report.value else None,
            "files": task.files,
            **_set_aside(task.entries),
        }


class PlanDetail(Detail):
    run: InstanceOf[PlanRun]
    tasks: tuple[Item, ...]

    def public(self) -> dict[str, object]:
        tasks = [{"id": task.id, "state": task.state, "reviewed": task.reviewed} for task in self.run.tasks]
        return {"plan": self.run.plan.path or None, "tasks": tasks, **_set_aside(self.run.entries)}


class _Standing(NamedTuple):
    """How old a run is, and what git has of it."""

    times: CommitTimes
    written: float | None
    # If git has none of the commits that several of its tasks name: those tasks' ids.
    all_missing: Sequence[str]


def _need(run: PlanRun, task: Task) -> Need | None:
    last = task.review.last_round
    if run.features_since(task) >= _FEATURES_TO_MOVE_ON:
        return None
    if task.state is State.NEEDS_RULING and last:
        # A count that cannot be read is no sign of an open finding, once the controller has gone on to other tasks.
        went_on = any(entry.kind is EntryKind.COMPLETE and entry.line > last.line for entry in run.entries)
        return None if last.open is None and went_on else ruling_due(last, last.open)
    return Need(urgency=Urgency.BLOCKED, reason=f"blocked: {task.blocker}") if task.state is State.BLOCKED else None


def _work(detail: TaskDetail, dispatches: Sequence[Dispatch] | None, written: float | None) -> Work:
    task, report, done = detail.task, detail.task.papers.report, detail.task.completion
    words = [Words(report.path, report.value.text, written=report.modified)] if report.value else []
    if done and task.state is State.COMPLETE:
        complete = Claim(ClaimKind.DONE, f"Task {task.number}: complete", done.line, structured=True)
        words.append(Words(task.ledger_path, done.text, done.line, (complete,), written))
    commits = task.commits if task.state is State.COMPLETE else None
    return Work(
        agents=None if dispatches is None else tuple(dispatches),
        words=tuple(words),
        base=commits.start if commits else "",
        head=commits.head if commits else "",
        commits=(commits.head,) if commits else (),
    )


def _in_git(run: PlanRun, detail: TaskDetail, standing: _Standing, now: float) -> tuple[Finding, ...]:
    """The findings on a task's commits. A ledger that came through git often outlives its branch, which is squashed."""
    found, missing = tuple(span_findings(detail.task, detail.span)), standing.all_missing
    if not any(each.code == COMMIT_MISSING for each in found):
        return found
    is_old = now - (standing.times.written(run.ledger) or now) > JUST_FINISHED_SECONDS
    if (standing.times.is_committed(run.ledger) and (missing or is_old)) or detail.task.id in missing[:-1]:
        return as_notes(found)
    more = f", nor those of {counted(len(missing) - 1, 'earlier task')}" * bool(missing)
    return tuple(each.model_copy(update={"message": each.message + more}) for each in found)


def _task_item(
    run: PlanRun,
    parent: Key,
    detail: TaskDetail,
    standing: _Standing,
    dated: TaskDates | None,
    dispatches: Sequence[Dispatch] | None,
    now: float,
    only: Mapping[Key, Sequence[LogEntry]] | None,
) -> Item:
    task, review, papers = detail.task, detail.task.review, detail.task.papers
    since = min(task.written or 0.0, standing.times.written(run.ledger) or 0.0)
    is_over = run.finished and now - since > JUST_FINISHED_SECONDS
    findings = (*task.findings, *_in_git(run, detail, standing, now))
    if is_over or run.features_since(task) >= _FEATURES_TO_MOVE_ON or idle_days(standing.written, now) is not None:
        findings = as_notes(findings)
    findings += tuple(self_approvals(task, dispatches or ()) if not is_over else ())
    parts, last = round_parts(dispatches or (), len(review.rounds)), review.last_round
    complete = task.state is State.COMPLETE
    filed = [at for source in papers.sources if (at := standing.times.written(source))]
    if dated and standing.times.is_committed(run.ledger):
        dated = dated._replace(at=min(dated.at, since))
    updated = max([*filed, dated.at] if dated else filed, default=None)
    key, need = parent._replace(kind=TASK, id=f"{run.id}/{task.id}"), _need(run, task)
    if only is not None and not (need or is_over) and rests_on_foreign_ruling(task, only.get(key, ())):
        need = Need(urgency=Urgency.RULING, reason="ruled in the ledger, not by you")
    passed_by = run.features_since(task) or task in run.behind or (task.state is State.NEEDS_RULING and not need)
    item = Item(
        key=key,
        title=task.title or f"Task {task.number}",
        path=task.place.path,
        state=task.state,
        tone=Tone.BAD if errors(findings) else TONES[task.state],
        detail=detail,
        need=need,
        burn=burn_of(dispatches, None, now, parts=parts, open_by_round=review.open_by_round) if dispatches else None,
        findings=findings,
        journals=(
            *run.ledger.journal("Ledger"),
            *papers.brief.journal("Brief"),
            *papers.report.journal("Report"),
            *(papers.reviews[-1].journal("Review") if papers.reviews else ()),
        ),
        parent=parent,
        finished=complete and not need and not errors(findings),
        idle=task.state is State.PENDING or bool(passed_by and not complete),
        updated=updated,
        maybe_older=dated is not None and not dated.exact and dated.at > max(filed, default=0.0),
        badge=last.of_cap if last and not complete else "",
        work=_work(detail, dispatches, task.written),
    )
    return item if task.state is State.PENDING else aged(item, standing.written, standing.times, now)


def _details(run: PlanRun, evidence: Evidence | None) -> Iterator[TaskDetail]:
    after = None
    for task in run.tasks:
        span = evidence.spans.get(task.commits) if evidence and task.commits else None
        doubt = (evidence and evidence.doubt) or ""
        yield TaskDetail(task=task, span=None if doubt and span and span.missing else span, doubt=doubt, after=after)
        after = task.commits.head if task.commits else None


def board_items(
    runs: Sequence[PlanRun],
    evidence: Evidence | None,
    ledger: AgentLedger | None,
    root: str,
    now: float,
    only: Mapping[Key, Sequence[LogEntry]] | None = None,
) -> Iterator[Item]:
    """The rows of all runs and tasks. `only` is the log, given when only the cockpit's own decisions count."""
    dispatched = attribute(ledger.dispatches if ledger else (), runs)
    for undated in runs:
        dates = line_dates(undated, evidence.dates.get(undated.folder, {}) if evidence else {})
        run = with_dates(undated, dates)
        key, own = Key(root, HARNESS, PLAN, run.id), dispatched.get((run.id, ""))
        details, times = list(_details(run, evidence)), evidence.times if evidence else CommitTimes()
        checked = {each.task.id: each.span.missing for each in details if each.span}
        all_missing = list(checked) if len(checked) > 1 and all(checked.values()) else []
        standing = _Standing(times, times.written(*run.sources), all_missing)
        tasks = tuple(
            _task_item(
                run,
                key,
                each,
                standing,
                dates.get(each.task.id),
                dispatched.get((run.id, each.task.id), () if ledger else None),
                now,
                only,
            )
            for each in details
        )
        finished = run.finished and not any(errors(each) for each in (run.findings, *(task.findings for task in tasks)))
        finished = finished and not any(task.need for task in tasks)
        counted_tasks, unreadable = run.counted_tasks, run.ledger.problem is not None
        is_over = finished and now - (standing.written or now) > JUST_FINISHED_SECONDS
        agents = (agent for task in tasks if task.work for agent in task.work.agents or ())
        touched = max(filter(None, (standing.written, *(agent.last_active for agent in agents))), default=None)
        item = Item(
            key=key,
            title=run.title,
            path=run.folder,
            state=UNREADABLE if unreadable else "done" if run.finished else "open",
            tone=Tone.BAD if unreadable else Tone.GOOD if finished else Tone.BUSY,
            detail=PlanDetail(run=run, tasks=tasks),
            progress=None
            if unreadable
            else Progress(done=sum(t.completion is not None for t in counted_tasks), total=len(counted_tasks)),
            burn=burn_of(own, None, now) if own else None,
            findings=as_notes(run.findings) if is_over else run.findings,
            journals=(*run.ledger.journal("Ledger"), *run.plan.journal("Plan")),
            finished=finished,
            idle=not tasks,
            updated=times.written(run.ledger),
            work=Work(tuple(own or ())),
        )
        yield aged(item, touched, times, now)
        yield from () if unreadable else tasks
