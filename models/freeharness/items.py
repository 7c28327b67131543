"""Changes and tasks as items on the board."""

from collections.abc import Iterator

from harness_cockpit.models.board import UNREADABLE, Detail, Item, Key, Need, Tone, Urgency
from harness_cockpit.models.burn import Burn, Ledger, burn_of
from harness_cockpit.models.findings import Finding, error, errors, info, warning
from harness_cockpit.models.freeharness.attribution import attribute
from harness_cockpit.models.freeharness.brief import Brief
from harness_cockpit.models.freeharness.evidence import Checked, Evidence
from harness_cockpit.models.freeharness.guard import Guarded
from harness_cockpit.models.freeharness.handoff import Handoff, doubts
from harness_cockpit.models.freeharness.journals import Change, Journals, Task
from harness_cockpit.models.freeharness.report import UNFINISHED
from harness_cockpit.models.freeharness.standing import Standing, State
from harness_cockpit.models.freeharness.tasklist import Box
from harness_cockpit.models.wording import counted, one_line

HARNESS, TASK, CHANGE = "freeharness", "task", "change"
STALE = "evaluation-stale"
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


class TaskDetail(Detail):
    state: State
    brief: Brief
    report_path: str
    has_report: bool
    being_written: bool
    handoff: Handoff | None
    standing: Standing
    # None while git is still being asked, and for a task that is no longer checked.
    checked: Checked | None
    in_flight: bool
    # Whether the log shows that the cockpit wrote the evaluation; None until the log is read.
    evaluated_here: bool | None
    members: tuple[str, ...]
    task_list_path: str

    @property
    def guard_problem(self) -> str:
        """Why the guard could not run; empty if it did."""
        if self.handoff is None:
            return "there is no readable handoff"
        if faults := errors(self.handoff.findings):
            return faults[0].message
        return self.checked.problem if self.checked else "git has not answered"

    @property
    def guarded(self) -> Guarded | None:
        return self.checked.guarded if self.checked and not self.guard_problem else None

    @property
    def content_changed(self) -> bool:
        """The task's own files are no longer those that were accepted."""
        judged = self.standing.evaluation.fingerprint if self.standing.evaluation and self.standing.accepted else None
        guarded = self.checked.guarded if self.checked else None
        return judged is not None and guarded is not None and guarded.fingerprint != judged

    def public(self) -> dict[str, object]:
        review, evaluation = self.standing.review, self.standing.evaluation
        return {
            "round": review.last_round.public() if review.last_round else None,
            "open_findings": review.open if review.held else None,
            "ruling": review.ruling.model_dump(exclude={"line"}) if review.ruling else None,
            "evaluation": evaluation
            and {"verdict": evaluation.verdict.value, "reason": evaluation.reason, "by_cockpit": self.evaluated_here},
            "guard": self.guarded and ("failed" if self.guarded.failures else "passed"),
            "tasks": self.members,
            "tier": self.brief.tier or None,
            "class": self.brief.task_class,
            "base": self.brief.base,
            "report": self.report_path,
        }


class BoxRow(Detail):
    box: Box
    task: Key | None = None
    state: State | None = None


class ChangeDetail(Detail):
    rows: tuple[BoxRow, ...]
    task_list_path: str


def _journal_findings(task: Task, now: float) -> Iterator[Finding]:
    yield from (*task.brief_file.problems, *task.report_file.problems, *task.brief.findings)
    if not task.brief_file.exists:
        yield error("brief-missing", f"this review file has no brief: {task.stem}.brief.md", task.report_file.path)
    if task.stale_report:
        yield warning(
            "handoff-stale", "the review file is being rewritten; this is its last whole form", task.stale_report.path
        )
    for finding in task.report_file.value.findings if task.report_file.value else ():
        if finding.code != UNFINISHED or now - (task.report_file.modified or 0) > WRITING_SECONDS:
            yield finding
        elif not task.stale_report:
            yield warning(UNFINISHED, f"still being written: {finding.message}", finding.path, finding.line)
    if task.handoff:
        yield from doubts(task.handoff, task.brief_file.value)


def _closing_findings(task: Task) -> Iterator[Finding]:
    standing, ticked = task.standing, [box for box in task.boxes if box.done]
    if ticked and not standing.may_be_ticked and not task.stale_report:
        lacks = "a finding is open with no ruling" if standing.accepted else "no lead evaluation accepts it"
        lacks = (
            "it changed after its evaluation or review" if standing.accepted and standing.review.open == 0 else lacks
        )
        yield error("ticked-unverified", f"ticked, but {lacks}", task.task_list_path, ticked[0].line)
    elif task.state is State.DONE and not (standing.review.held or standing.review.ruling):
        yield warning("unreviewed", "done with no review on record", task.task_list_path, ticked[0].line)
    elif task.state is State.IN_REVIEW and standing.review.open is None and not standing.review.rounds:
        message = "the review lists no finding that can be read, and does not say that there is none"
        yield warning("review-unclear", message, task.report_file.path)
    elif standing.state in (State.APPROVED, State.RULED) and not standing.accepted:
        yield warning("unevaluated", "no lead evaluation accepts it, so it cannot be closed", task.report_file.path)


