"""Builds the command of an action from its fields."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from ...models.board import Item, Key
from ...models.edits import Plan
from ...models.errors import BadInput, Refused
from ...models.forms import YES, Fact, FieldKind, FormField
from ...models.preview import unified_diff
from ...models.runs import DEFAULT_TIME_LIMIT
from ...models.wording import spelled
from ..core.action import Action, Request
from ..core.backend import Backend, check_values
from ..core.deciding.diffs import offered_checks
from ..core.deciding.shared_actions import SHARED_ACTIONS
from ..core.verifying.foreground import ForegroundRun
from ..core.verifying.running import Runner
from ..opening import open_backend
from ..output import (
    dry_run_option,
    json_option,
    print_diff,
    print_json,
    print_table,
    say,
)
from ..workspace.workspace import Workspace
from .work import ask_to_run, print_output


def _options(field: FormField, *, required: bool) -> list[click.Option]:
    name, text = f"--{field.name}", field.help or f"{field.label}."
    if field.kind is FieldKind.FLAGS:
        return [click.Option([f"--{flag}"], is_flag=True, help=f"{field.label}: {flag}.") for flag in field.choices]
    if field.kind is FieldKind.SWITCH:
        return [click.Option([name], is_flag=True, help=text)]
    metavar = "N" if field.kind is FieldKind.NUMBER else "|".join(field.choices) or "TEXT"
    return [click.Option([name], required=required, metavar=metavar, help=text)]


def _value(field: FormField, given: Mapping[str, Any]) -> str:
    if field.kind is FieldKind.FLAGS:
        chosen = [flag for flag in field.choices if given[flag]]
        if len(chosen) != 1:
            raise BadInput(f"give exactly one of {' and '.join(f'--{flag}' for flag in field.choices)}")
        return chosen[0]
    value = given[field.name.replace("-", "_")]
    if value is None and field.required:  # click cannot insist on what only one harness needs
        raise BadInput(f"--{field.name} is required" + f": one of {', '.join(field.choices)}" * bool(field.choices))
    return YES if value is True else spelled(value or "", field.choices)


def deliver(backend: Backend, key: Key, name: str, plan: Plan, *, dry_run: bool, as_json: bool) -> None:
    """Prints a plan's diff, or carries it out."""
    deliver_by(partial(backend.carry_out, key, name), plan, dry_run=dry_run, as_json=as_json)


def deliver_by(carry_out: Callable[[Plan], str], plan: Plan, *, dry_run: bool, as_json: bool) -> None:
    for note in plan.notes:
        say(f"note: {note}", aside=True)
    result = plan.result or {"status": "done", "summary": plan.summary, "files": [edit.path for edit in plan.edits]}
    if dry_run and as_json:
        print_json({**result, "status": "dry-run", "diff": "\n".join(unified_diff(plan.edits))})
    elif dry_run:
        print_diff(unified_diff(plan.edits))
    else:
        done = carry_out(plan)
        print_json(result) if as_json else say(done)


def _values(action: Action, given: Mapping[str, Any]) -> dict[str, str]:
    values = {field.name: _value(field, given) for field in action.fields}
    check_values(action, values)
    return values


def _perform(actions: Sequence[Action], target: str, given: Mapping[str, Any]) -> int:
    first = actions[0]
    if len(actions) == 1:
        _values(first, given)  # bad usage is told before anything is read
    backend = open_backend([first.start_folder(target)])

    def resolve(name: str, items: Sequence[Item], workspace: Workspace) -> Item:
        return first.resolve(name, [item for item in items if any(each.concerns(item) for each in actions)], workspace)

    item = backend.named(target, resolve, transcripts=True)
    action = next(action for action in actions if action.concerns(item))
    values = _values(action, given)
    request = replace(backend.begin(action, item), values=values)
    if action.runs_commands:
        commands, folder = action.commands(item), Path(item.checkout)
        if (offered := offered_checks(backend, item, commands)) and not given["module_tests"]:
            say(f"note: --module-tests would also run {'; '.join(offered)}", aside=True)
        commands = [*commands, *offered * given["module_tests"]]
        ask_to_run(commands, str(folder), yes=given["yes"])
        foreground = ForegroundRun(backend, item)
        runs = Runner(foreground.repository, print_output, time_limit=given["time_limit"]).run(commands, folder)
        foreground.keep(runs)
        request = replace(request, runs=runs, now=backend.clock())
        action.note_runs(request)
    if not action.writes:
        return _report_runs(action, request, as_json=given["as_json"])
    plan = backend.plan(action, request)
    deliver(backend, item.key, action.name, plan, dry_run=given["dry_run"], as_json=given["as_json"])
    return 0


