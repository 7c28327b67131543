"""Alerts once when a task nears its ceiling and once when it passes it. A new ceiling resets both alerts."""

import json
from contextlib import suppress

from ....models.board import Board, Item
from ....models.wording import tokens
from ...workspace.store import StoreError
from ..backend import Backend

_TOPIC = "burn.alerts"


def _level(item: Item) -> int:
    if item.burn is None:
        return 0
    return 2 if item.burn.over else int(item.burn.near)


class BurnAlerts:
    """Tracks which burn alerts have been given. For one thread at a time."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._raised: dict[tuple[str, str], int] = {}

    def new(self, board: Board) -> list[str]:
        alerts = []
        for item in board.unfinished:
            if (
                item.burn
                and (level := _level(item))
                and self._is_first(item, json.dumps([*item.key[1:], item.burn.ceiling]), level)
            ):
                where = "is over" if item.burn.over else f"is at {item.burn.share:.0%} of"
                alerts.append(f"{item.key.id} {where} its ceiling of {tokens(item.burn.ceiling or 0)}")
        return alerts

    def _is_first(self, item: Item, name: str, level: int) -> bool:
        if self._raised.get((item.key.root, name), 0) >= level:
            return False
        self._raised[item.key.root, name] = level
        with suppress(StoreError):
            store = self._backend.reader_of(item.key).workspace.store
            if store.recall(_TOPIC).get(name, 0) >= level:
                return False
            store.remember(_TOPIC, {name: level})
        return True
