"""`cockpit log` and `cockpit undo`."""

from functools import partial
from pathlib import Path

import click

from ...models.board import Board
from ...models.history.events import Event
from ...models.history.handover import handover
from ...models.history.summary import HistorySummary, UnwatchedGap, time_words, timeline
from ...models.log import LogEntry
from ...models.since import moment_of
from ...models.wording import clean_json, clock_time, instant, spelled
from ..core.deciding.undo import carry_out_undo, last_actions, plan_undo
from ..core.history.event_recorder import record_once
from ..core.history.reports import actions_of, all_events, since_last_look
from ..opening import open_all, open_backend, paths_argument
from ..output import SCHEMA, dry_run_option, json_option, print_json, print_table, say
from .actions import deliver_by, refusals_as_json

LAST_LOOK = "last-look"


def _public(entry: LogEntry) -> dict[str, object]:
    return {
        "at": instant(entry.at),
        **entry.key._asdict(),
        **entry.model_dump(include={"action", "summary", "who", "present", "outcome"}),
    }


def _print_timeline(summary: HistorySummary, board: Board, now: float) -> None:
    rows = [
        ("", "(gap)", each.words(now))
        if isinstance(each, UnwatchedGap)
        else (time_words(each, now), board.name_of(each.key, each.title), each.words)
        for each in timeline(summary.events)
    ]
    print_table(rows, right=(0,))
    say(f"Since {clock_time(summary.since, now)}: {summary.counts}.")


@click.command("log")
@paths_argument
@click.option("--since", metavar="WHEN", help=f"1h, 2d, a date, or {LAST_LOOK}.")
@click.option("--markdown", is_flag=True, help="Print a handover: what needs a person, a summary, and the timeline.")
@json_option
def log_command(paths: tuple[Path, ...], since: str | None, markdown: bool, as_json: bool) -> None:
    """What happened and what the lead did, oldest first."""
    backend, since = open_all(paths), since and spelled(since, [LAST_LOOK])
    start = None if since == LAST_LOOK else moment_of(since, backend.clock())
    board = backend.read_board()
    recorders, now = record_once(backend, board), backend.clock()
    events = all_events(backend, board)
    start = since_last_look(recorders, board, now).since if since == LAST_LOOK else start
    start = min((event.order[0] for event in events), default=now) if start is None else start
    summary = HistorySummary.of([event for event in events if event.order[0] >= start], board, max(0.0, start))
    if as_json:
        entries = [clean_json(_public(entry)) for entry in actions_of(backend) if entry.at >= start]
        told = [each.public() for each in timeline(summary.events) if isinstance(each, Event)]
        print_json({"schema": SCHEMA, "entries": entries, "events": told, "cache_read": summary.burned})
    elif markdown:
        for line in handover(summary, board, now):
            say(line)
    elif summary.events:
        _print_timeline(summary, board, now)
    else:
        say("Nothing is on record" + (f" since {since}." if since else "."))


@click.command("undo")
@dry_run_option
@json_option
def undo_command(dry_run: bool, as_json: bool) -> None:
    """Take back this repository's last action, if it can."""
    backend = open_backend()
    workspaces = backend.workspaces_of(None)
    with refusals_as_json(as_json):
        plan = plan_undo(workspaces, last_actions(workspaces))
        deliver_by(partial(carry_out_undo, backend), plan, dry_run=dry_run, as_json=as_json)
