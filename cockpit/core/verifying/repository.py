"""One repository with all its worktrees, as verifying and landing see it."""

import os
from collections.abc import Sequence
from pathlib import Path

from ....models.board import Item
from ....models.settings import RepositorySettings, Settings
from ....models.verifying.review import CodePlace, CodeState
from ...workspace.branches import branches_where
from ...workspace.code_state import state_of
from ...workspace.git import Git
from ...workspace.store import Store
from ...workspace.work_facts import CheckoutFacts
from ...workspace.workspace import Workspace
from ...workspace.worktrees import main_of, repository_of
from .records import VerifyRecords

# Work that is done on one of these is where it belongs. A feature branch is merged into the first that there is.
_TRUNKS = ("develop", "main", "master", "trunk")


class Repository:
    def __init__(self, workspaces: Sequence[Workspace], journals: Sequence[str], settings: Settings) -> None:
        self.checkouts = [str(each.root) for each in workspaces]
        self.workspace = workspaces[self.checkouts.index(main_of(self.checkouts))]
        # The same from every worktree.
        self.name, self.journals = repository_of(self.workspace.root), journals
        self._store = Store(self.workspace.locations.state, Path(self.name))
        named = {os.path.realpath(Path.home() / os.path.expanduser(k)): v for k, v in settings.repository.items()}  # noqa: PTH111
        own = (named[each] for each in (str(self.workspace.root), *self.checkouts) if each in named)
        self.settings = next(own, RepositorySettings.model_construct())

    def records(self) -> VerifyRecords:
        return VerifyRecords(self._store)

    def usual_commands(self, item: Item) -> tuple[str, ...]:
        """Its brief's, else the settings'."""
        return (item.work and item.work.verify) or tuple(filter(None, [self.settings.verify.strip()]))

    @property
    def setup_commands(self) -> list[str]:
        return [self.settings.setup.strip()] if self.settings.setup.strip() else []

    def target(self, git: Git) -> str:
        """The branch that work lands on. Empty if the main checkout is on none."""
        return self.settings.target or git.main_branch() or ""

    def _trunk_for(self, branch: str, look: CheckoutFacts | None) -> str:
        """Where the main checkout's branch is to be merged. Empty if that is no feature branch."""
        if branch in ("", self.settings.target) or (branch in _TRUNKS and not self.settings.target):
            return ""
        branches = branches_where(look.git if look else Git(self.workspace.root))
        return self.settings.target or next((each for each in _TRUNKS if each in branches), "")

    def state_of(
        self,
        place: CodePlace,
        records: VerifyRecords | None = None,
        look: CheckoutFacts | None = None,
        *,
        with_tree: bool = True,
    ) -> CodeState:
        """Raises `GitError` and `StoreError`."""
        left = (records or self.records()).run_files_in(place.checkout)
        code = state_of(place, self.workspace.root, self.journals, left, look, with_tree=with_tree)
        return code if code.is_separate else code._replace(trunk=self._trunk_for(code.branch, look))
