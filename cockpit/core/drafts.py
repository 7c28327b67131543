"""What was typed into a form and not yet written. A store that is out of order costs the draft, not the form."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from harness_cockpit.cockpit.workspace.store import Store, StoreError
from harness_cockpit.models.board import Key

_TOPIC = "drafts"


@dataclass(frozen=True)
class Draft:
    store: Store
    key: Key
    action: str

    @property
    def _name(self) -> str:
        return json.dumps([*self.key[1:], self.action])

    def load(self) -> dict[str, str]:
        try:
            return dict(self.store.recall(_TOPIC).get(self._name, {}))
        except StoreError:
            return {}

    def save(self, values: Mapping[str, str]) -> None:
        """Saving nothing forgets the draft."""
        with suppress(StoreError):
            self.store.remember(_TOPIC, {self._name: dict(values) or None})
