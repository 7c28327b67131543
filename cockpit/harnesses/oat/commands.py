"""`cockpit oat validate-plan` and `cockpit oat scope`."""

import click

from ....models.oat.project import Project
from ....models.oat.scopes import PLAN
from ...api import (
    Finding,
    Severity,
    Workspace,
    counted,
    errors,
    json_option,
    open_backend,
    print_json,
    say,
)
from ...commands.actions import refusals_as_json
from .naming import ProjectAction, project_of
from .ranges import review_range
from .reading import project_now


def _named(argument: str) -> tuple[Project, Workspace]:
    naming = ProjectAction()
    backend = open_backend([naming.start_folder(argument)])
    reader = backend.readers[0]
    reader.read_journals()
    home = project_of(
        naming.resolve(argument, list(filter(naming.concerns, reader.items(backend.clock()))), reader.workspace)
    ).home
    reader.workspace.require(home.path(PLAN))
    return project_now(reader.workspace.root, home), reader.workspace


def _entry(finding: Finding) -> str:
    return f"{finding.code}: {finding.message} ({finding.place})"


@click.command("validate-plan")
@click.argument("project")
@json_option
def validate_plan_command(project: str, as_json: bool) -> int:
    """Check an OAT plan as strictly as OAT does. PROJECT is a folder or a slug."""
    found, _ = _named(project)
    failed = [_entry(finding) for finding in errors(found.validation)]
    warned = [_entry(finding) for finding in found.validation if finding.severity is Severity.WARNING]
    if as_json:
        print_json({"valid": not failed, "errors": failed, "warnings": warned})
    else:
        for line in (*(f"FAIL {each}" for each in failed), *(f"warning: {each}" for each in warned)):
            say(line, aside=line.startswith("warning"))
        if not failed:
            groups = counted(len(found.groups), "parallel group")
            grammar = f"{counted(len(found.phases), 'phase')} and " * found.mode.counts_phases
            say(f"OK {found.home.path(PLAN)}, {found.mode} mode: {grammar}{groups}")
    return 1 if failed else 0


@click.command("scope")
@click.argument("project")
@click.argument("scope")
@json_option
def scope_command(project: str, scope: str, as_json: bool) -> None:
    """Print the review range of pNN, pNN-pMM or final. Exit 1 if its anchors contradict one another."""
    found, workspace = _named(project)
    with refusals_as_json(as_json):
        covered = review_range(found, scope, workspace.git())
    if as_json:
        print_json(covered._asdict())
    else:
        say(f"{covered.base}..{covered.head}")
    if covered.note:
        say(f"note: {covered.note}", aside=True)
