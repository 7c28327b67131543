"""Saves what was typed into a form and not yet written. If the store fails, the form works without a draft."""

import json
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from ....models.board import Key
from ...workspace.store import Store, StoreError

_TOPIC = "drafts"
# One thread keeps the saves in order and off the screen's thread, and Python waits for it before it exits.
_SAVER = ThreadPoolExecutor(1, "drafts")


Result = TypeVar("Result")


def in_turn(work: Callable[[], Result]) -> Future[Result]:
    """Runs `work` on the saving thread, after every save that is already queued."""
    return _SAVER.submit(work)


def wait_for_saves() -> None:
    in_turn(lambda: None).result()


class Draft:
    def __init__(self, store: Store, key: Key, form: str, owner: str) -> None:
        self._store, self._name = store, json.dumps([*key[1:], form, *filter(None, [owner])])
        self._unsaved: list[Mapping[str, str]] = []

    def load(self) -> Future[dict[str, str]]:
        return in_turn(self._read)

    def _read(self) -> dict[str, str]:
        try:
            return dict(self._store.recall(_TOPIC).get(self._name, {}))
        except StoreError:
            return {}

    def save(self, values: Mapping[str, str]) -> None:
        """Queues a save and returns at once. Saving no values deletes the draft."""
        self._unsaved.append(values)
        _SAVER.submit(self._write_newest)

    def _write_newest(self) -> None:
        if waiting := len(self._unsaved):
            values = self._unsaved[waiting - 1]
            del self._unsaved[:waiting]
            with suppress(StoreError):
                self._store.remember(_TOPIC, {self._name: dict(values) or None})
