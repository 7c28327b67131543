"""Changes and tasks as items on the board."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain

from ..board import UNREADABLE, Item, Key, Need, Tone, Urgency
from ..burn import RATE_MINUTES, AgentLedger, Burn, Dispatch
from ..claims.work import Work
from ..findings import Finding, error, info, warning
from ..hooks.items import is_at_work
from ..idle import IDLE, earliest, idle_days, idle_note
from ..overwritten import OVERWRITTEN
from ..rounds import ruling_due
from ..verifying.items import NOBODY
from ..wording import age, one_line
from .attribution import attribute
from .authorship import (
    Authorship,
    KnownAuthors,
    authorship_of,
    file_key,
    writings_by_file,
)
from .claimed_runs import run_status, words_of
from .conduct import conduct_findings, ended_worker, workers
from .detail import BoxRow, BriefRow, ChangeDetail, TaskDetail
from .evidence import CheckedTask, Evidence
from .handoff import doubts
from .journals import Journals, SpecChange, Task
from .readiness import waits_for
from .relevance import for_today
from .report import NO_VERDICT, UNFINISHED
from .spending import silence, silence_after_return, task_burn
from .standing import State
from .summaries import ChangeSummary

HARNESS, TASK, CHANGE = "freeharness", "task", "change"
STALE, CHANGED_IN_REVIEW = "evaluation-stale", "changed-in-review"
NOT_BY_YOU = "accepted in the journal, not by you"
# A half-written handoff that stays so for this many seconds is broken, not being written.
WRITING_SECONDS = 120

TONES = {
    State.BRIEFED: Tone.BUSY,
    State.HANDED_OFF: Tone.ATTENTION,
    State.PARTIAL: Tone.ATTENTION,
    State.BLOCKED: Tone.BAD,
    State.RETURNED: Tone.BUSY,
    State.IN_REVIEW: Tone.BUSY,
    State.NEEDS_RULING: Tone.ATTENTION,
    State.RULED: Tone.ATTENTION,
    State.APPROVED: Tone.ATTENTION,
    State.DONE: Tone.GOOD,
    State.UNREADABLE: Tone.BAD,
}


def _is_ticked_early(task: Task) -> bool:
    return any(box.done for box in task.boxes) and not task.standing.may_be_ticked and not task.stale_report


def _evaluation_is_unread(task: Task) -> bool:
    """Whether the last lead evaluation is in words that give no verdict, so that nothing accepts the task."""
    read = task.standing.evaluation.line if task.standing.evaluation else 0
    findings = task.report.findings if task.report and not task.standing.accepted else ()
    return any(each.code == NO_VERDICT and (each.line or 0) > read for each in findings)


def _journal_findings(task: Task, now: float) -> Iterator[Finding]:
    yield from (*task.brief_file.problems, *task.report_file.problems, *task.brief.findings)
    if not task.brief_file.exists:
        yield error("brief-missing", f"this review file has no brief: {task.stem}.brief.md", task.report_file.path)
    if task.stale_report:
        yield info(
            "handoff-stale", "the review file is being rewritten; this is its last whole form", task.stale_report.path
        )
    for finding in task.report_file.value.findings if task.report_file.value else ():
        if finding.code == NO_VERDICT and _is_ticked_early(task) and _evaluation_is_unread(task):
            continue  # `ticked-unverified` says it
        if finding.code != UNFINISHED or now - (task.report_file.modified or 0) > WRITING_SECONDS:
            yield finding
        elif not task.stale_report:
            yield info(UNFINISHED, f"still being written: {finding.message}", finding.path, finding.line)
    if task.handoff:
        yield from doubts(task.handoff, task.brief_file.value)


def _closing_findings(task: Task) -> Iterator[Finding]:
    standing, ticked = task.standing, [box for box in task.boxes if box.done]
    if _is_ticked_early(task):
        if _evaluation_is_unread(task):
            lacks = "the verdict of its lead evaluation could not be read"
        elif not standing.accepted:
            lacks = "no lead evaluation accepts it"
        elif standing.review.open is None and not standing.review.rounds:
            lacks = "whether its review left a finding open could not be read"
        elif standing.review.open == 0:
            lacks = "it changed after its evaluation or review"
        else:
            lacks = "a finding is open with no ruling"
        yield error("ticked-unverified", f"ticked, but {lacks}", task.task_list_path, ticked[0].line)
    elif task.state is State.DONE and not (standing.review.held or standing.review.ruling):
        yield warning("unreviewed", "done with no review on record", task.task_list_path, ticked[0].line)
    elif task.state is State.IN_REVIEW and standing.review.open is None and not standing.review.rounds:
        message = "could not read whether the review found anything; record a round to say how many are open"
        yield warning("review-unclear", message, task.report_file.path)
    elif standing.state in (State.APPROVED, State.RULED) and not standing.accepted:
        # The queue's row asks for the evaluation.
        yield info("unevaluated", "no lead evaluation accepts it, so it cannot be closed", task.report_file.path)


def _verdict_findings(detail: TaskDetail) -> Iterator[Finding]:
    evaluation = detail.standing.evaluation
    where = (detail.report_path, evaluation.line if evaluation else None)
    if detail.authorship.reversed:
        yield warning(
            "verdict-reversed", "you returned it, and an evaluation that you did not write accepts it", *where
        )
    if detail.stale:
        yield warning(STALE, "its files changed after you judged them", *where)
    elif detail.content_changed:
        yield info(CHANGED_IN_REVIEW, "its files changed since the evaluation, as fixes do", *where)


def _witnesses(task: Task, burn: Burn) -> list[Dispatch]:
    """The dispatches whose runs count for this handoff. A fix that is still under way did not make it."""
    written = task.report_file.modified or 0.0
    fixing = task.state in (State.RETURNED, State.IN_REVIEW, State.NEEDS_RULING, State.RULED)
    return [each for each in burn.dispatches if not fixing or each.ended or (each.started or 0.0) <= written]


def _work(task: Task, checked: CheckedTask | None, burn: Burn) -> Work:
    guarded = checked.guarded if checked else None
    # With no handoff yet, a change outside its scope may be one that it is about to claim.
    strays = (each.change for each in guarded.excused if each.unexplained) if guarded and task.handoff else ()
    return Work(
        agents=None if burn.checking else tuple(workers(_witnesses(task, burn))),
        words=tuple(words_of(task.report)),
        checkout=checked.checkout if checked else "",
        base=checked.base if checked else "",
        changes=guarded.charged if guarded else (),
        unexplained=tuple(strays),
        verify=task.brief.verify,
        branch=checked.only_on_branch if checked else "",
    )


def _transcript_findings(task: Task, checked: CheckedTask | None, burn: Burn) -> Iterator[Finding]:
    if task.in_flight and burn.dispatches:
        asked, since = task.report is not None and task.report.records_ask, checked.digest_since if checked else None
        yield from conduct_findings(burn.dispatches, brief_path=task.brief.path, recorded_ask=asked, digest_since=since)


def _answered(finding: Finding, detail: TaskDetail) -> Finding:
    """The finding, marked as answered if the lead's return names it. An overwritten decision never is."""
    if detail.own_return and finding.code != OVERWRITTEN and detail.own_return.names(finding):
        return finding.model_copy(update={"answered": True})
    return finding


