"""A screen with one view that can be searched."""

from typing import ClassVar

from textual.binding import BindingType

from ...widgets.search_bar import Searchable, SearchBar
from .base import Movable, Result
from .keys import bindings


class Searching(Movable[Result]):
    """Call `search_in` first, and compose `search_bar`."""

    BINDINGS: ClassVar[list[BindingType]] = [*bindings("filter", "next_match", "previous_match")]

    def search_in(self, view: Searchable) -> None:
        self._searched, self.search_bar = view, SearchBar(view)

    def action_filter(self) -> None:
        self.search_bar.open()

    def action_next_match(self) -> None:
        self.find_in(self._searched, 1)

    def action_previous_match(self) -> None:
        self.find_in(self._searched, -1)

    def action_back(self) -> None:
        self.search_bar.cancel() if self.search_bar.display else self.dismiss(None)
