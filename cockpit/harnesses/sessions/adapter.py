"""The views and the demo scene of plain sessions. The core makes their rows, from what no harness has claimed."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ...api import Adapter, ChangeSet, Files, Item, ItemContext, Refused

if TYPE_CHECKING:
    from ...api import Scene, View


class Sessions(Adapter[None, None]):
    def read(self, files: Files, previous: None) -> None:
        """A session keeps no journal."""

    def items(self, journals: None, evidence: None, context: ItemContext) -> Iterable[Item]:
        return ()

    def views(self, item: Item) -> "Sequence[View]":
        from ....widgets.sessions import views_of

        return views_of(item)

    def diff(self, item: Item) -> ChangeSet:
        """Always raises `Refused`, with the reason to show if the claims engine has found no diff."""
        if item.claims is None:
            raise Refused("no-diff", "it is older than the setting `recent_days`, so git was not asked")
        raise Refused("no-diff", item.claims.facts.problem if item.claims.facts else "git has not answered yet")

    def scene(self) -> "Scene":
        from .demo import SCENE

        return SCENE


ADAPTER = Sessions()