def judged_task(item: Item) -> Item:
    """Updates a task's item after the claims engine has added its findings and the main sessions that worked on it."""
    detail, agents = item.detail, (item.work and item.work.agents) or ()
    if not isinstance(detail, TaskDetail):
        return item
    if detail.handoff and any(agent.started_in == agent.id for agent in agents):
        told = tuple(run_status(test, agents, item.checkout) for test in detail.handoff.tests_run)
        detail = detail.model_copy(update={"run_status": told})
    findings = tuple(_answered(finding, detail) for finding in item.findings)
    # A main session that has taken the task on is known only now.
    if item.idle and any(agent.started_in == agent.id and not (agent.ended or agent.turn.said) for agent in agents):
        item, findings = item.model_copy(update={"idle": False}), tuple(each for each in findings if each != NOBODY)
    return item.model_copy(update={"detail": detail, "findings": findings})


def _not_by_you(detail: TaskDetail) -> str:
    """Why a verdict that someone else wrote does not take the task off the queue."""
    authorship, evaluation = detail.authorship, detail.standing.evaluation
    if authorship.reversed:
        return f"you returned it; {NOT_BY_YOU}"
    if detail.state is State.HANDED_OFF or not (authorship.copied or authorship.uncounted):
        return ""
    if evaluation is None or detail.evaluated_here:
        return f"{detail.state} in the journal, not by you"
    return NOT_BY_YOU if detail.standing.accepted else "returned in the journal, not by you"


