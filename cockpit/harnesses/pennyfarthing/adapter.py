"""The Pennyfarthing adapter."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ...api import Adapter, Files, Item, ItemContext

if TYPE_CHECKING:
    from ....models.pennyfarthing.journals import Journals
    from ...api import Scene, View


class PennyfarthingAdapter(Adapter["Journals", None]):
    def read(self, files: Files, previous: "Journals | None") -> "Journals":
        from .reading import read_journals

        return read_journals(files, previous)

    def items(self, journals: "Journals", evidence: None, context: ItemContext) -> Iterator[Item]:
        from ....models.pennyfarthing.agent_items import agent_items
        from ....models.pennyfarthing.items import story_items

        yield from agent_items(journals, context.root)
        yield from story_items(journals, context.root, context.ledger, context.now)

    def views(self, item: Item) -> "Sequence[View]":
        from ....widgets.pennyfarthing import views_of

        return views_of(item)

    def scene(self) -> "Scene":
        from .demo import SCENE

        return SCENE


ADAPTER = PennyfarthingAdapter()
