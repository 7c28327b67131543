"""`cockpit watch`."""

import json
from pathlib import Path
from queue import SimpleQueue

import click

from ...models.board import Board
from ...models.history.events import Event
from ...models.history.summary import time_words
from ...models.log import ActionOutcome
from ...models.wording import clean_json, instant
from ..core.backend import Backend
from ..core.history.alert_runner import AlertRunner
from ..core.history.observer import News, Observer
from ..core.history.reports import actions_of
from ..core.live.board import LiveBoard
from ..core.verifying.automatic import AutomaticVerify
from ..core.verifying.queue import VerifyQueue
from ..opening import open_all, paths_argument
from ..output import complain, say


def to_print(backend: Backend, news: News, printed: set[int]) -> list[Event]:
    """The new events and the ended actions that are not in `printed`, by time. Adds those actions to `printed`."""
    acted = [
        entry for entry in actions_of(backend) if entry.id not in printed and entry.outcome is not ActionOutcome.STARTED
    ]
    printed.update(entry.id for entry in acted)
    return sorted((*map(Event.of_action, acted), *news.events), key=lambda event: event.order)


@click.command("watch")
@paths_argument
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object on each line.")
def watch_command(paths: tuple[Path, ...], as_json: bool) -> None:
    """Print each event as it happens. It also runs your alert command, until it is stopped."""
    backend, arrivals = open_all(paths), SimpleQueue[News]()
    printed = {entry.id for entry in actions_of(backend)}
    observer, alert_runner = (
        Observer(backend, arrivals.put, looking=False),
        AlertRunner(backend.settings.alerts.command, complain),
    )
    queue = VerifyQueue(backend, lambda _job: live.reread_reviews())
    automatic = AutomaticVerify(backend, queue)

    def offer(board: Board) -> None:
        observer.offer(board)
        automatic.offer(board)

    live: LiveBoard = LiveBoard(backend, offer)
    live.start()
    observer.start()
    try:
        while news := arrivals.get():
            now, board = backend.clock(), news.board
            alert_runner.send(news.own)
            for event in to_print(backend, news, printed):
                words = f"{time_words(event, now)}  {board.name_of(event.key, event.title)}  {event.words}"
                say(json.dumps(event.public()) if as_json else words)
            if news.summary:
                watching = {
                    "event": "watching",
                    "at": instant(now),
                    "queue": [item.key._asdict() for item in board.queue],
                }
                say(json.dumps(clean_json(watching)) if as_json else f"Watching: {board.headline}")
    finally:
        live.stop()
        queue.close()
        observer.stop()
