"""The `cockpit` command. Subcommands are imported when they are named, so each pays only for itself."""

import gc
import os
import signal
import sys
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

import click

from harness_cockpit.cockpit.commands.output import complain
from harness_cockpit.models.errors import BadInput, Refused

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

OPEN = "open"
# Command name: the module that defines it under that name.
SHARED = {
    OPEN: "screen",
    "demo": "screen",
    "status": "status",
    "claims": "claims",
    "diff": "review",
    "comment": "review",
    "undo": "history",
    "log": "history",
    "watch": "watch",
    "snooze": "snooze",
    "budget": "budget",
    "usage": "usage",
    "serve": "serve",
    "doctor": "doctor",
    "completion": "completion",
}


@cache
def _harness_commands() -> dict[str, click.Command]:
    from harness_cockpit.cockpit.commands.actions import commands_for
    from harness_cockpit.cockpit.core.backend import all_actions
    from harness_cockpit.cockpit.harnesses import harnesses

    commands = commands_for(all_actions(harnesses()))
    commands += (command for harness in harnesses() for command in harness.adapter.commands())
    return {str(command.name): command for command in commands}


def _namesake(name: str) -> click.Command | None:
    """A family that is named after its harness is found without importing any other: a hook may be waiting."""
    from harness_cockpit.cockpit.harnesses import harnesses

    own = (command for harness in harnesses() if harness.name == name for command in harness.adapter.commands())
    return next((command for command in own if command.name == name), None)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*SHARED, *_harness_commands()]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SHARED:
            return _namesake(cmd_name) or _harness_commands().get(cmd_name)
        command: click.Command = getattr(import_module(f"{__package__}.{SHARED[cmd_name]}"), f"{cmd_name}_command")
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and ctx.resilient_parsing:
            import_module(f"{__package__}.completion").make_completable(command)
        return name, command, rest

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        """The first word is a command, an option of the screen, or a folder."""
        from click.shell_completion import CompletionItem

        screen = self.get_command(ctx, OPEN)
        found = [*super().shell_complete(ctx, incomplete), *(screen.shell_complete(ctx, incomplete) if screen else ())]
        return list({each.value: each for each in found}.values()) or [CompletionItem(incomplete, type="dir")]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Whatever names no command is for the screen: `cockpit`, `cockpit PATH`, `cockpit --read-only`."""
        if ctx.resilient_parsing and not args:
            return []
        first = args[0] if args else "."
        if first not in ("-h", "--help", "--version") and (first[:1] in "-./~" or not self.get_command(ctx, first)):
            if first[:1].isalpha() and "/" not in first and not (os.path.lexists(first) or ctx.resilient_parsing):
                raise BadInput(f"{first} is neither a command nor a folder; `cockpit --help` lists the commands")
            args = [OPEN, *args]
        return super().parse_args(ctx, args)


@click.group(
    cls=Commands,
    subcommand_metavar="[PATH...] | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="harness-cockpit", prog_name="cockpit")
def cockpit() -> None:
    """Watch coding agents' journals, see each claim beside its evidence, and decide with a key.

    With no command it opens the screen on PATH, or on this repository. --read-only turns all actions off.
    """


def run(arguments: list[str]) -> int:
    """Exit 0 is fine, 1 a failed check or a refusal, 2 bad usage or unreadable input."""
    try:
        return int(cockpit.main(arguments, prog_name="cockpit", standalone_mode=False) or 0)
    except Refused as refusal:
        complain(f"refused ({refusal.code}): {refusal}")
        return 1
    except BadInput as problem:
        complain(str(problem))
    except click.ClickException as problem:
        complain(problem.format_message())
    except OSError as problem:
        complain(f"{problem.filename}: {problem.strerror}" if problem.filename else str(problem))
    except click.Abort:
        return 130
    return 2


_SECONDS_TO_LEAVE = 5


def leave(received: int, _frame: object) -> None:
    """Leaving through `finally` blocks ends a running command's children and removes the demo's scratch folder."""
    # The exception can land where it is swallowed, and the screen would then spin on a dead terminal for ever.
    signal.alarm(_SECONDS_TO_LEAVE)
    sys.exit(128 + received)


def main() -> None:
    # Nearly all that is read stays, and the collector would walk it again and again.
    gc.set_threshold(50_000, 10, 50)
    # A key should not wait for a reader's whole turn.
    sys.setswitchinterval(0.001)
    for number in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, leave)
    sys.exit(run(sys.argv[1:]))
