"""Needs that the lead has put off."""

import json

from ....models.board import Item, Snooze
from ....models.errors import Refused
from ...workspace.presence_files import announce
from ...workspace.store import Store

_TOPIC = "snoozes"


def snoozes_in(store: Store) -> dict[tuple[str, ...], Snooze]:
    """The stored snoozes, by (harness, kind, id)."""
    return {tuple(json.loads(name)): Snooze(**saved) for name, saved in store.recall(_TOPIC).items()}


def snooze(store: Store, item: Item, until: float | None, now: float) -> None:
    """Snoozes the item's need until `until`; None ends the snooze. Also deletes expired snoozes."""
    need = item.snooze.need if item.snooze else item.need
    if need is None:
        raise Refused("no-need", f"{item.key.id} does not need you")
    ended = {json.dumps(key): None for key, each in snoozes_in(store).items() if each.until <= now}
    saved = Snooze(need=need, until=until).model_dump(mode="json") if until else None
    store.remember(_TOPIC, {**ended, json.dumps(item.key[1:]): saved})
    announce(store.path.parent)
