"""What the board knows of a task and of a change."""

from ..board import Detail, Key
from ..findings import Finding, errors
from ..tasklist import Box
from .authorship import Authorship
from .brief import Brief
from .claimed_runs import ClaimedRunStatus
from .evaluation import Evaluation
from .evidence import CheckedTask, LastRun
from .guard import GuardResult
from .handoff import Handoff
from .standing import State, TaskStanding


class TaskDetail(Detail):
    state: State
    brief: Brief
    report_path: str
    has_report: bool
    being_written: bool
    handoff: Handoff | None
    standing: TaskStanding
    # None while git is still being asked, and for a task that is no longer checked.
    checked: CheckedTask | None
    in_flight: bool
    authorship: Authorship
    members: tuple[str, ...]
    task_list_path: str
    # What the worker's transcript says of each entry of `tests_run`; None while the transcripts are being read.
    run_status: tuple[ClaimedRunStatus, ...] | None
    # What stands in the way of dispatching it; None once it has been dispatched.
    waits_for: tuple[str, ...] | None
    dispatch_name: str

    @property
    def evaluated_here(self) -> bool | None:
        return self.authorship.evaluated_here

    @property
    def guard_problem(self) -> str:
        """Why the guard could not run; empty if it did."""
        if self.handoff is None:
            return "there is no readable handoff"
        if faults := errors(self.handoff.findings):
            return faults[0].message
        return self.checked.problem if self.checked else "git has not answered"

    @property
    def guarded(self) -> GuardResult | None:
        return self.checked.guarded if self.checked and not self.guard_problem else None

    @property
    def own_return(self) -> Evaluation | None:
        """The lead's return, while it is in force. A worker could forge one, so the log must not contradict it."""
        stands = self.state is State.RETURNED and self.evaluated_here is not False
        evaluation = self.standing.evaluation
        return evaluation if stands and evaluation and evaluation.seal_line else None

    @property
    def last_run(self) -> LastRun | None:
        return self.checked.last_run if self.checked else None

    def differs_from(self, fingerprint: str | None) -> bool:
        guarded = self.checked.guarded if self.checked else None
        return fingerprint is not None and guarded is not None and guarded.fingerprint != fingerprint

    @property
    def content_changed(self) -> bool:
        """Whether the task's files differ from those that were accepted or, with no such record, last verified."""
        evaluation = self.standing.evaluation
        if evaluation and evaluation.fingerprint and self.standing.accepted and self.state is not State.HANDED_OFF:
            return self.differs_from(evaluation.fingerprint)
        at_rest = self.state not in (State.BRIEFED, State.RETURNED, State.PARTIAL, State.BLOCKED)
        # After a return the work was meant to change, until the lead has run Verify on the new handoff.
        run = self.last_run
        answered = (
            evaluation is not None
            and not self.standing.accepted
            and run is not None
            and run.fingerprint == evaluation.fingerprint
        )
        return at_rest and run is not None and not answered and self.differs_from(run.fingerprint)

    @property
    def stale(self) -> bool:
        """Whether the verdict is out of date. While a finding is open, changes are expected and do not count."""
        return self.content_changed and self.standing.review.open == 0

    def public(self) -> dict[str, object]:
        review, evaluation = self.standing.review, self.standing.evaluation
        return {
            "round": review.last_round.public() if review.last_round else None,
            "open_findings": review.open if review.held else None,
            "ruling": review.ruling.model_dump(exclude={"line"}) if review.ruling else None,
            "evaluation": evaluation
            and {"verdict": evaluation.verdict.value, "reason": evaluation.reason, "by_cockpit": self.evaluated_here},
            "guard": self.guarded and self.guarded.result,
            "tests": [
                {**test.model_dump(), "transcript": said}
                for test, said in zip(
                    self.handoff.tests_run if self.handoff else (), self.run_status or (), strict=False
                )
            ],
            "ready": self.waits_for == (),
            "waits_for": self.waits_for,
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
    waits_for: tuple[str, ...] | None = None


class BriefRow(Detail):
    """A brief in flight, as `cockpit task briefs` would judge it."""

    task: Key
    dispatch_name: str
    scope: tuple[str, ...]
    findings: tuple[Finding, ...]
    waits_for: tuple[str, ...] | None


class ChangeDetail(Detail):
    rows: tuple[BoxRow, ...]
    task_list_path: str
    briefs: tuple[BriefRow, ...]
    idle_days: int | None = None

    def public(self) -> dict[str, object]:
        ready = [brief.task.id for brief in self.briefs if brief.waits_for == ()]
        return {"ready": ready, "idle_days": self.idle_days}
