"""`cockpit usage`: tokens over all transcripts. Its start-up is timed, so it imports no pydantic, Textual or git."""

import click

from harness_cockpit.cockpit.commands.output import json_option, print_json, print_table, say
from harness_cockpit.cockpit.workspace.locations import Locations
from harness_cockpit.cockpit.workspace.transcripts.scan import total_usage
from harness_cockpit.models.transcripts.totals import Amount, Totals, sum_of
from harness_cockpit.models.wording import counted

_HEADINGS = ("model", "calls", "input", "output (at least)", "cache creation", "cache read")


def _tokens(amount: Amount) -> dict[str, int]:
    return {
        "input": amount.input,
        "output": amount.output,
        "cache_creation": amount.cache_creation,
        "cache_read": amount.cache_read,
    }


def _public(totals: Totals) -> dict[str, object]:
    by_model = totals.by_model()
    total = sum_of(by_model)
    return {
        "totals": _tokens(total),
        "by_model": {model: _tokens(amount) for model, amount in by_model.items()},
        "calls": total.calls,
        "files": totals.files,
        "unreadable_files": totals.unreadable_files,
        "unreadable_lines": totals.unreadable_lines,
    }


def _print_totals(totals: Totals) -> None:
    by_model = totals.by_model()
    amounts = [*by_model.items(), ("total", sum_of(by_model))]
    rows = [(name, *(f"{number:,}" for number in amount)) for name, amount in amounts]
    print_table([_HEADINGS, *rows], right=range(1, len(_HEADINGS)))
    say()
    say(f"From {counted(totals.files, 'transcript')}, each call once.")


@click.command("usage")
@json_option
def usage_command(as_json: bool) -> int:
    """Print the tokens in all transcripts, by model."""
    locations = Locations.of_user()
    totals = total_usage(locations)
    if as_json:
        print_json(_public(totals))
        return 0
    if totals.files:
        _print_totals(totals)
    else:
        places = " or ".join(str(folder / "projects") for folder in locations.claude)
        say(f"No transcripts in {places or 'any folder'}. Set CLAUDE_CONFIG_DIR if they are elsewhere.")
    for count, noun in ((totals.unreadable_files, "unreadable file"), (totals.unreadable_lines, "unreadable line")):
        if count:
            say(f"Left out: {counted(count, noun)}.", colour="yellow")
    return 0
