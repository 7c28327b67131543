"""The lint of agent files on request, edited or not."""

import click

from ....models.pennyfarthing.agent_items import AGENT
from ....models.pennyfarthing.details import AgentDetail
from ....models.pennyfarthing.journals import HARNESS
from ...api import BadInput, Severity, counted, errors, open_backend, say


@click.command("lint")
def lint_command() -> int:
    """Lint every agent file, even one that is as Pennyfarthing installed it. Exit 1 on an error."""
    files = [item for item in open_backend().read_board().items if item.key[1:3] == (HARNESS, AGENT)]
    if not files:
        raise BadInput("there are no Pennyfarthing agent files here")
    found = tuple(f for i in files for f in (i.detail.lint if isinstance(i.detail, AgentDetail) else i.findings))
    for each in (each for each in found if each.severity is not Severity.INFO):
        say(f"{each.severity} {each.code} {each}")
    say(f"{counted(len(files), 'agent file')} checked: {counted(len(errors(found)), 'error')}")
    return 1 if errors(found) else 0
