"""Runs commands on one piece of work's code: in its checkout, or in a scratch one."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ....models.board import Item
from ....models.changes import ChangeKind
from ....models.claims.code.paths import is_settings, language
from ....models.runs import DEFAULT_TIME_LIMIT, Ending, Run
from ....models.verifying.findings import outcome_words
from ....models.verifying.review import CodePlace, CodeState
from ...workspace.git import Git, GitError, split_nul
from ...workspace.runner import run_commands
from ...workspace.scratch import Scratch, scratch_checkout
from ...workspace.work_facts import CheckoutFacts
from .repository import Repository

_OFTEN_NEEDED = ("node_modules", ".venv", "venv", "vendor", ".env", "deps", ".bundle")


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

    def set_up(self, scratch: Scratch) -> None:
        """Raises `NotSetUp`."""
        for run in self.run([*filter(None, [self.repository.settings.setup.strip()])], scratch.root):
            if run.exit_status != 0:
                raise NotSetUp(f"the set-up command failed ({run.status}, {run.summary})")

    @contextmanager
    def scratch_of(self, code: CodeState) -> Iterator[Scratch]:
        """A copy of that code, with the settings' links. Raises `NotSetUp`."""
        home = self.repository.workspace.root
        try:
            with scratch_checkout(Git(Path(code.folder or home)), code.head) as scratch:
                scratch.take_from_folder(Path(code.folder), code.uncommitted)
                scratch.link(self.repository.settings.links, [Path(code.folder or home), home])
                yield scratch
        except GitError as problem:
            raise NotSetUp(str(problem)) from None

    def not_in_scratch(self, run: Run) -> NotSetUp:
        lacks = self.what_scratch_lacks()
        return NotSetUp(f"its tests do not pass in a scratch checkout ({outcome_words(run)}){lacks}")

    def what_scratch_lacks(self) -> str:
        """A hint to add to a failure in a scratch checkout; empty if there is none."""
        settings, names = self.repository.settings, []
        with suppress(GitError):
            git = Git(self.repository.workspace.root)
            ignored = split_nul(
                git.read("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
            )
            names = [git.from_root(each.rstrip("/")) for each in ignored]
        usual = [each for each in names if each.rpartition("/")[2] in _OFTEN_NEEDED and each not in settings.links]
        return f"; it lacks {', '.join(usual[:3])}, which `links` or `setup` in the settings can supply" * bool(usual)


def keep_runs(repository: Repository, item: Item, before: CodeState, runs: Sequence[Run], now: float) -> bool:
    """Stores what was run on the code as it was `before`. Returns whether the checkout is still exactly as it was.

    A new file that is no source, and that no agent wrote, is taken for the run's, and does not make its result expire.
    """
    records = repository.records()
    for run in (each for each in runs if each.ending is not Ending.CANCELLED):
        records.keep_result(before.tree, run, now)
    if not before.folder:
        return True
    with suppress(GitError):
        look = CheckoutFacts(Path(before.folder), repository.journals)
        written = {edit.path for agent in (item.work and item.work.agents) or () for edit in agent.activity.edits}
        new = {path: change for path, change in look.dirty.items() if path not in before.uncommitted}
        left = {
            path: change.digest
            for path, change in new.items()
            if change.kind is ChangeKind.ADDED and not (language(path) or is_settings(path))
            if f"{before.folder}/{path}" not in written
        }
        records.keep_left(before.folder, left, now)
        return not new and repository.state_of(CodePlace(before.folder), look=look) == before
    return False
