"""What `verify`, `accept`, `return` and `land` share: naming work, and asking before a command runs."""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click
from pydantic import ValidationError

from ...models.board import Item
from ...models.errors import BadInput, Refused
from ...models.settings import RepositorySettings
from ...models.verifying.items import has_code
from ...models.wording import listed
from ..core.action import item_named
from ..core.backend import Backend
from ..core.verifying.repository import Repository
from ..output import say
from ..workspace.workspace import Workspace

names_argument = click.argument("names", nargs=-1, metavar="[ID...]")
command_option = click.option("--command", "commands", multiple=True, metavar="CMD", help="Test with this command.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Approve the commands without being asked.")
time_limit_option = click.option(
    "--time-limit", type=click.FloatRange(min=0, min_open=True), metavar="SECONDS", help="For each command."
)


def scratch_options(command: Callable[..., Any]) -> Callable[..., Any]:
    setup = click.option("--setup", metavar="CMD", help="Run this in a scratch checkout before the tests.")
    link = click.option("--link", "links", multiple=True, metavar="PATH", help="Lend it an ignored file or folder.")
    return setup(link(command))


def use_options(repository: Repository, setup: str | None, links: Sequence[str]) -> None:
    """They take the place of the settings, for this command."""
    given = ({"setup": setup} if setup is not None else {}) | ({"links": list(links)} if links else {})
    try:
        repository.settings = RepositorySettings.model_validate(dict(repository.settings) | given)
    except ValidationError:
        raise BadInput("--link takes a path inside the repository") from None


def given_commands(commands: Sequence[str]) -> tuple[str, ...]:
    if not all(each.strip() for each in commands):
        raise BadInput("--command is empty")
    return tuple(each.strip() for each in commands)


def named_or_all(names: Sequence[str], everything: bool, option: str) -> None:
    if bool(names) == everything:
        raise BadInput(f"name the work, or give {option}" + ", and not both" * everything)


def _branch_of(item: Item) -> str:
    if item.review and item.review.code:
        return item.review.code.branch
    facts = item.claims.facts if item.review and item.claims else None
    return facts.branch if facts else ""


def _has_id(item: Item, name: str) -> bool:
    return name in (item.key.id, item.key.id.rpartition("/")[2])


def items_named(
    backend: Backend, board: Sequence[Item], names: Sequence[str], *, whole_branch: bool = False
) -> list[Item]:
    """A task of freeharness comes first, then any work, then a branch of that name, then the start of a session's id.

    A branch that holds several pieces of work is ambiguous, unless `whole_branch` takes them all.
    """

    def resolve(name: str, items: Sequence[Item], workspace: Workspace) -> Item:
        exact = [item for item in items if _has_id(item, name)]
        own = [item for item in exact if backend.action_named("verify", item).acts_on]
        return item_named(
            name, own or [i for i in exact if has_code(i)] or exact or [*filter(has_code, items)], workspace
        )

    def meant_by(name: str) -> list[Item]:
        on_branch = [item for item in board if name and _branch_of(item) == name]
        if not on_branch or any(_has_id(item, name) for item in board):
            return [backend.named_in(board, name, resolve)]
        # A session that only talked there is not what the branch's name means.
        found = [i for i in on_branch if i.review and (i.review.waiting or i.review.verdict)] or on_branch
        if len(found) > 1 and not whole_branch:
            raise BadInput(f"{name} is ambiguous: name the work on it by its id, {listed([i.key.id for i in found])}")
        return found

    return list({item.key: item for name in names for item in meant_by(name)}.values())


def ask_to_run(commands: Sequence[str], where: str, *, yes: bool) -> None:
    """An agent may have written these commands, so they run only on a yes. Raises `Refused` and `BadInput`."""
    if yes or not commands:
        return
    if not sys.stdin.isatty():
        raise BadInput(f"nothing was run: with no terminal to ask on, give --yes to run {'; '.join(commands)}")
    say(f"These commands will run in {where}:", aside=True)
    for line in "\n".join(commands).split("\n"):
        say(f"  {line}", aside=True)
    if not click.confirm("Run them?", err=True):
        raise Refused("declined", "nothing was run and nothing was written")


def approve(repository: Repository, commands: Iterable[str], *, yes: bool) -> None:
    """Asks about those that the lead has not yet approved for this repository, and remembers the answer."""
    waiting = repository.records().unapproved(commands)
    ask_to_run(waiting, f"the checkouts of {repository.workspace.root}, now and whenever you verify", yes=yes)
    repository.records().approve(waiting)


def print_output(lines: list[str]) -> None:
    for line in lines:
        say(line, aside=True)
