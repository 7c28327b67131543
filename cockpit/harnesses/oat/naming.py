"""What all of OAT's actions and commands share: `PROJECT` is a folder or a slug."""

import os
import time
from collections.abc import Sequence
from pathlib import Path

from ....models.oat.detail import ProjectDetail
from ....models.oat.evidence import Evidence
from ....models.oat.items import HARNESS, KIND, item_of
from ....models.oat.project import Project
from ....models.oat.scopes import STATE, Home
from ...api import Action, BadInput, Item, Key, Lost, Workspace, listed
from ...workspace.workspace import find_root
from . import HOME
from .reading import board_path, users_root


def project_of(item: Item) -> Project:
    return ProjectDetail.of(item).project


def _named_folder(argument: str) -> Path | None:
    """The folder that the argument names, or None for a slug. A bare name is a slug unless that folder is a project."""
    is_path = "/" in argument or argument in (".", "..") or os.path.lexists(Path(argument, STATE))
    return Path(os.path.realpath(argument)) if argument and is_path and os.path.isdir(argument) else None  # noqa: PTH112


class ProjectAction(Action):
    argument = "PROJECT"
    acts_on = (HARNESS, KIND)

    def misses(self, lost: Lost, item: Item) -> bool:
        return lost.taken_back

    def start_folder(self, argument: str) -> Path:
        """The named project folder, or the current folder if the project is kept outside its repository."""
        folder, root = _named_folder(argument), Path(users_root() or "")
        if folder is None or (root.is_absolute() and folder.parent.parent == root.resolve().parent):
            return Path.cwd()
        return folder if os.path.lexists(find_root(folder, [HOME]) / HOME) else Path.cwd()

    def resolve(self, argument: str, items: Sequence[Item], workspace: Workspace) -> Item:
        folder = _named_folder(argument)
        if folder is None:
            return super().resolve(argument, items, workspace)
        found = [item for item in items if Path(os.path.realpath(Path(item.key.root, item.path))) == folder]
        if len(found) > 1:
            raise BadInput(f"{argument} is ambiguous: {listed([item.path for item in found])}")
        # A folder that is on no board is still examined, so that it is refused for the reason that OAT gives.
        stray = Project(home=Home(folder=board_path(workspace.root, folder), scope=None))
        return (
            found[0]
            if found
            else item_of(stray, Key(str(workspace.root), HARNESS, KIND, folder.name), Evidence(), time.time())
        )
