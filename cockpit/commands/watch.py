"""`cockpit watch` and `cockpit snooze`."""

import json
from pathlib import Path
from queue import SimpleQueue

import click

from harness_cockpit.cockpit.commands.opening import open_all, open_desk, paths_argument
from harness_cockpit.cockpit.commands.output import complain, say
from harness_cockpit.cockpit.core.action import item_named
from harness_cockpit.cockpit.core.desk import Desk
from harness_cockpit.cockpit.core.history.courier import Courier
from harness_cockpit.cockpit.core.history.observer import News, Observer
from harness_cockpit.cockpit.core.history.reports import actions_of
from harness_cockpit.cockpit.core.live import LiveBoard
from harness_cockpit.cockpit.core.snoozes import snooze
from harness_cockpit.models.errors import BadInput
from harness_cockpit.models.history.events import Event
from harness_cockpit.models.history.summary import time_words
from harness_cockpit.models.log import Outcome
from harness_cockpit.models.moments import seconds_in
from harness_cockpit.models.wording import clock_time, instant


def to_print(desk: Desk, news: News, printed: set[int]) -> list[Event]:
    """The news, and the actions that have ended and are not in `printed`, by their times. It adds those to it."""
    acted = [entry for entry in actions_of(desk) if entry.id not in printed and entry.outcome is not Outcome.STARTED]
    printed.update(entry.id for entry in acted)
    return sorted((*map(Event.of_action, acted), *news.events), key=lambda event: event.order)


@click.command("watch")
@paths_argument
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object on each line.")
def watch_command(paths: tuple[Path, ...], as_json: bool) -> None:
    """Print each event as it happens, and run your alert command, until it is stopped."""
    desk, arrivals = open_all(paths), SimpleQueue[News]()
    printed = {entry.id for entry in actions_of(desk)}
    observer, courier = Observer(desk, arrivals.put, looking=False), Courier(desk.settings.alerts.command, complain)
    live = LiveBoard(desk, observer.offer)
    live.start()
    observer.start()
    try:
        while news := arrivals.get():
            now, board = desk.clock(), news.board
            courier.send(news.calls(news.own))
            for event in to_print(desk, news, printed):
                words = f"{time_words(event, now)}  {board.name_of(event.key)}  {event.words}"
                say(json.dumps(event.public()) if as_json else words)
            if news.summary:
                watching = {
                    "event": "watching",
                    "at": instant(now),
                    "queue": [item.key._asdict() for item in board.queue],
                }
                say(json.dumps(watching) if as_json else f"Watching: {board.headline}")
    finally:
        live.stop()
        observer.stop()


@click.command("snooze")
@click.argument("name", metavar="ITEM")
@click.option("--for", "span", metavar="TIME", help="30m, 2h or 1d. The settings give the default, an hour.")
@click.option("--off", is_flag=True, help="Put it back in the queue.")
def snooze_command(name: str, span: str | None, off: bool) -> None:
    """Take an item out of the queue for a while. A new reason brings it back at once."""
    desk = open_desk()
    seconds = seconds_in(span) if span else desk.settings.thresholds.snooze_minutes * 60
    if not seconds or seconds > 366 * 86400:
        raise BadInput(f"--for takes 30m, 2h or 1d, up to a year, not {span!r}")
    item, now = desk.named(name, item_named, transcripts=True), desk.clock()
    snooze(desk.reader_of(item.key).workspace.store, item, None if off else now + seconds, now)
    say(
        f"{item.key.id} is back in the queue"
        if off
        else f"{item.key.id} is snoozed until {clock_time(now + seconds, now)}"
    )
