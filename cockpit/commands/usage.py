"""`cockpit usage`: tokens and cost over all transcripts. It imports no pydantic, Textual or git unless it must."""

import time

import click

from ...models.amounts import Amount, total_of
from ...models.since import moment_of
from ...models.transcripts.totals import Totals
from ...models.wording import counted
from ..output import SCHEMA, print_json, say
from ..workspace.locations import Locations
from ..workspace.transcripts.scan import total_usage
from .amounts import print_amounts, print_csv, public, showing_progress, table_options

_TOKENS = ("input", "output", "cache_creation", "cache_read")


def _tokens(amount: Amount) -> dict[str, int]:
    return {name: getattr(amount, name) for name in _TOKENS}


def _by_journal(by: str, since: float | None, total: Amount) -> dict[str, Amount]:
    """Usage by task, class or tier. Only this repository's briefs are known, so all other work is one row."""
    from ...models.accounts import accounts_of, grouped
    from ..opening import open_backend

    rows = grouped(accounts_of(open_backend().read_board(), remembered=False), by, since)
    rest = Amount._make(whole - part for whole, part in zip(total, total_of(rows.values()), strict=True))
    return rows | ({"(other repositories)": rest} if rest.calls > 0 else {})


def _print_notes(totals: Totals, locations: Locations) -> None:
    places = " or ".join(
        map(str, [*(folder / "projects" for folder in locations.claude), locations.codex / "sessions"])
    )
    none = f"No transcripts in {places}. Set CLAUDE_CONFIG_DIR or CODEX_HOME if they are elsewhere."
    say(f"From {counted(totals.files, 'transcript')}, each call once." if totals.files else none)
    for count, noun in ((totals.unreadable_files, "unreadable file"), (totals.unreadable_lines, "unreadable line")):
        if count:
            say(f"Left out: {counted(count, noun)}.", colour="yellow")
    if totals.orphan_forks:
        say(f"May be too high: {counted(totals.orphan_forks, 'Codex fork')} whose parent is gone.", colour="yellow")


@click.command("usage")
@table_options(default="model")
def usage_command(by: str, since: str | None, as_json: bool, as_csv: bool) -> None:
    """Print the tokens and cost in all transcripts."""
    locations, start = Locations.of_user(), moment_of(since, time.time())
    with showing_progress() as progress:
        totals = total_usage(locations, since=start, by="day" if by == "day" else "model", progress=progress)
    total = total_of(totals.rows.values())
    rows = totals.rows if by in ("day", "model") else _by_journal(by, start, total)
    listed = [{by: name, **public(amount)} for name, amount in rows.items()]
    if as_json:
        by_model = {} if by != "model" else {"by_model": {name: _tokens(amount) for name, amount in rows.items()}}
        sums = {"calls": total.calls, "cost": total.cost, "unpriced_calls": total.unpriced_calls}
        read = {
            name: getattr(totals, name) for name in ("files", "unreadable_files", "unreadable_lines", "orphan_forks")
        }
        print_json({"schema": SCHEMA, "totals": _tokens(total), **by_model, **sums, "by": by, "rows": listed, **read})
    elif as_csv:
        print_csv([by, *public(None)], listed)
    else:
        if totals.files:
            print_amounts(by, rows | {"total": total})
            say()
        _print_notes(totals, locations)
