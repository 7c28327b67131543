"""Where an agent's hook settings are, the plan that adds or removes ours, and their state."""

import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from ...models.edits import Edit, Plan
from ...models.hooks.protocol import CLAUDE, CODEX
from ...models.hooks.settings_file import EVENTS, are_switched_off, installed, with_hooks
from ..workspace.hook_files import HookFiles
from ..workspace.workspace import Workspace

USER, PROJECT = "user", "project"
NAMES = {CLAUDE: "Claude Code", CODEX: "Codex"}
CODEX_APPROVAL = "Codex skips a new or changed hook until you approve it: run /hooks in Codex"


def settings_file(workspace: Workspace, agent: str, scope: str) -> Path:
    name, own = (
        ("settings.json", workspace.locations.claude[-1])
        if agent == CLAUDE
        else ("hooks.json", workspace.locations.codex)
    )
    return (own if scope == USER else workspace.root / f".{agent}") / name


def _command(agent: str, scope: str) -> str:
    """A project's settings are shared, so they name no path of this machine unless they must."""
    program = Path(sys.executable).with_name("cockpit")
    if shutil.which("cockpit") and (scope == PROJECT or not program.exists()):
        return f"cockpit hook {agent}"
    return f"{shlex.quote(str(program))} hook {agent}"


def plan_hooks(workspace: Workspace, agent: str, scope: str, *, install: bool) -> Plan:
    """It has no edit if the file is as it should be. Raises `Unreadable`."""
    file = settings_file(workspace, agent, scope)
    # The user's own settings may be a link into their dotfiles. A project's must stay in the project.
    path = os.path.realpath(file) if scope == USER else str(file.relative_to(workspace.root))
    document = workspace.read(path)
    before = document.text if document else ""
    after = with_hooks(str(file), before, agent, _command(agent, scope) if install else None)
    edits = () if after == before else (document.rewritten(after) if document else Edit.creating(path, after),)
    return Plan(
        summary=f"{'installed' if install else 'removed'} the hooks of {NAMES[agent]} in {file}",
        edits=edits,
        notes=(CODEX_APPROVAL,) if agent == CODEX and install else (),
        also_writable=str(Path(path).parent) if scope == USER else None,
    )


class HookStatus(NamedTuple):
    agent: str
    scope: str
    file: str
    installed: bool
    # Why it may not work, although it is installed.
    problem: str
    # When each event last ran the hook, from any scope.
    fired: dict[str, float]


def status_of(workspace: Workspace, agent: str, scope: str) -> HookStatus:
    """Raises `Unreadable`."""
    file, problem = str(settings_file(workspace, agent, scope)), ""
    text = document.text if (document := workspace.read(file)) else ""
    commands, fired = installed(file, text), HookFiles(str(workspace.locations.state)).last_fired(agent)
    if commands and (missing := [event for event in EVENTS[agent] if event not in commands]):
        problem = f"it lacks {', '.join(missing)}"
    elif gone := [each for each in commands.values() if not shutil.which(each.rpartition(" hook ")[0].strip("'"))]:
        problem = f"there is no program for `{gone[0]}`"
    elif commands and are_switched_off(file, text):
        problem = "disableAllHooks is set"
    return HookStatus(agent, scope, file, bool(commands), problem, fired)