def _is_abandoned(detail: TaskDetail, burn: Burn, now: float) -> bool:
    """Whether it is returned, and no worker is known to be running."""
    return (
        detail.state is State.RETURNED
        and not burn.checking
        and not any(is_at_work(each, now) for each in workers(burn.dispatches))
    )


def _need(detail: TaskDetail, burn: Burn, written: float | None, now: float) -> Need | None:
    review, handoff = detail.standing.review, detail.handoff
    if detail.state is State.NEEDS_RULING and (last := review.last_round):
        return ruling_due(last, review.open)
    if detail.state in (State.BLOCKED, State.PARTIAL) and handoff:
        why = handoff.blocked_reason if detail.state is State.BLOCKED else handoff.partial_output
        return Need(urgency=Urgency.BLOCKED, reason=f"{detail.state}: {one_line(why) or 'no reason given'}")
    if detail.stale:
        return Need(urgency=Urgency.EVALUATION, reason="changed since you judged it")
    if reason := _not_by_you(detail):
        return Need(urgency=Urgency.EVALUATION, reason=reason)
    settled = detail.state in (State.APPROVED, State.RULED)
    if detail.state is State.HANDED_OFF or (settled and not detail.standing.accepted):
        return Need(urgency=Urgency.EVALUATION, reason="waiting for an evaluation")
    if settled:
        whose = f"{NOT_BY_YOU}; " * (detail.evaluated_here is False)
        return Need(urgency=Urgency.CLOSING, reason=f"{whose}{detail.state}: ready to close")
    if detail.state in (State.BRIEFED, State.UNREADABLE) and not detail.handoff and ended_worker(burn.dispatches):
        return Need(urgency=Urgency.QUIET, reason="its worker ended with no valid handoff: recover it")
    if detail.own_return and _is_abandoned(detail, burn, now) and detail.differs_from(detail.own_return.fingerprint):
        return Need(urgency=Urgency.EVALUATION, reason="changed since you returned it")
    if detail.own_return:
        seconds = silence_after_return(burn, written or 0.0, now)
        return Need(urgency=Urgency.QUIET, reason=f"returned, and quiet for {age(seconds)}") if seconds else None
    if detail.state in (State.BRIEFED, State.RETURNED) and (seconds := silence(burn, now)):
        return Need(urgency=Urgency.QUIET, reason=f"quiet for {age(seconds)}, with no handoff")
    return None


def _task_item(
    task: Task,
    parent: Key,
    journals: Journals,
    evidence: Evidence | None,
    burn: Burn,
    authorship: Authorship,
    waits: tuple[str, ...] | None,
    now: float,
    *,
    idle: bool,
) -> Item:
    checked = evidence.checked.get(task.id) if evidence and task.in_flight else None
    last = task.standing.review.last_round
    tests, checkout = task.handoff.tests_run if task.handoff else (), (checked and checked.checkout) or parent.root
    detail = TaskDetail(
        state=task.state,
        brief=task.brief,
        report_path=task.report_file.path,
        has_report=task.report_file.value is not None,
        being_written=task.report_file.value is not None and task.report_file.value.unfinished,
        handoff=task.handoff,
        standing=task.standing,
        checked=checked if checked and checked.claim == task.claim else None,
        in_flight=task.in_flight,
        authorship=authorship,
        members=task.members,
        task_list_path=task.task_list_path,
        run_status=None
        if burn.checking
        else tuple(run_status(test, _witnesses(task, burn), checkout) for test in tests),
        waits_for=waits,
        dispatch_name=task.dispatch_name,
    )
    findings = [*authorship.self_approved, *(detail.checked.findings if detail.checked else ())]
    findings += _journal_findings(task, now)
    findings += (*journals.clashes.get(task.id, ()), *_closing_findings(task), *_verdict_findings(detail))
    findings += _transcript_findings(task, checked, burn)
    abandoned = _is_abandoned(detail, burn, now)
    findings += [NOBODY] if abandoned else []
    # A worker can tick its own box too.
    finished = task.archived or not (task.in_flight or authorship.disputed)
    findings = for_today(findings, finished=finished, old=idle or task.archived)
    return Item(
        key=Key(parent.root, HARNESS, TASK, task.id),
        parent=parent,
        title=task.brief.title or (task.boxes[0].text if task.boxes else task.stem),
        path=task.brief_file.path if task.brief_file.exists else task.report_file.path,
        state=task.state.value,
        tone=TONES[task.state],
        badge=last.of_cap if last and task.in_flight else "ready" if waits == () else "",
        to_copy=detail.dispatch_name,
        detail=detail,
        need=_need(detail, burn, task.report_file.modified, now),
        burn=burn,
        findings=tuple(_answered(finding, detail) for finding in findings),
        journals=(*task.report_file.journal("Journal"), *task.brief_file.journal("Brief")),
        finished=finished,
        archived=task.archived,
        idle=abandoned or (idle and not finished),
        updated=task.report_file.modified or task.brief_file.modified,
        work=_work(task, checked, burn) if task.in_flight else None,
    )


