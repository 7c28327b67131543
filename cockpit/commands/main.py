"""The `cockpit` command. Subcommands are imported when they are named, so start-up stays short."""

import gc
import os
import signal
import sys
from importlib import import_module
from itertools import pairwise
from typing import TYPE_CHECKING

import click

from ...models.errors import BadInput, Refused
from ..output import complain
from .table import (
    MORE,
    OPEN,
    command_named,
    name_clashes,
    sections,
    summary_of,
    yields_to_folder,
)

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_SCREEN_OPTIONS = ("--read-only", "--theme")


def _names_folders(args: list[str]) -> bool:
    """Whether all the arguments are folders or screen options, so that `cockpit task` means the folder `task`."""
    paths = [word for before, word in pairwise(["", *args]) if before != "--theme"]
    return all(os.path.isdir(word) or word.partition("=")[0] in _SCREEN_OPTIONS for word in paths)  # noqa: PTH112


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in sections().values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return command_named(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        listed = sections()
        width = max(len(name) for names in listed.values() for name in names)
        more = listed.pop(MORE)
        for title, names in listed.items():
            formatter.write_text(f"{title}:")
            with formatter.indentation():
                formatter.write_dl(
                    [(name.ljust(width), summary_of(name, formatter.width - width - 4)) for name in names]
                )
        formatter.write_text(f"{MORE}: {', '.join(more)}")
        for clash in name_clashes():
            complain(clash)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Lists only the commands. The help text names the two options, which keeps it on one screen."""
        formatter.write_paragraph()
        self.format_commands(ctx, formatter)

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
        """Arguments that name no command open the screen: `cockpit`, `cockpit PATH`, `cockpit --read-only`."""
        if ctx.resilient_parsing and not args:
            return []
        first = args[0] if args else "."
        if args and _names_folders(args) and not ctx.resilient_parsing and yields_to_folder(first):
            args = [OPEN, *args]
        elif first not in ("-h", "--help", "--version") and (first[:1] in "-./~" or not self.get_command(ctx, first)):
            if first[:1].isalpha() and not ({"/", ":"} & set(first) or os.path.lexists(first) or ctx.resilient_parsing):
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
    """Check what coding agents claim against the evidence, and decide with a key.

    With no command it opens the screen on PATH, or on this repository. `cockpit help COMMAND` tells more, and
    `cockpit --version` the version.
    """


def run(arguments: list[str]) -> int:
    """Runs a command and returns its exit code: 0 fine, 1 a failed check or a refusal, 2 bad usage or input."""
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
    """Exits on a signal through `finally` blocks, which end a command's children and remove the demo's folder."""
    # The exception can land where it is swallowed, and the screen would then spin on a dead terminal for ever.
    signal.alarm(_SECONDS_TO_LEAVE)
    sys.exit(128 + received)


def main() -> None:
    # Collect garbage rarely: nearly everything that is read stays in memory.
    gc.set_threshold(50_000, 10, 50)
    # Switch threads often, so that a key press does not wait for a reader's whole time slice.
    sys.setswitchinterval(0.001)
    for number in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, leave)
    code = run(sys.argv[1:])
    gc.freeze()  # or Python would search all of it for garbage on the way out
    sys.exit(code)
