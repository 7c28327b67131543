"""`cockpit budget`: one repository's burn, each task against its ceiling."""

from collections.abc import Sequence
from pathlib import Path

import click

from ...models.accounts import LEAD, UNATTRIBUTED, Account, accounts_of, grouped
from ...models.amounts import Amount, total_of
from ...models.since import moment_of
from ...models.wording import counted
from ..core.reading.boards import assemble
from ..opening import open_backend
from ..output import SCHEMA, print_json, print_table, say
from .amounts import print_amounts, print_csv, public, showing_progress, table_options

_OTHERS = {"lead": LEAD, "unattributed": UNATTRIBUTED}


def _amount(account: Account, since: float | None) -> Amount | None:
    """An account's usage. None for an item that no transcript names: that is unknown, not zero."""
    known = account.item is None or (account.burn is not None and account.burn.dispatches)
    return total_of(grouped([account], "task", since).values()) if known else None


def _public(account: Account, amount: Amount | None) -> dict[str, object]:
    burn = account.burn if account.item else None
    limits = {"ceiling": burn and burn.ceiling, "over": burn and burn.over}
    tags = {"class": None, "tier": None, **(burn.tags if burn else {})}
    return {"id": account.name, **public(amount), **limits, **tags}


def _print_tasks(accounts: Sequence[Account], since: float | None, total: Amount | None) -> None:
    rows = [("task", "cache read", "ceiling", "used", "cost (at least)", "")]
    for account in accounts:
        amount, burn = _amount(account, since), account.burn
        ceiling = f"{burn.ceiling:,}" if burn and burn.ceiling else ""
        share = f"{burn.share:.0%}" if burn and burn.share is not None else ""
        spent = (f"{amount.cache_read:,}", amount.shown_cost) if amount else ("unknown", "")
        rows.append((account.name, spent[0], ceiling, share, spent[1], "OVER" if burn and burn.over else ""))
    rows += [("total", f"{total.cache_read:,}", "", "", total.shown_cost, "")] if total else []
    print_table(rows, right=(1, 2, 3, 4))


@click.command("budget")
@click.argument("path", required=False, type=click.Path(path_type=Path))
@table_options(default="task")
def budget_command(path: Path | None, by: str, since: str | None, as_json: bool, as_csv: bool) -> int:
    """Cache-read tokens per task against its ceiling. Exit 1 if one is over, whatever --since leaves out."""
    backend = open_backend([path] if path else [])
    start, checkouts = moment_of(since, backend.clock()), backend.opened[0]
    checkouts.read_all(backend.clock(), transcripts=False)
    with showing_progress() as progress:
        checkouts.read_transcripts(progress=progress)
    board = assemble(backend.opened, backend.clock())
    accounts, spending = accounts_of(board), board.repositories[0].spending
    amounts = grouped(accounts, by, start)
    total = total_of(amounts.values()) if spending else None
    tasks = [_public(account, _amount(account, start)) for account in accounts]
    rows = tasks if by == "task" else [{by: name, **public(amount)} for name, amount in amounts.items()]
    if as_json:
        by_task = grouped(accounts, "task", start)
        sums = {key: by_task.get(name, Amount()).cache_read if spending else None for key, name in _OTHERS.items()}
        whole = {"total": total and total.cache_read, "cost": total and total.cost}
        own = [task for task, account in zip(tasks, accounts, strict=True) if account.item]
        unreadable = {"unreadable_lines": spending and spending.unreadable_lines}
        print_json({"schema": SCHEMA, "tasks": own, **sums, **whole, **unreadable, "by": by, "rows": rows})
    elif as_csv:
        print_csv(
            ["id", *public(None), "ceiling", "over", "class", "tier"] if by == "task" else [by, *public(None)], rows
        )
    else:
        if by == "task":
            _print_tasks(accounts, start, total)
        elif total:
            print_amounts(by, amounts | {"total": total})
        if spending is None:
            say("No transcript belongs to this repository, so its burn is unknown.")
        elif spending.unreadable_lines:
            say(f"Not counted: {counted(spending.unreadable_lines, 'unreadable transcript line')}.")
    return 1 if any(account.burn and account.burn.over for account in accounts) else 0