def _change_item(
    change: SpecChange, journals: Journals, waits: Mapping[str, tuple[str, ...] | None], root: str, days: int | None
) -> Item:
    task_list, by_box = change.task_list, {box: task for task in change.tasks for box in task.boxes}
    rows = tuple(
        BoxRow(box=box, task=Key(root, HARNESS, TASK, task.id), state=task.state, waits_for=waits[task.id])
        if (task := by_box.get(box))
        else BoxRow(box=box)
        for box in (task_list.value.boxes if task_list.value else ())
    )
    briefs = tuple(
        BriefRow(
            task=Key(root, HARNESS, TASK, task.id),
            dispatch_name=task.dispatch_name,
            scope=task.brief.scope,
            findings=(*task.brief_file.problems, *task.brief.findings, *journals.clashes.get(task.id, ())),
            waits_for=waits[task.id],
        )
        for task in change.tasks
        if task.in_flight
    )
    done = change.is_done
    finished = change.archived or (done and not change.in_flight)
    days = None if finished else days
    findings = list(task_list.problems)
    if not change.planned:
        findings.append(warning("change-missing", f"its briefs have no change in openspec/changes/{change.id}"))
    elif change.tasks and not task_list.problem:
        unlisted = (task for task in change.tasks if not task.boxes and task.brief_file.value)
        findings += (
            warning("task-unlisted", f"tasks.md has no box for {task.stem}", task.brief.path) for task in unlisted
        )
    findings = for_today(findings, finished=change.archived, old=change.archived)
    findings += [idle_note(days)] if days else []
    started = not days and (change.tasks or any(row.box.done for row in rows))
    return Item(
        key=Key(root, HARNESS, CHANGE, change.id),
        shown_as=None if change.tasks else "openspec",
        title=change.id,
        path=task_list.path if task_list.exists else change.folder,
        state=UNREADABLE if task_list.problem else "done" if done else "open",
        tone=Tone.BAD if task_list.problem else Tone.GOOD if done else Tone.BUSY if started else Tone.WAITING,
        detail=ChangeDetail(rows=rows, briefs=briefs, task_list_path=task_list.path, idle_days=days),
        badge=IDLE if days else "",
        idle=bool(days),
        progress=task_list.value.progress if task_list.value else None,
        findings=tuple(findings),
        journals=task_list.journal("Journal"),
        finished=finished,
        archived=change.archived,
        updated=task_list.modified,
        # With a `Work`, the lead's session shows on this item.
        work=Work() if change.tasks else None,
    )


