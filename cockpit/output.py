"""Everything that a command prints goes through here, so outside text cannot drive the terminal."""

import json
import os
from collections.abc import Collection, Iterable, Sequence

import click

from ..models.wording import clean, one_line

# The `schema` of a report in JSON. Adding a key does not raise it.
SCHEMA = 1
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan", "=": "blue", "!": "yellow"}

dry_run_option = click.option("--dry-run", is_flag=True, help="Print the diff and write nothing.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value and nothing else.")


def say(line: str = "", *, aside: bool = False, colour: str | None = None) -> None:
    """Prints one line, made safe for the terminal. With `aside` it goes to standard error."""
    text = clean(line).replace("\n", "\ufffd")
    click.echo(click.style(text, fg=colour) if colour and not os.environ.get("NO_COLOR") else text, err=aside)


def complain(message: str) -> None:
    say(f"cockpit: {one_line(message)}", aside=True)


def print_json(value: object) -> None:
    """Prints a value as indented JSON on standard output."""
    click.echo(json.dumps(value, indent=2))


def print_table(rows: Sequence[Sequence[str]], right: Collection[int] = (), indent: str = "") -> None:
    """Prints rows in aligned columns, allowing for wide characters. `right` lists the right-aligned columns."""
    from rich.cells import cell_len

    cells = [[clean(one_line(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        say(indent + "  ".join(gaps[n] + cell if n in right else cell + gaps[n] for n, cell in enumerate(row)).rstrip())


def print_diff(lines: Iterable[str]) -> None:
    for line in lines:
        say(line, colour=_DIFF_COLOURS.get(line[:1]))
