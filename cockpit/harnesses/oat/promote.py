"""The action that promotes a brief or a goal to quick mode."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from harness_cockpit.cockpit.core.action import Action, Request, Shortcut
from harness_cockpit.cockpit.harnesses.oat.commits import resolve_commits
from harness_cockpit.cockpit.harnesses.oat.reading import MARKERS, board_path, users_root
from harness_cockpit.cockpit.workspace.git import GitError
from harness_cockpit.cockpit.workspace.workspace import Workspace, find_root
from harness_cockpit.models.board import Item, Key
from harness_cockpit.models.edits import Plan
from harness_cockpit.models.errors import BadInput
from harness_cockpit.models.forms import YES, Fact, FieldKind, FormField
from harness_cockpit.models.oat.evidence import Evidence
from harness_cockpit.models.oat.items import HARNESS, KIND, ProjectDetail, item_of
from harness_cockpit.models.oat.project import Project
from harness_cockpit.models.oat.scopes import STATE, Home, Scope
from harness_cockpit.models.oat.state import Mode
from harness_cockpit.models.wording import listed

if TYPE_CHECKING:
    from harness_cockpit.models.oat.promotion.refusals import Candidate

# Plain text, so that another target is OAT's own refusal and not a usage error.
_TO = FormField(name="to", label="Target", help="The mode to promote to: quick.")
_COMMIT = FormField(
    name="commit", label="Commit", help="Commit the files that it writes.", kind=FieldKind.SWITCH, required=False
)


def _project(item: Item) -> Project:
    assert isinstance(item.detail, ProjectDetail)
    return item.detail.project


def _named_folder(argument: str) -> Path | None:
    """A bare name is a slug, even beside a source folder of that name, unless the folder is a project."""
    is_path = "/" in argument or argument in (".", "..") or os.path.lexists(Path(argument, STATE))
    return Path(os.path.realpath(argument)) if argument and is_path and os.path.isdir(argument) else None  # noqa: PTH112


def _resolved(workspace: Workspace, shas: set[str]) -> Mapping[str, str | None]:
    try:
        return resolve_commits(workspace.git(), shas) if shas else {}
    except GitError:
        return {}


class Promote(Action):
    """Has no `refusal`: the reasons have an order, which starts with the target that only `plan` is given."""

    name = "promote"
    title = "Promote to quick"
    help = "Promote an OAT brief or goal project to quick mode. PROJECT is a folder or a slug."
    argument = "PROJECT"
    acts_on = (HARNESS, KIND)
    shortcuts = (Shortcut("promote", "P", "promote", "Promote a brief project to quick", values={"to": "quick"}),)
    fields = (_TO, _COMMIT)

    def is_due(self, item: Item) -> bool:
        project = _project(item)
        between_milestones = project.mode is Mode.GOAL and project.state.milestone_status == "delivered"
        return (project.mode is Mode.BRIEF or between_milestones) and not (project.finished or project.has_archive)

    def form_fields(self, request: Request) -> Sequence[FormField]:
        return () if _project(request.item).home.scope is Scope.LOCAL else (_COMMIT,)

    def _examine(self, request: Request) -> "Candidate":
        from harness_cockpit.models.oat.promotion.refusals import examine

        workspace, target = request.workspace, request.value("to") or Mode.QUICK
        return examine(_project(request.item).home, target, workspace.read, lambda shas: _resolved(workspace, shas))

    def facts(self, request: Request) -> Sequence[Fact]:
        from harness_cockpit.models.oat.promotion.planning import promotion_facts

        candidate = self._examine(request)
        self._plan(candidate, request)  # for the refusals that only writing the texts brings out
        return promotion_facts(candidate)

    def plan(self, request: Request) -> Plan:
        return self._plan(self._examine(request), request)

    def _plan(self, candidate: "Candidate", request: Request) -> Plan:
        from harness_cockpit.models.oat.promotion.planning import promotion_plan

        plan = promotion_plan(candidate, request.workspace.read, request.now, commit=request.value("commit") == YES)
        folder = Path(candidate.home.folder)
        outside_by_choice = users_root() is not None and folder.is_absolute()
        return plan.model_copy(update={"also_writable": str(folder.parent)}) if outside_by_choice else plan

    def start_folder(self, argument: str) -> Path:
        """A project that is kept outside its repository cannot lead back to it."""
        folder, root = _named_folder(argument), Path(users_root() or "")
        if folder is None or (root.is_absolute() and folder.parent.parent == root.resolve().parent):
            return Path.cwd()
        return folder if os.path.lexists(find_root(folder, MARKERS) / MARKERS[0]) else Path.cwd()

    def resolve(self, argument: str, items: Sequence[Item], workspace: Workspace) -> Item:
        folder = _named_folder(argument)
        if folder is None:
            return super().resolve(argument, items, workspace)
        own = [item for item in items if self.concerns(item)]
        found = [item for item in own if Path(os.path.realpath(workspace.root / item.path)) == folder]
        if len(found) > 1:
            raise BadInput(f"{argument} is ambiguous: {listed([item.path for item in found])}")
        # A folder that is on no board is still examined, so that it is refused for the reason that OAT gives.
        stray = Project(home=Home(folder=board_path(workspace.root, folder), scope=None))
        return found[0] if found else item_of(stray, Key(str(workspace.root), HARNESS, KIND, folder.name), Evidence())
