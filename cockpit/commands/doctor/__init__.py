"""`cockpit doctor`: what was found, what is watched, what is missing, and what to do."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import click

from ....models.errors import Unreadable
from ....models.settings import Settings
from ....models.wording import counted
from ...core.backend import Backend
from ...core.plugins import harnesses
from ...core.remote.machine import reading
from ...opening import (
    checked_settings,
    missing_roots,
    paths_argument,
    places_to_open,
)
from ...output import SCHEMA, json_option, print_json, say
from ...workspace.locations import Locations
from ...workspace.settings import load_themes, settings_path
from ...workspace.store import Store
from ...workspace.workspace import Workspace
from .check import Health, HealthCheck
from .hooks import hook_checks
from .machine import store_check, tool_checks
from .plugins import plugin_checks
from .repositories import machine_check, repository_checks

_MARKS = {Health.OK: ("✓", None), Health.MISSING: ("▲", "yellow"), Health.PROBLEM: ("✗", "red")}


@contextmanager
def _on_a_copy(locations: Locations, store: Path) -> Iterator[Locations]:
    """Locations with a scratch copy of the store and an empty cache, so that the doctor changes nothing."""
    with tempfile.TemporaryDirectory(prefix="cockpit-doctor-") as scratch:
        with suppress(OSError):
            shutil.copy(store, scratch)
        Path(scratch, "roots").symlink_to(locations.state / "roots")
        yield replace(locations, state=Path(scratch), cache=Path(scratch, "cache"))


def _checks(paths: Sequence[Path]) -> Iterator[HealthCheck]:
    locations, settings = Locations.of_user(), Settings.model_construct()
    file, store = settings_path(locations), Store(locations.state, Path.cwd()).path
    try:
        settings = checked_settings(locations)
        if not paths and (missing := missing_roots(settings, locations)):
            yield HealthCheck("repositories", str(missing), Health.PROBLEM, "take it off the list, or bring it back")
        yield HealthCheck(
            "settings", f"{file} is valid" if file.exists() else f"the defaults, since there is no {file}"
        )
        yield HealthCheck("themes", ", ".join(load_themes(locations)))
    except Unreadable as problem:
        yield HealthCheck(
            "settings", str(problem), Health.PROBLEM, "correct the file; until then the screen does not open"
        )
    yield from plugin_checks()
    yield store_check(store)
    roots, machines = places_to_open(paths, settings)
    with _on_a_copy(locations, store) as copy, reading(machines) as others:
        yield from repository_checks(Backend.open(roots, harnesses(), copy, settings=settings))
        yield from map(machine_check, machines, others)
    yield from hook_checks(Workspace(roots[0], locations)) if roots else ()
    yield from tool_checks(settings.alerts)


@click.command("doctor")
@paths_argument
@json_option
def doctor_command(paths: tuple[Path, ...], as_json: bool) -> int:
    """Say what was found, what is watched and what is missing. Exit 1 if there is a problem."""
    checks = list(_checks(paths))
    problems = sum(check.health is Health.PROBLEM for check in checks)
    if as_json:
        listed = [check._asdict() for check in checks]
        print_json({"schema": SCHEMA, "version": version("harness-cockpit"), "ok": not problems, "checks": listed})
    else:
        say(f"cockpit {version('harness-cockpit')}")
        for check in checks:
            mark, colour = _MARKS[check.health]
            say(f"{mark} {check.topic:<12}{check.text}", colour=colour)
            if check.fix:
                say(f"{'':14}→ {check.fix}")
        found_work = any(
            check.topic in ("repository", "worktree", "machine") and check.health is Health.OK for check in checks
        )
        fine = (
            "No problems." if found_work else "Nothing was read: no agent's work was found. The set-up has no faults."
        )
        say(counted(problems, "problem") if problems else fine)
    return int(problems > 0)
