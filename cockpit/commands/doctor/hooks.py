"""Whether the agents' hooks are installed, and when each last fired."""

import time
from collections.abc import Iterator
from pathlib import Path

from ....models.errors import Unreadable
from ....models.hooks.protocol import CODEX
from ....models.hooks.settings_file import EVENTS
from ....models.wording import clock_time
from ...hooks.installing import CODEX_APPROVAL, NAMES, PROJECT, USER, status_of
from ...workspace.hook_files import HookFiles
from ...workspace.workspace import Workspace
from .check import Health, HealthCheck

_RECENT_SECONDS = 86400


def _agent_check(workspace: Workspace, agent: str) -> HealthCheck | None:
    found = [status_of(workspace, agent, scope) for scope in (USER, PROJECT)]
    if broken := next((each for each in found if each.problem), None):
        return HealthCheck("hooks", f"{broken.file}: {broken.problem}", Health.PROBLEM, "run `cockpit hooks install`")
    fired, name = found[0].fired, NAMES[agent]
    if fired:
        times = (
            f"{e} {clock_time(fired[e], time.time()) if e in fired else 'never'}" for e in {**EVENTS[agent], **fired}
        )
        return HealthCheck("hooks", f"{name}, last fired: {', '.join(times)}")
    if any(each.installed for each in found):
        fix = CODEX_APPROVAL if agent == CODEX else "start a new session"
        return HealthCheck("hooks", f"{name}: installed, and never fired", Health.MISSING, fix)
    return None


def hook_checks(workspace: Workspace) -> Iterator[HealthCheck]:
    errors = Path(HookFiles(str(workspace.locations.state)).errors)
    try:
        found = [check for agent in NAMES if (check := _agent_check(workspace, agent))]
        fix = "`cockpit hooks install` stops false claims at the source, and lets you tell an agent"
        yield from found or [HealthCheck("hooks", "none is installed", Health.MISSING, fix)]
        if errors.exists() and time.time() - errors.stat().st_mtime < _RECENT_SECONDS:
            last = errors.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
            yield HealthCheck("hooks", f"one failed, and let its agent go on: {last}", Health.MISSING, f"see {errors}")
    except (Unreadable, OSError) as problem:
        yield HealthCheck("hooks", str(problem), Health.MISSING, "correct the file")
