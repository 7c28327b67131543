"""`cockpit land`."""

import click

from ...models.verifying.items import name_of
from ...models.wording import counted
from ..core.landing.choosing import accepted_work, leave_out_uncommitted, plan_landing
from ..core.landing.merging import Landed, land
from ..core.landing.removing import landed_branches, remove_landed
from ..core.verifying.running import Runner
from ..opening import open_backend
from ..output import json_option, print_json, print_table, say
from ..workspace.scratch_folder import remove_leftovers
from .actions import refusals_as_json
from .work import (
    approve,
    command_option,
    given_commands,
    items_named,
    named_or_all,
    names_argument,
    print_output,
    scratch_options,
    time_limit_option,
    use_options,
    yes_option,
)


@click.command("land")
@names_argument
@click.option("--accepted", is_flag=True, help="All accepted work that is not merged.")
@click.option("--into", default="", metavar="BRANCH", help="The target, in place of the settings' or the usual one.")
@command_option
@click.option("--squash/--merge", default=None, help="One commit for each branch, or a merge.")
@click.option("--commit", is_flag=True, help="First commit what is uncommitted in a worktree.")
@click.option("--remove", is_flag=True, help="Afterwards remove the worktrees and branches that have landed.")
@yes_option
@time_limit_option
@scratch_options
@click.option("--dry-run", is_flag=True, help="Say what it would try, and run and write nothing.")
@json_option
def land_command(
    names: tuple[str, ...],
    accepted: bool,
    into: str,
    commands: tuple[str, ...],
    squash: bool | None,
    commit: bool,
    remove: bool,
    yes: bool,
    time_limit: float | None,
    setup: str | None,
    links: tuple[str, ...],
    dry_run: bool,
    as_json: bool,
) -> int:
    """Merge accepted branches whose merged result passes. Exit 1 if one is left out. It never pushes."""
    named_or_all(names, accepted, "--accepted")
    given, backend = given_commands(commands), open_backend()
    board, repository = backend.board_for(names), backend.opened[0].repository
    use_options(repository, setup, links)
    remove_leftovers()
    with refusals_as_json(as_json):
        items = items_named(backend, board.items, names, whole_branch=True) or accepted_work(board.items, into)
        landing = plan_landing(repository, items, board.items, into, given)
        landing.squash = landing.squash if squash is None else squash
        if not commit:
            leave_out_uncommitted(landing, "--commit commits them first")
        landed = Landed(landing.start, landing.candidates, 0)
        if not dry_run:
            approve(repository, landing.commands, yes=yes)
            landed = land(
                backend,
                landing,
                Runner(repository, print_output, time_limit=time_limit or backend.settings.verify.time_limit),
            )
    gone = []
    if remove and not dry_run:
        gone = list(remove_landed(repository, landed_branches(repository, backend.read_board().items)))
    taken = [(item, each.code.name) for each in landed.branches for item in each.items]
    done = [(item, why) for item, why in landing.done if names or (item.review and item.review.can_land)]
    if as_json:
        print_json(
            {
                "status": "dry-run" if dry_run else "done",
                "target": landing.target,
                "before": landing.start,
                "after": landed.commit,
                "test_runs": landed.rounds,
                "landed": [{"id": item.key.id, "branch": branch} for item, branch in taken],
                "left_out": [{"id": item.key.id, "reason": why} for item, why in landing.left_out],
                "nothing_to_land": [{"id": item.key.id, "reason": why} for item, why in done],
                "removed": [code.name for code, why in gone if not why],
                "kept": [{"branch": code.name, "reason": why} for code, why in gone if why],
            }
        )
        return int(bool(landing.left_out))
    rows = [(name_of(item), "would be tried" if dry_run else "landed", branch) for item, branch in taken]
    rows += ((name_of(item), "nothing to land", why) for item, why in done)
    rows += ((name_of(item), "left out", why) for item, why in landing.left_out)
    print_table([*rows, *((code.name, "kept" if why else "removed", why) for code, why in gone)])
    if dry_run or not taken:
        say(f"{landing.target} stays at {landing.start[:8]}." if rows else "No accepted work waits to land.")
    else:
        say(f"{landing.target} is at {landed.commit[:8]}, green after {counted(landed.rounds, 'test run')}.")
    if remove and not (gone or dry_run):
        say("Nothing that has landed is left to remove.")
    if taken and not (remove or dry_run):
        say("`cockpit land --accepted --remove` removes the worktrees and branches that have landed.", aside=True)
    return int(bool(landing.left_out))
