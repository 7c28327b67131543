"""Pennyfarthing's place in the cockpit."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from harness_cockpit.cockpit.api import Adapter, Files, Item, ItemContext

if TYPE_CHECKING:
    from harness_cockpit.cockpit.api import Scene, View
    from harness_cockpit.models.pennyfarthing.journals import Journals


class PennyfarthingAdapter(Adapter["Journals", None]):
    def read(self, files: Files, previous: "Journals | None") -> "Journals":
        from harness_cockpit.cockpit.harnesses.pennyfarthing.reading import read_journals

        return read_journals(files, previous)

    def items(self, journals: "Journals", evidence: None, context: ItemContext) -> Iterator[Item]:
        from harness_cockpit.models.pennyfarthing.agent_items import agent_items
        from harness_cockpit.models.pennyfarthing.items import story_items

        yield from agent_items(journals, context.root)
        yield from story_items(journals, context.root, context.ledger, context.now)

    def views(self, item: Item) -> "Sequence[View]":
        from harness_cockpit.widgets.pennyfarthing import views_of

        return views_of(item)

    def scene(self) -> "Scene":
        from harness_cockpit.cockpit.harnesses.pennyfarthing.demo import SCENE

        return SCENE


ADAPTER = PennyfarthingAdapter()
