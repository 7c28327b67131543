"""The one queue through which work is verified in the background, a few checkouts at a time."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from ....models.board import Item, Key
from ....models.errors import BadInput, Refused
from ....models.runs import Ending, Run
from ....models.verifying.findings import VERIFY_UNCHECKED
from ....models.verifying.items import place_of
from ....models.verifying.review import CodePlace, CodeState
from ...workspace.dependencies import lacking_in
from ...workspace.presence_files import announce
from ..backend import Backend
from .cross_runs import cross_run
from .repository import Repository
from .running import AfterRun, Cancelled, NotSetUp, Runner, keep_runs, not_in_scratch

_KEPT_LINES = 2000


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    CANCELLED = "cancelled"


@dataclass(eq=False)
class VerifyJob:
    item: Item
    commands: tuple[str, ...]
    deep: bool = False
    # Run a command even if it has a result for this code.
    again: bool = False
    state: JobState = JobState.QUEUED
    runs: tuple[Run, ...] = ()
    # Why it has no result.
    problem: str = ""
    # The end of what it has printed, and how many lines that were in all.
    output: deque[str] = field(default_factory=lambda: deque(maxlen=_KEPT_LINES))
    printed: int = 0
    cancel: threading.Event = field(default_factory=threading.Event)

    @property
    def is_over(self) -> bool:
        return self.state in (JobState.DONE, JobState.CANCELLED)


def _needs_scratch(code: CodeState, repository: Repository) -> bool:
    """A worktree that lacks one of the links is run in a copy, so that nothing is written in it."""
    home, links = repository.workspace.root, repository.settings.links
    return not code.folder or any((home / name).exists() and not Path(code.folder, name).exists() for name in links)


def commands_to_approve(job: VerifyJob, repository: Repository) -> list[str]:
    """All that the job may run."""
    code = job.item.review.code if job.item.review else None
    in_scratch = job.deep or code is None or _needs_scratch(code, repository)
    return [*(repository.setup_commands if in_scratch else ()), *job.commands]


class VerifyQueue:
    """`on_change` and `on_output` are called from its threads."""

    def __init__(
        self,
        backend: Backend,
        on_change: Callable[[VerifyJob], object] = lambda _job: None,
        on_output: Callable[[VerifyJob, list[str]], object] = lambda _job, _lines: None,
        jobs: int | None = None,
        time_limit: float | None = None,
    ) -> None:
        self._backend, self._on_change, self._on_output = backend, on_change, on_output
        self._time_limit = time_limit or backend.settings.verify.time_limit
        self._pool = ThreadPoolExecutor(jobs or backend.settings.verify.jobs, "verify")
        self._futures: list[Future[None]] = []
        # One for each folder, and one for each pair of code and command.
        self._locks = defaultdict[object, threading.Lock](threading.Lock)
        # Those since the queue was last idle, by item.
        self.jobs: dict[Key, VerifyJob] = {}

    @property
    def is_busy(self) -> bool:
        return not all(job.is_over for job in self.jobs.values())

    def submit(self, jobs: Sequence[VerifyJob]) -> None:
        """An item that is queued or running already is left to that job."""
        kept = self.jobs if self.is_busy else {}
        new = [job for job in jobs if job.item.key not in kept or kept[job.item.key].is_over]
        self.jobs, by_place = kept | {job.item.key: job for job in new}, defaultdict(list)
        for job in new:
            by_place[place_of(job.item)].append(job)
        self._futures = [each for each in self._futures if not each.done()]
        self._futures += (self._pool.submit(self._verify_all, place, own) for place, own in by_place.items())

    def cancel(self) -> None:
        for job in self.jobs.values():
            job.cancel.set()

    def wait(self) -> None:
        for future in wait(self._futures).done:
            future.result()

    def close(self) -> None:
        self.cancel()
        self._pool.shutdown()

    def _verify_all(self, place: CodePlace, jobs: Sequence[VerifyJob]) -> None:
        """Two runs in one folder could trip over each other's files, so they take turns."""
        with self._locks[place.checkout]:
            code, fresh = None, set[str]()
            for job in jobs:
                try:
                    if job.cancel.is_set():
                        raise Cancelled
                    job.state = JobState.RUNNING
                    self._on_change(job)
                    repository = self._backend.repository_of(job.item.key)
                    code = self._verify(job, repository, code or repository.state_of(place), fresh)
                    job.state = JobState.DONE
                except Cancelled:
                    job.state, job.problem, code = JobState.CANCELLED, "cancelled", None
                except Exception as fault:  # a job that died in silence would look as if it still ran
                    known = isinstance(fault, BadInput | Refused | NotSetUp)
                    job.state, job.problem, code = (
                        JobState.DONE,
                        str(fault) if known else f"the cockpit failed: {fault!r}",
                        None,
                    )
                    self._print(job, [f"unchecked: {job.problem}"])
                self._on_change(job)

    def _print(self, job: VerifyJob, lines: list[str]) -> None:
        job.output.extend(lines)
        job.printed += len(lines)
        self._on_output(job, lines)

    def _verify(self, job: VerifyJob, repository: Repository, code: CodeState, fresh: set[str]) -> CodeState | None:
        """`fresh` are the commands just run here. Returns the code's state, unless a run may have changed it."""
        if waiting := repository.records().unapproved(job.commands):
            raise Refused("not-approved", f"`{waiting[0]}` is not approved")
        runner = Runner(repository, lambda lines: self._print(job, lines), job.cancel, self._time_limit)
        runs, afterwards = [], {AfterRun.UNTOUCHED}
        for command in job.commands:
            with self._locks[code.tree, command]:
                run = repository.records().result(code.tree, command)
                if run is None or (command not in fresh and (job.again or self._may_end_otherwise(run))):
                    run = self._run(command, code, runner)
                    afterwards.add(keep_runs(repository, job.item, code, [run], self._backend.clock()))
                    fresh.add(command)
                else:
                    runner.tell(f"$ {command}")
                    runner.tell(f"{run.verdict_line} (this code has been run already)")
            runs.append(run)
        repository.records().keep_asked(job.item.key, job.commands, self._backend.clock())
        job.runs, untouched = tuple(runs), afterwards == {AfterRun.UNTOUCHED}
        if AfterRun.CODE_CHANGED in afterwards:
            job.problem = "its files changed during the run, so the result is not kept"
        self._tell_harness(job, untouched=untouched)
        if job.deep and not job.problem and all(run.passed for run in runs):
            known = repository.records().verification(job.item.key, code.tree, ()).cross
            if job.again or known is None or any(each.code == VERIFY_UNCHECKED for each in known):
                repository.records().keep_cross(
                    job.item.key, code.tree, cross_run(job.item, code, job.commands, runner)
                )
        announce(repository.workspace.locations.state)
        return code if untouched else None

    def _may_end_otherwise(self, run: Run) -> bool:
        return run.could_not_run or (run.ending is Ending.TIMED_OUT and run.seconds < self._time_limit)

    def _run(self, command: str, code: CodeState, runner: Runner) -> Run:
        if not _needs_scratch(code, runner.repository):
            return runner.run([command], Path(code.folder))[0]
        with runner.scratch_of(code) as scratch:
            runner.set_up(scratch)
            run = runner.run_in(scratch, command)
            # A copy of a worktree is at a loss only for what that worktree has.
            if run.failed and lacking_in(scratch.root, [Path(code.folder)] if code.folder else scratch.lenders):
                raise not_in_scratch(scratch, run)
        return run

    def _tell_harness(self, job: VerifyJob, *, untouched: bool) -> None:
        """Its own Verify action may keep a record too."""
        action = self._backend.action_named("verify", job.item)
        if action.acts_on:
            with suppress(Refused):
                request = replace(self._backend.begin(action, job.item), runs=job.runs)
                action.note_runs(replace(request, reread=lambda: job.item) if untouched else request)
