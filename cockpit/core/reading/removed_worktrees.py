"""Worktrees that held work on which the lead decided, and that git has forgotten since."""

import os
from contextlib import suppress

from ....models.verifying.verdict import JUDGED, LeadVerdict
from ...workspace.store import StoreError
from ...workspace.workspace import Workspace
from ...workspace.worktrees import repository_of


def removed_worktrees(workspace: Workspace) -> dict[str, str]:
    """The branch of each, by its folder."""
    entries = []
    with suppress(StoreError):  # the board says that the store is out of order
        entries = workspace.store.log_of_repository(repository_of(workspace.root))
    verdicts = (LeadVerdict.of(entry) for entry in entries if JUDGED in entry.fields)
    return {each.checkout: each.branch for each in verdicts if each.branch and not os.path.lexists(each.checkout)}
