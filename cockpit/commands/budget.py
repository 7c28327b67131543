"""`cockpit budget`: each task's burn against its ceiling."""

from pathlib import Path

import click

from harness_cockpit.cockpit.commands.opening import open_desk
from harness_cockpit.cockpit.commands.output import json_option, print_json, print_table, say
from harness_cockpit.models.burn import Burn, Spending
from harness_cockpit.models.wording import counted


def _amount(tokens: int | None) -> str:
    return "unknown" if tokens is None else f"{tokens:,}"


def _print(burns: dict[str, Burn], spending: Spending | None) -> None:
    rows = [("task", "cache read", "ceiling", "used", "")]
    for name, burn in burns.items():
        share = "" if burn.share is None else f"{burn.share:.0%}"
        rows.append((name, _amount(burn.cache_read), _amount(burn.ceiling), share, "OVER" if burn.over else ""))
    if spending:
        rest = {"(the lead)": spending.lead, "(unattributed)": spending.unattributed, "total": spending.total}
        rows += [(name, _amount(tokens), "", "", "") for name, tokens in rest.items()]
    print_table(rows, right=(1, 2, 3))
    if spending is None:
        say("No transcript belongs to this repository, so its burn is unknown.")
    elif spending.unreadable_lines:
        say(f"Not counted: {counted(spending.unreadable_lines, 'unreadable transcript line')}.")


@click.command("budget")
@click.argument("path", required=False, type=click.Path(path_type=Path))
@json_option
def budget_command(path: Path | None, as_json: bool) -> int:
    """Cache-read tokens per task against its ceiling. Exit 1 if one is over."""
    board = open_desk([path] if path else []).read_board()
    burns = {
        item.key.id: item.burn for item in board.items if item.burn and (item.burn.dispatches or not item.archived)
    }
    spending = board.repositories[0].spending
    if as_json:
        tasks = [{"id": name, **burn.public(), "over": burn.over} for name, burn in burns.items()]
        rest = ("lead", "unattributed", "total", "unreadable_lines")
        print_json({"schema": 1, "tasks": tasks, **{name: getattr(spending, name, None) for name in rest}})
    else:
        _print(burns, spending)
    return 1 if any(burn.over for burn in burns.values()) else 0