def print_facts(facts: Iterable[Fact]) -> None:
    print_table([(fact.label, fact.text, f"claimed: {fact.against}" * bool(fact.against)) for fact in facts])


def _report_runs(action: Action, request: Request, *, as_json: bool) -> int:
    passed = bool(request.runs) and all(run.passed for run in request.runs)
    if as_json:
        print_json({"passed": passed, "runs": [run.public() for run in request.runs]})
    else:
        print_facts(action.facts(request))
    return 0 if passed else 1


@contextmanager
def refusals_as_json(as_json: bool) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        if as_json:
            print_json({"status": "refused", "reason": refusal.code, "files": [], **refusal.extra})
        raise


def running_options() -> list[click.Option]:
    seconds = click.FloatRange(min=0, min_open=True)
    return [
        click.Option(["--yes", "-y"], is_flag=True, help="Run the commands without asking."),
        click.Option(["--module-tests"], is_flag=True, help="Also run the tests of the changed modules."),
        click.Option(
            ["--time-limit"], type=seconds, default=DEFAULT_TIME_LIMIT, metavar="SECONDS", help="For each command."
        ),
    ]


def _as_shared(field: FormField, actions: Sequence[Action]) -> FormField:
    """The field, with help that lists each harness's choices if they differ."""
    own = [(action, each) for action in actions for each in action.fields if each.name == field.name]
    if all(each.choices == field.choices for _, each in own):
        return field
    told = (f"For {a.acts_on[0]}: {each.help or ', '.join(each.choices) + '.'}" for a, each in own if a.acts_on)
    return field.model_copy(update={"help": " ".join(told)})


def command_for(*actions: Action) -> click.Command:
    """The command for an action. Same-named actions of several harnesses share one, and the item selects the action."""
    first = actions[0]

    def callback(target: str | None, **given: Any) -> int:
        with refusals_as_json(given["as_json"]):
            return _perform(actions, target or "", given)

    def is_required(name: str) -> bool:
        return all(any(field.name == name and field.required for field in action.fields) for action in actions)

    fields = {field.name: field for action in reversed(actions) for field in action.fields} | {
        field.name: field for field in first.fields
    }
    shared = (_as_shared(field, actions) for field in fields.values())
    parameters = [
        click.Argument(["target"], metavar=first.argument, required=not first.argument.startswith("[")),
        *(option for field in shared for option in _options(field, required=is_required(field.name))),
        *(running_options() if first.runs_commands else ()),
    ]
    command = click.Command(first.name.rpartition(" ")[2], params=parameters, callback=callback, help=first.help)
    return json_option(dry_run_option(command) if first.writes else command)


def commands_for(actions: Iterable[Action]) -> list[click.Command]:
    """The actions' commands. An action named `loop stop` becomes the command `stop` in the group `loop`."""
    named: dict[str, list[Action]] = defaultdict(list)
    # The cockpit's own `verify`, `accept` and `return` stand for a harness's actions of those names.
    for action in (each for each in actions if all(each.name != shared.name for shared in SHARED_ACTIONS)):
        named[action.name].append(action)
    commands = [command_for(*same) for name, same in named.items() if " " not in name]
    for family in dict.fromkeys(name.partition(" ")[0] for name in named if " " in name):
        own = [same for name, same in named.items() if name.startswith(f"{family} ")]
        commands.append(click.Group(family, [command_for(*same) for same in own], help=own[0][0].family_help))
    return commands