class _Drawing:
    """One board's items. Finished work far outnumbers the rest, so its items are made once and kept."""

    def __init__(
        self,
        journals: Journals,
        evidence: Evidence | None,
        ledger: AgentLedger | None,
        root: str,
        now: float,
        known: KnownAuthors,
    ) -> None:
        self._known = known
        self._writings = writings_by_file((*ledger.dispatches, *ledger.sessions)) if ledger else {}
        self._journals, self._evidence, self._ledger, self._root, self._now = journals, evidence, ledger, root, now
        self._dispatches = attribute(ledger.dispatches, journals.changes) if ledger else {}
        self._by_change: dict[str, list[Dispatch]] = defaultdict(list)
        for task, own in self._dispatches.items():
            self._by_change[task.rpartition("/")[0]] += own
        # Work in its scope shows that a task is running, where there is no transcript to say so.
        checked = evidence.checked.items() if evidence else ()
        self._started = {*self._dispatches, *(task for task, each in checked if each.guarded and each.guarded.own)}

    def _inputs(self, dispatches: Sequence[Dispatch]) -> tuple[object, ...]:
        """All that a finished task's item depends on, beyond the task."""
        burning = any(self._now - (each.last_active or 0) < 60 * (RATE_MINUTES + 1) for each in dispatches)
        return (dispatches, burning and self._now // 60, self._ledger is None)

    @cached_property
    def _on_record(self) -> set[str]:
        """The changes for whose tasks the log has an entry, or a transcript a verdict."""
        return {name.rpartition("/")[0] for name in (*self._writings, *(self._known.log or ()))}

    def _summarised(self, change: SpecChange, summary: ChangeSummary) -> Item:
        briefed, known = summary.head.briefed, self._known
        dispatches = self._by_change.get(briefed, ())
        due = any((each.last_active or 0.0) >= known.recent_from for each in dispatches) or (
            not change.archived and summary.may_be_disputed(known, on_record=briefed in self._on_record)
        )
        ids = (f"{briefed}/{name.stem}" for name in change.names) if dispatches else ()
        own = {task: self._dispatches[task] for task in ids if task in self._dispatches}
        return change.drawn.of((own, due), lambda: summary.item(own, due=due))

    def _idle_days(self, change: SpecChange, dispatches: Sequence[Dispatch]) -> int | None:
        if not change.live_folders:
            return None
        touched = self._evidence.touched if self._evidence else {}
        times = [earliest(touched.get(folder), modified) for folder, modified in change.live_folders.items()]
        return idle_days(max(filter(None, (*times, *(d.last_active for d in dispatches))), default=None), self._now)

    def items(self, change: SpecChange) -> list[Item]:
        if change.summary:
            return [self._summarised(change, change.summary)]
        dispatches = self._by_change.get(change.tasks[0].change, ()) if change.tasks else ()
        days = self._idle_days(change, dispatches)
        if change.in_flight:
            return self._items(change, days)
        inputs = (self._inputs(dispatches), self._known, sum(map(len, self._writings.values())), days)
        return change.drawn.of(inputs, partial(self._items, change, days))

    def _items(self, change: SpecChange, days: int | None) -> list[Item]:
        waits = {task.id: waits_for(task, change, self._journals, self._started) for task in change.tasks}
        parent = _change_item(change, self._journals, waits, self._root, days)
        items = [parent]
        for task in change.tasks:
            dispatches, authorship = self._dispatches.get(task.id, ()), self._authorship(task)
            make = partial(self._item, task, parent.key, authorship, waits[task.id], bool(days))
            inputs = (self._inputs(dispatches), authorship, self._journals.clashes.get(task.id), parent.key, bool(days))
            items.append(make() if task.in_flight else task.drawn.of(inputs, make))
        if parent.finished and not all(item.finished for item in items):
            items[0] = parent.model_copy(update={"finished": False})
        return items

    def _authorship(self, task: Task) -> Authorship:
        """Who wrote the task's verdicts. A dispute over work that was closed long ago is ignored."""
        writings = self._writings.get(file_key(task.report_file.path), ())
        found = authorship_of(
            task, self._known, workers(self._dispatches.get(task.id, ())) if writings else (), writings
        )
        if task.in_flight or not found.disputed or (task.report_file.modified or 0.0) >= self._known.recent_from:
            return found
        return Authorship(evaluated_here=found.evaluated_here)

    def _item(self, task: Task, parent: Key, authorship: Authorship, waits: tuple[str, ...] | None, idle: bool) -> Item:
        checking = Burn(ceiling=task.brief.ceiling, checking=True) if self._ledger is None else None
        burn = checking or task_burn(task, self._dispatches.get(task.id, ()), self._now)
        return _task_item(task, parent, self._journals, self._evidence, burn, authorship, waits, self._now, idle=idle)


def board_items(
    journals: Journals,
    evidence: Evidence | None,
    ledger: AgentLedger | None,
    root: str,
    now: float,
    known: KnownAuthors,
) -> Iterator[Item]:
    return chain.from_iterable(map(_Drawing(journals, evidence, ledger, root, now, known).items, journals.changes))
