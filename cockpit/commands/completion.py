"""`cockpit completion`, and what the shell is offered for an argument."""

import re
import time
from pathlib import Path

import click
from click.shell_completion import CompletionItem, get_completion_class

from ...models.board import Item
from ...models.errors import BadInput
from ...models.settings import Settings
from ..core.action import Action
from ..core.backend import Backend, all_actions
from ..core.plugins import harnesses
from ..workspace.locations import Locations

_ITEM_ARGUMENTS = ("name", "names", "target", "project")
_FILE_ARGUMENTS = ("file", "paths", "report", "transcript")
# Agents choose the ids, and bash puts a completion on the command line unquoted.
_PLAIN_WORD = re.compile(r"\w[\w./+@-]*")


def _may_want(action: Action, item: Item) -> bool:
    return action.concerns(item) and (not item.finished or (action.refusal(item) is None and action.is_due(item)))


class _ItemId(click.types.StringParamType):
    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        """Completes item ids from the journals alone, without git, the store or the transcripts."""
        try:
            backend = Backend.open([Path.cwd()], harnesses(), Locations.of_user(), settings=Settings.model_construct())
        except (BadInput, OSError):
            return []
        words = ctx.command_path.split()[1:]
        own = [each for each in harnesses() if each.command_name == words[0]] or harnesses()
        actions = [action for action in all_actions(own) if action.name in (" ".join(words), " ".join(words[1:]))]
        for reader in backend.readers:
            reader.read_journals()
        items = (item for reader in backend.readers for item in reader.items(time.time()))
        ids = {item.key.id for item in items if not actions or any(_may_want(action, item) for action in actions)}
        offered = [each for each in sorted(ids) if each.startswith(incomplete) and _PLAIN_WORD.fullmatch(each)]
        return [CompletionItem(each) for each in offered] or [CompletionItem(incomplete, type="file")]


def make_completable(command: click.Command) -> None:
    """Gives parameters that are plain text a type that can complete them. Call it only during shell completion."""
    for parameter in (each for each in command.params if each.type is click.STRING):
        if isinstance(parameter, click.Option):
            if "|" in (parameter.metavar or ""):
                parameter.type = click.Choice(str(parameter.metavar).split("|"))
        elif parameter.name in _ITEM_ARGUMENTS:
            parameter.type = _ItemId()
        elif parameter.name in _FILE_ARGUMENTS:
            parameter.type = click.Path()
    for member in command.commands.values() if isinstance(command, click.Group) else ():
        make_completable(member)


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
@click.pass_context
def completion_command(ctx: click.Context, shell: str) -> None:
    """Print the shell's completion script. It completes commands, options, paths and item ids.

    \b
    In ~/.bashrc:    eval "$(cockpit completion bash)"
    In ~/.zshrc:     eval "$(cockpit completion zsh)"
    In config.fish:  cockpit completion fish | source
    """
    script = get_completion_class(shell)
    assert script is not None
    click.echo(script(ctx.find_root().command, {}, "cockpit", "_COCKPIT_COMPLETE").source())
