"""Which commands test a piece of work, and where they come from."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ....models.board import Item
from ....models.errors import Unreadable
from ....models.verifying.items import place_of
from ....models.verifying.suggestions import from_agents, from_project
from ...workspace.files import read_document
from .repository import Repository

BRIEF, SETTINGS, LEAD, AGENT, PROJECT = "the brief", "your settings", "you", "the agent's runs", "the project's files"


class Chosen(NamedTuple):
    commands: tuple[str, ...] = ()
    source: str = ""

    @property
    def is_suggested(self) -> bool:
        """Nobody has said how this work is tested, so what the lead types in its place is kept for the next."""
        return self.source not in (BRIEF, SETTINGS)


def _of_project(folder: Path) -> str:
    def text_of(name: str) -> str:
        with suppress(Unreadable):
            return document.text if (document := read_document(folder, name)) else ""
        return ""

    with suppress(OSError):
        return from_project(os.listdir(folder), text_of)  # noqa: PTH208
    return ""


def commands_for(item: Item, repository: Repository, given: Sequence[str] = ()) -> Chosen:
    """Raises `StoreError`."""
    if given:
        return Chosen(tuple(given), LEAD)
    if usual := repository.usual_commands(item):
        return Chosen(usual, BRIEF if item.work and item.work.verify else SETTINGS)
    records, checkout = repository.records(), place_of(item).checkout
    if typed := records.asked(item.key) or records.typed():
        return Chosen(tuple(typed), LEAD)
    agents = (item.work and item.work.agents) or ()
    if command := from_agents(agents, checkout):
        return Chosen((command,), AGENT)
    if command := _of_project(Path(checkout)) or _of_project(repository.workspace.root):
        return Chosen((command,), PROJECT)
    # Last, since the command also gates the landing, and a few tests miss what the work breaks elsewhere.
    command = from_agents(agents, checkout, partial=True)
    return Chosen((command,), AGENT) if command else Chosen()
