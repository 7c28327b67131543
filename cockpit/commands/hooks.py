"""`cockpit hooks` and `cockpit hook`."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from ...models.board import Key
from ...models.hooks.protocol import CODEX
from ...models.preview import unified_diff
from ...models.wording import clock_time, instant
from ..core.deciding.batch import BatchStep, carry_out_batch
from ..hooks.answering import run_hook
from ..hooks.installing import CODEX_APPROVAL, NAMES, PROJECT, USER, plan_hooks, settings_file, status_of
from ..opening import open_backend
from ..output import SCHEMA, dry_run_option, json_option, print_diff, print_json, print_table, say
from .actions import refusals_as_json


@click.command("hook")
@click.argument("agent", metavar="claude|codex", default="")
def hook_command(agent: str) -> None:
    """Answer an agent's hook, from its JSON on standard input. It never exits 2."""
    run_hook(agent)


@click.group("hooks")
def hooks_command() -> None:
    """Install the hooks that stop false claims and carry messages."""


def _where_options(command: Callable[..., Any]) -> Callable[..., Any]:
    agent = click.option("--agent", type=click.Choice(list(NAMES), case_sensitive=False), help="One agent, not both.")
    scope = click.option("--scope", type=click.Choice([USER, PROJECT], case_sensitive=False), help="user, by default.")
    return agent(scope(json_option(command)))


def _change(agent: str | None, scope: str, *, install: bool, dry_run: bool, as_json: bool) -> None:
    backend = open_backend()
    workspace = backend.readers[0].workspace
    in_use = [each for each in NAMES if settings_file(workspace, each, USER).parent.is_dir()]
    agents: Sequence[str] = [agent] if agent else in_use if install and in_use else list(NAMES)
    plans = {each: plan_hooks(workspace, each, scope, install=install) for each in agents}
    steps = [
        BatchStep(Key(str(workspace.root), "hooks", scope, each), "hooks", p) for each, p in plans.items() if p.edits
    ]
    edits = [edit for step in steps for edit in step.plan.edits]
    if not as_json:
        print_diff(unified_diff(edits))
    with refusals_as_json(as_json):
        carry_out_batch(backend, [] if dry_run else steps)
    summary = (
        "; ".join(step.plan.summary for step in steps) or f"the hooks are {'already' if install else 'not'} installed"
    )
    if as_json:
        result = {
            "status": "dry-run" if dry_run else "done",
            "summary": summary,
            "files": [each.path for each in edits],
        }
        print_json(result | {"diff": "\n".join(unified_diff(edits))})
    elif not (dry_run and steps):
        say(summary + "; `cockpit undo` here takes it back" * bool(steps))
    for note in (note for plan in plans.values() for note in plan.notes):
        say(f"note: {note}", aside=as_json)


@hooks_command.command("install")
@_where_options
@dry_run_option
def install_command(agent: str | None, scope: str | None, dry_run: bool, as_json: bool) -> None:
    """Add the hooks to the agents' settings, and print the diff."""
    _change(agent, scope or USER, install=True, dry_run=dry_run, as_json=as_json)


@hooks_command.command("remove")
@_where_options
@dry_run_option
def remove_command(agent: str | None, scope: str | None, dry_run: bool, as_json: bool) -> None:
    """Take the hooks out, and leave all other settings."""
    _change(agent, scope or USER, install=False, dry_run=dry_run, as_json=as_json)


@hooks_command.command("status")
@_where_options
def status_command(agent: str | None, scope: str | None, as_json: bool) -> None:
    """Say where the hooks are installed, and when they last fired."""
    backend = open_backend()
    places = [
        (one, where) for one in ([agent] if agent else NAMES) for where in ([scope] if scope else (USER, PROJECT))
    ]
    found = [status_of(backend.readers[0].workspace, *place) for place in places]
    if as_json:
        fired = ({**each._asdict(), "fired": {e: instant(at) for e, at in each.fired.items()}} for each in found)
        print_json({"schema": SCHEMA, "hooks": list(fired)})
        return
    rows = []
    for each in found:
        last = f"last fired {clock_time(max(each.fired.values()), backend.clock())}" if each.fired else "never fired"
        state = f"installed; {each.problem or last}" if each.installed else "not installed"
        rows.append((NAMES[each.agent], each.scope, state, each.file))
    print_table(rows)
    if any(each.agent == CODEX and each.installed and not each.fired for each in found):
        say(f"note: {CODEX_APPROVAL}")
