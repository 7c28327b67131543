"""Stands in for the adapter of a plug-in that could not be loaded."""

from collections.abc import Iterable

from ...models.board import UNREADABLE, Detail, Item, Key, Tone
from ...models.findings import error
from ..workspace.files import Files
from .adapter import Adapter, ItemContext


class FailedPlugin(Adapter[bool, None]):
    """An adapter with one row, which shows the load error."""

    def __init__(self, name: str, harness: str, kind: str | None, cause: str) -> None:
        self._name, self._key = name, (harness, kind or "plug-in", name)
        self.problem = f"the plug-in {name} failed to load: {cause}"

    def read(self, files: Files, previous: bool | None) -> bool:
        return True

    def items(self, journals: bool, evidence: None, context: ItemContext) -> Iterable[Item]:
        yield Item(
            key=Key(context.root, *self._key),
            title=self._name,
            path=".",
            state=UNREADABLE,
            tone=Tone.BAD,
            detail=Detail(),
            findings=(error("plugin-failed", self.problem),),
            idle=True,
        )
