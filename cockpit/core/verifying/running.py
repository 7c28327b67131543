"""Runs commands on one piece of work's code: in its checkout, or in a scratch one."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from ....models.board import Item
from ....models.changes import ChangeKind
from ....models.claims.code.paths import is_settings, language
from ....models.runs import DEFAULT_TIME_LIMIT, NOT_EXECUTABLE, Ending, Run
from ....models.verifying.dependencies import advice_on
from ....models.verifying.findings import outcome_words
from ....models.verifying.review import CodePlace, CodeState
from ...workspace.dependencies import lacking_in
from ...workspace.git import Git, GitError
from ...workspace.runner import run_commands
from ...workspace.scratch import Scratch, scratch_checkout
from ...workspace.work_facts import CheckoutFacts
from ...workspace.worktrees import checkout_top
from .repository import Repository


class NotSetUp(Exception):
    """A scratch checkout could not be made ready, so no test was run."""


class Cancelled(Exception):
    pass


@dataclass(frozen=True)
class Runner:
    """How commands are run, and where their output goes."""

    repository: Repository
    on_output: Callable[[list[str]], object] = lambda _lines: None
    cancel: threading.Event = field(default_factory=threading.Event)
    time_limit: float = DEFAULT_TIME_LIMIT

    def tell(self, line: str) -> None:
        self.on_output([line])

    def run(self, commands: Sequence[str], folder: Path) -> tuple[Run, ...]:
        """Raises `Cancelled`."""
        runs = run_commands(
            commands,
            folder,
            self.on_output,
            on_start=lambda command: self.tell(f"$ {command}"),
            on_end=lambda run: self.tell(run.verdict_line),
            cancel=self.cancel,
            time_limit=self.time_limit,
            checkouts=self.repository.checkouts,
        )
        if any(run.ending is Ending.CANCELLED for run in runs):
            raise Cancelled
        return runs

    def run_in(self, scratch: Scratch, command: str) -> Run:
        """A command that names a checkout would test that one, so it is pointed at the scratch. Raises `Cancelled`."""
        tops = filter(None, (checkout_top(Path(each)) for each in self.repository.checkouts))
        try:
            redirected = scratch.redirected(command, tops)
        except GitError as problem:
            return Run(command=command, exit_status=NOT_EXECUTABLE, last_line=str(problem))
        return self.run([redirected], scratch.root)[0].model_copy(update={"command": command})

    def set_up(self, scratch: Scratch) -> None:
        """Raises `NotSetUp`."""
        if waiting := self.repository.records().unapproved(self.repository.setup_commands):
            raise NotSetUp(f"the set-up command `{waiting[0]}` is not approved")
        for run in self.run(self.repository.setup_commands, scratch.root):
            if run.exit_status != 0:
                raise NotSetUp(f"the set-up command failed ({run.status}, {run.summary})")

    @contextmanager
    def scratch_of(self, code: CodeState, lenders: Sequence[Path] = ()) -> Iterator[Scratch]:
        """A copy of that code, with the settings' links: its own, else the main checkout's, else a lender's.

        Raises `NotSetUp`.
        """
        home = self.repository.workspace.root
        try:
            with scratch_checkout(Git(Path(code.folder or home)), code.head) as scratch:
                scratch.take_from_folder(Path(code.folder), code.uncommitted)
                scratch.link(
                    self.repository.settings.links, [*dict.fromkeys((Path(code.folder or home), home, *lenders))]
                )
                yield scratch
        except GitError as problem:
            raise NotSetUp(str(problem)) from None


def what_it_lacks(scratch: Scratch) -> str:
    """A hint to add to a failure in a scratch checkout; empty if there is none."""
    return advice_on(lacking_in(scratch.root, scratch.lenders))


def not_in_scratch(scratch: Scratch, run: Run) -> NotSetUp:
    lacks = "" if run.could_not_run else what_it_lacks(scratch)
    return NotSetUp(f"its tests do not pass in a scratch checkout ({outcome_words(run)}){lacks}")


def _note_new_files(repository: Repository, item: Item, before: CodeState, look: CheckoutFacts, now: float) -> bool:
    """A new file that is not source, and that no agent wrote, is taken for the run's. Returns whether there is any."""
    written = {edit.path for agent in (item.work and item.work.agents) or () for edit in agent.activity.edits}
    new = (change for path, change in look.dirty.items() if path not in before.uncommitted)
    left = {
        change.path: change.digest
        for change in new
        if change.kind is ChangeKind.ADDED and not (language(change.path) or is_settings(change.path))
        if f"{before.folder}/{change.path}" not in written
    }
    repository.records().keep_run_files(before.folder, left, now)
    return bool(left)


class AfterRun(Enum):
    UNTOUCHED = auto()
    # The run left files, and the code is as it was.
    FILES_ADDED = auto()
    CODE_CHANGED = auto()


def keep_runs(repository: Repository, item: Item, before: CodeState, runs: Sequence[Run], now: float) -> AfterRun:
    """Stores the results, unless the code changed while they ran: then nobody knows which code they are of."""
    after = AfterRun.UNTOUCHED
    if before.folder:
        look = CheckoutFacts(Path(before.folder), repository.journals)
        after = AfterRun.FILES_ADDED if _note_new_files(repository, item, before, look, now) else after
        if repository.state_of(CodePlace(before.folder), look=look).tree != before.tree:
            return AfterRun.CODE_CHANGED
    for run in (each for each in runs if each.ending is not Ending.CANCELLED):
        repository.records().keep_result(before.tree, run, now)
    return after
