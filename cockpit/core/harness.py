"""A registered harness: as much as must be known of it in a repository that does not use it."""

import os
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from harness_cockpit.cockpit.core.adapter import Adapter
    from harness_cockpit.cockpit.workspace.files import Files
    from harness_cockpit.models.board import Key


@dataclass(frozen=True)
class Harness:
    # The `harness` of its items' keys.
    name: str
    # Its module `adapter` holds `ADAPTER`.
    package: str
    # Paths whose presence makes a folder a root. What changes under them is bookkeeping, not code.
    markers: tuple[str, ...]
    # For the screen of an empty folder: what it leaves, and where.
    looks_for: tuple[tuple[str, str], ...]
    # The one kind of its items, where two adapters share a name.
    kind: str | None = None
    # An environment variable with which the user names journals that lie elsewhere.
    variable: str = ""
    # A folder in `Workspace.kept` whose presence puts it in use too.
    keeps: str = ""
    # Files that a person keeps, and that count as code. If there are any, they make a root in the markers' place.
    settings: tuple[str, ...] = ()
    # Read even where it has no journals yet.
    always: bool = False
    # The `harness` of rows that the core makes, and that this one has the views for.
    shows: tuple[str, ...] = ()

    @cached_property
    def adapter(self) -> "Adapter[Any, Any]":
        """Imported on first use, so that a harness costs nothing where it is not used."""
        adapter: Adapter[Any, Any] = import_module(f"{self.package}.adapter").ADAPTER
        return adapter

    @property
    def label(self) -> str:
        return f"{self.name} {self.kind}s" if self.kind else self.name

    @property
    def signs(self) -> tuple[str, ...]:
        """The paths that show it to be in use."""
        return self.settings or self.markers

    def is_used(self, files: "Files") -> bool:
        kept = self.keeps and files.kept and os.path.lexists(files.kept / self.keeps)
        return bool(self.always or any(map(files.exists, self.signs)) or os.environ.get(self.variable) or kept)

    def owns(self, key: "Key") -> bool:
        return (key.harness == self.name and self.kind in (None, key.kind)) or key.harness in self.shows
