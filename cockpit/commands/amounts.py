"""The options and tables that `usage` and `budget` share. It imports no pydantic: `usage` must start quickly."""

import csv
import io
import re
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import click

from ...models.amounts import Amount
from ...models.wording import clean
from ..output import json_option, print_table

GROUPINGS = ("day", "task", "class", "tier", "model")
_COUNTS = ("calls", "input", "output", "cache_creation", "cache_read")
_PATIENCE_SECONDS = 0.5
# What a spreadsheet would take for a formula, or for a number and then reformat: class 1.10 is not 1.1.
_NOT_PLAIN_TEXT = re.compile(r"\s*[=+\-@]|[\d.,eE%$ ]+$")


def table_options(default: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in (
            click.option("--csv", "as_csv", is_flag=True, help="Print the rows as CSV."),
            json_option,
            click.option("--since", metavar="WHEN", help="Only calls since 1h, 2d, or a date."),
            click.option(
                "--by", type=click.Choice(GROUPINGS, case_sensitive=False), default=default, show_default=True
            ),
        ):
            command = option(command)
        return command

    return decorate


def public(amount: Amount | None) -> dict[str, object]:
    """An amount's counts for JSON. With no amount, each is None."""
    return {name: getattr(amount, name, None) for name in (*_COUNTS, "cost", "unpriced_calls")}


def print_amounts(by: str, rows: Mapping[str, Amount]) -> None:
    headings = (by, "calls", "input", "output (at least)", "cache creation", "cache read", "cost (at least)")
    cells = [(name, *(f"{getattr(a, count):,}" for count in _COUNTS), a.shown_cost) for name, a in rows.items()]
    print_table([headings, *cells], right=range(1, len(headings)))


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    return "'" * bool(_NOT_PLAIN_TEXT.match(value)) + clean(value)


def print_csv(columns: Sequence[str], rows: Sequence[Mapping[str, object]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [columns, *([_cell(row.get(name)) for name in columns] for row in rows)]
    )
    click.echo(text.getvalue(), nl=False)


@contextmanager
def showing_progress() -> Iterator[Callable[[float], None]]:
    """Yields a progress callback that prints only on a terminal, and only once the reading has taken a while."""
    start, shown = time.monotonic(), []

    def report(share: float) -> None:
        if sys.stderr.isatty() and time.monotonic() - start > _PATIENCE_SECONDS:
            shown.append(share)
            click.echo(f"\rReading transcripts: {share:.0%}", nl=False, err=True)

    try:
        yield report
    finally:
        if shown:
            click.echo("\r\x1b[K", nl=False, err=True)
