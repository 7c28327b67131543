"""`cockpit evals workers`."""

from pathlib import Path

import click

from ...models.track_record import MEASURES, NO_CASES
from ..core.deciding.track_record import workers_record
from ..opening import open_backend, paths_argument
from ..output import SCHEMA, json_option, print_json, print_table, say
from .figures import figure_words, print_meaning


@click.command("workers")
@paths_argument
@json_option
def workers_command(paths: tuple[Path, ...], as_json: bool) -> None:
    """How often "completed" survived your checks, and rounds and burn per finished task, by tier and class."""
    backend = open_backend(paths)
    groups = workers_record(backend, backend.read_board())
    if as_json:
        rows = [
            {"tier": g.tier, "class": g.task_class, **{k: f.public() for k, f in g.figures.items()}} for g in groups
        ]
        print_json(
            {"schema": SCHEMA, "groups": rows, "measures": {each.key: each.meaning.public() for each in MEASURES}}
        )
        return
    cells = [
        (g.tier, g.task_class, *(figure_words(g.figures[each.key], each.show) for each in MEASURES)) for g in groups
    ]
    print_table([("tier", "class", *(each.key for each in MEASURES)), *cells]) if groups else say(NO_CASES)
    for measure in MEASURES:
        say()
        say(measure.meaning.name)
        print_meaning(measure.meaning)
