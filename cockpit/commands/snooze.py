"""`cockpit snooze`."""

import click

from ...models.errors import BadInput
from ...models.since import seconds_in
from ...models.wording import clock_time
from ..core.action import item_named
from ..core.reading.snoozes import snooze
from ..opening import open_backend
from ..output import say


@click.command("snooze")
@click.argument("name", metavar="ITEM")
@click.option("--for", "span", metavar="TIME", help="30m, 2h or 1d. The settings give the default, an hour.")
@click.option("--off", is_flag=True, help="Put it back in the queue.")
def snooze_command(name: str, span: str | None, off: bool) -> None:
    """Take an item out of the queue for a while. A new reason brings it back at once."""
    backend = open_backend()
    seconds = seconds_in(span) if span else backend.settings.thresholds.snooze_minutes * 60
    if not seconds or seconds > 366 * 86400:
        raise BadInput(f"--for takes 30m, 2h or 1d, up to a year, not {span!r}")
    item, now = backend.named(name, item_named, transcripts=True), backend.clock()
    snooze(backend.reader_of(item.key).workspace.store, item, None if off else now + seconds, now)
    say(
        f"{item.key.id} is back in the queue"
        if off
        else f"{item.key.id} is snoozed until {clock_time(now + seconds, now)}"
    )