def _staleness(detail: TaskDetail) -> Iterator[Finding]:
    evaluation = detail.standing.evaluation
    if evaluation and detail.content_changed and detail.state is not State.HANDED_OFF:
        where = (detail.report_path, evaluation.line)
        if detail.standing.review.open == 0:
            yield warning(STALE, "its files changed after they were accepted", *where)
        else:
            yield info("changed-in-review", "its files changed since the evaluation, as fixes do", *where)


def _need(detail: TaskDetail, stale: bool) -> Need | None:
    review, handoff = detail.standing.review, detail.handoff
    if detail.state is State.NEEDS_RULING and (last := review.last_round):
        still_open = "findings may be" if review.open is None else counted(review.open, "finding")
        return Need(urgency=Urgency.RULING, reason=f"ruling due: {still_open} open at round {last.number}/{last.cap}")
    if detail.state in (State.BLOCKED, State.PARTIAL) and handoff:
        why = handoff.blocked_reason if detail.state is State.BLOCKED else handoff.partial_output
        return Need(urgency=Urgency.BLOCKED, reason=f"{detail.state}: {one_line(why) or 'no reason given'}")
    if stale:
        return Need(urgency=Urgency.EVALUATION, reason="changed since its evaluation")
    if detail.state is State.HANDED_OFF or (
        detail.state in (State.APPROVED, State.RULED) and not detail.standing.accepted
    ):
        return Need(urgency=Urgency.EVALUATION, reason="waiting for an evaluation")
    if detail.state in (State.APPROVED, State.RULED):
        return Need(urgency=Urgency.CLOSING, reason=f"{detail.state}: ready to close")
    return None


def _task_item(task: Task, parent: Key, journals: Journals, evidence: Evidence | None, burn: Burn, now: float) -> Item:
    checked = evidence.checked.get(task.id) if evidence and task.in_flight else None
    evaluation, last = task.standing.evaluation, task.standing.review.last_round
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
        evaluated_here=evaluation.text_digest in evidence.records if evidence and evaluation else None,
        members=task.members,
        task_list_path=task.task_list_path,
    )
    findings = [*(detail.checked.findings if detail.checked else ()), *_journal_findings(task, now)]
    findings += (*journals.clashes.get(task.id, ()), *_closing_findings(task), *_staleness(detail))
    return Item(
        key=Key(parent.root, HARNESS, TASK, task.id),
        parent=parent,
        title=task.brief.title or (task.boxes[0].text if task.boxes else task.stem),
        path=task.brief_file.path if task.brief_file.exists else task.report_file.path,
        state=task.state.value,
        tone=TONES[task.state],
        badge=f"{last.number}/{last.cap}" if last and task.in_flight else "",
        detail=detail,
        need=_need(detail, any(finding.code == STALE for finding in findings)),
        burn=burn,
        findings=tuple(findings),
        journals=(*task.report_file.journal("Journal"), *task.brief_file.journal("Brief")),
        finished=not task.in_flight,
        archived=task.archived,
        updated=task.report_file.modified or task.brief_file.modified,
    )


def _change_item(change: Change, root: str) -> Item:
    task_list, by_line = change.task_list, {box.line: task for task in change.tasks for box in task.boxes}
    rows = tuple(
        BoxRow(box=box, task=Key(root, HARNESS, TASK, task.id), state=task.state)
        if (task := by_line.get(box.line))
        else BoxRow(box=box)
        for box in (task_list.value.boxes if task_list.value else ())
    )
    done = bool(rows) and all(row.box.done for row in rows)
    findings = list(task_list.problems)
    if not change.planned:
        findings.append(warning("change-missing", f"its briefs have no change in openspec/changes/{change.id}"))
    elif change.tasks and not task_list.problem:
        unlisted = (task for task in change.tasks if not task.boxes and task.brief_file.value)
        findings += (
            warning("task-unlisted", f"tasks.md has no box for {task.stem}", task.brief.path) for task in unlisted
        )
    started = change.tasks or any(row.box.done for row in rows)
    return Item(
        key=Key(root, HARNESS, CHANGE, change.id),
        shown_as=None if change.tasks else "openspec",
        title=change.id,
        path=task_list.path if task_list.exists else change.folder,
        state=UNREADABLE if task_list.problem else "done" if done else "open",
        tone=Tone.BAD if task_list.problem else Tone.GOOD if done else Tone.BUSY if started else Tone.WAITING,
        detail=ChangeDetail(rows=rows, task_list_path=task_list.path),
        progress=task_list.value.progress if task_list.value else None,
        findings=tuple(findings),
        journals=task_list.journal("Journal"),
        finished=change.archived or (done and not any(task.in_flight for task in change.tasks)),
        archived=change.archived,
        updated=task_list.modified,
    )


def board_items(
    journals: Journals, evidence: Evidence | None, ledger: Ledger | None, root: str, now: float
) -> Iterator[Item]:
    dispatches = attribute(ledger.dispatches, journals.tasks) if ledger else {}
    for change in journals.changes:
        parent = _change_item(change, root)
        yield parent
        for task in change.tasks:
            ceiling = task.brief.ceiling
            burn = (
                burn_of(dispatches.get(task.id, ()), ceiling, now) if ledger else Burn(ceiling=ceiling, checking=True)
            )
            yield _task_item(task, parent.key, journals, evidence, burn, now)
