"""Which commands there are, and where each is defined. A command is imported only when it is named."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

import click

from ...models.errors import BadInput

if TYPE_CHECKING:
    from ..core.harness import Harness

OPEN = "open"
# The section that `--help` gives one line.
MORE = "More"
# By section of `--help`: a command's name, and the module that defines it as `<name>_command`.
_SECTIONS = {
    "Everyday": {
        "status": "status",
        "claims": "claims",
        "verify": "verify",
        "accept": "verdicts",
        "return": "verdicts",
        "land": "land",
        "tell": "messages",
        "diff": "review",
        "undo": "history",
        "log": "history",
    },
    "Watch and share": {"watch": "watch", "budget": "budget", "serve": "serve"},
    "Harnesses": {},
    "Set up": {"demo": "screen", "hooks": "hooks", "check": "check", "doctor": "doctor"},
    MORE: {
        "comment": "review",
        "on": "remote",
        "dismiss": "dismiss",
        "snooze": "snooze",
        "resume": "messages",
        "usage": "usage",
        "completion": "completion",
        **dict.fromkeys(("restore", "finish", "roll-back"), "repairs"),
    },
}
_SHARED = {OPEN: "screen", "help": "help", "hook": "hooks", "remote": "remote"} | {
    name: module for s in _SECTIONS.values() for name, module in s.items()
}
# For these commands, `cockpit NAME` opens the folder NAME if there is one, as it did before they existed.
_NEWER_THAN_FOLDERS = (
    "accept",
    "check",
    "claims",
    "dismiss",
    "help",
    "hook",
    "hooks",
    "land",
    "on",
    "remote",
    "restore",
    "resume",
    "return",
    "tell",
)


def _harnesses() -> "Sequence[Harness]":
    from ..core.plugins import harnesses

    return harnesses()


def _group_of(harness: "Harness") -> click.Group:
    """A harness's command group: its actions and its own commands. Raises `BadInput` if two of its own share a name."""
    from .actions import commands_for

    name, own = harness.command_name, harness.adapter.commands()
    for twice in (each for each, times in Counter(command.name for command in own).items() if times > 1):
        raise BadInput(f"{harness.package} has two commands named {twice}")
    members = {str(each.name): each for each in (*commands_for(harness.adapter.actions()), *own)}
    # It may have made the group itself, or named its actions `loop stop` and `loop resume`.
    if isinstance(made := members.get(name), click.Group):
        del members[name]
        members |= made.commands
    return click.Group(name, members, help=harness.command_help or f"The commands of {harness.name}.")


def _owners(name: str) -> "list[Harness]":
    """The harnesses that have commands under this name."""
    return [each for each in _harnesses() if each.command_name == name and _group_of(each).commands]


def _alias(name: str, harnesses: "Sequence[Harness]") -> click.Command | None:
    """The command for an alias. If several harnesses have an action of this name, the item selects the action."""
    from .actions import command_for

    if len(harnesses) == 1:
        return _group_of(harnesses[0]).commands.get(name)
    return command_for(*(action for each in harnesses for action in each.adapter.actions() if action.name == name))


def _clash(name: str) -> str:
    """A message if two harnesses, or a harness and the cockpit, define this command; else empty."""
    aliased = [each for each in _harnesses() if name in each.aliases]
    # Built-in harnesses share an alias on purpose.
    aliased = [each for each in aliased if each.is_built_in][:1] + [each for each in aliased if not each.is_built_in]
    users = ["the cockpit"] * (name in _SHARED) + [each.package for each in (*aliased, *_owners(name))]
    return f"the command {name} is defined by both {users[0]} and {users[1]}" if len(users) > 1 else ""


def name_clashes() -> Iterator[str]:
    plugins = (each for each in _harnesses() if not each.is_built_in)
    for name in dict.fromkeys(name for each in plugins for name in (each.command_name, *each.aliases)):
        try:
            yield from filter(None, [_clash(name)])
        except BadInput as problem:
            yield str(problem)


def command_named(name: str) -> click.Command | None:
    """The command with this name, or None. Raises `BadInput` on a clash. The cockpit's own commands load no plug-in."""
    if name in _SHARED:
        command: click.Command = getattr(
            import_module(f"{__package__}.{_SHARED[name]}"), f"{name.replace('-', '_')}_command"
        )
        return command
    if clash := _clash(name):
        raise BadInput(clash)
    if aliased := [each for each in _harnesses() if name in each.aliases]:
        return _alias(name, aliased)
    return next(map(_group_of, _owners(name)), None)


def yields_to_folder(name: str) -> bool:
    if name in _SHARED:
        return name in _NEWER_THAN_FOLDERS
    return not any(name in each.aliases for each in _harnesses() if each.is_built_in)


def _listed_groups() -> Iterator[str]:
    for name in dict.fromkeys(each.command_name for each in _harnesses()):
        try:
            if name not in _SHARED and command_named(name):
                yield name
        except BadInput:  # `name_clashes` reports it
            continue


def sections() -> dict[str, list[str]]:
    return {title: list(names) or list(_listed_groups()) for title, names in _SECTIONS.items()}


def summary_of(name: str, width: int) -> str:
    command = command_named(name)
    return command.get_short_help_str(width) if command else ""
