"""The action that promotes a brief or a goal to quick mode."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ....models.oat.goal import DELIVERED
from ....models.oat.scopes import Scope
from ....models.oat.state import Mode
from ...api import (
    YES,
    Fact,
    FieldKind,
    FormField,
    GitError,
    Item,
    Plan,
    Request,
    Shortcut,
    Workspace,
    resolve_commits,
)
from .naming import ProjectAction, project_of
from .reading import users_root

if TYPE_CHECKING:
    from ....models.oat.promotion.refusals import Candidate

# Plain text, so that another target is OAT's own refusal and not a usage error.
_TO = FormField(name="to", label="Target", help="The mode to promote to: quick.")
_COMMIT = FormField(
    name="commit", label="Commit", help="Commit the files that it writes.", kind=FieldKind.SWITCH, required=False
)


def _resolved(workspace: Workspace, shas: set[str]) -> Mapping[str, str | None]:
    try:
        return resolve_commits(workspace.git(), shas) if shas else {}
    except GitError:
        return {}


class Promote(ProjectAction):
    """Promotes a project. It has no `refusal`: reasons are checked in order, and the first needs `plan`'s target."""

    name = "promote"
    title = "Promote to quick"
    help = "Promote an OAT brief or goal project to quick mode. PROJECT is a folder or a slug."
    shortcuts = (Shortcut("promote", "P", "promote", "Promote a brief project to quick", values={"to": "quick"}),)
    fields = (_TO, _COMMIT)

    def is_due(self, item: Item) -> bool:
        project = project_of(item)
        between_milestones = project.mode is Mode.GOAL and project.state.milestone_status == DELIVERED
        return (project.mode is Mode.BRIEF or between_milestones) and not (project.finished or project.has_archive)

    def form_fields(self, request: Request) -> Sequence[FormField]:
        return () if project_of(request.item).home.scope is Scope.LOCAL else (_COMMIT,)

    def _examine(self, request: Request) -> "Candidate":
        from ....models.oat.promotion.refusals import examine

        workspace, target = request.workspace, request.value("to") or Mode.QUICK
        return examine(project_of(request.item).home, target, workspace.read, lambda shas: _resolved(workspace, shas))

    def facts(self, request: Request) -> Sequence[Fact]:
        from ....models.oat.promotion.planning import promotion_facts

        candidate = self._examine(request)
        self._plan(candidate, request)  # raises the refusals that only show when the texts are built
        return promotion_facts(candidate)

    def plan(self, request: Request) -> Plan:
        return self._plan(self._examine(request), request)

    def _plan(self, candidate: "Candidate", request: Request) -> Plan:
        from ....models.oat.promotion.planning import promotion_plan

        plan = promotion_plan(candidate, request.workspace.read, request.now, commit=request.value("commit") == YES)
        folder = Path(candidate.home.folder)
        outside_by_choice = users_root() is not None and folder.is_absolute()
        return plan.model_copy(update={"also_writable": str(folder.parent)}) if outside_by_choice else plan
