"""Describes a harness: its name, and the paths that show it to be in use. Its adapter is imported only then."""

import os
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ...models.board import Key
    from ..workspace.files import Files
    from .adapter import Adapter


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
    # Its commands are `cockpit <command> ...`. Empty for its `name`.
    command: str = ""
    # Their line in `cockpit --help`.
    command_help: str = ""
    # Those of its commands that also run as `cockpit <alias>`, unlisted.
    aliases: tuple[str, ...] = ()
    # An agent that two harnesses could claim goes to the one with the lower number. Built-in ones come first.
    order: int = 100
    # Why its entry point could not be loaded.
    load_error: str = ""

    @classmethod
    def failed(cls, entry_point: str, cause: str) -> "Harness":
        return cls("plug-in", entry_point, (), (), kind=entry_point, always=True, load_error=cause)

    @cached_property
    def adapter(self) -> "Adapter[Any, Any]":
        """Imported on first use, so that a harness costs nothing where it is not used."""
        cause = self.load_error
        if not cause:
            try:
                adapter: Adapter[Any, Any] = import_module(f"{self.package}.adapter").ADAPTER
                if not self.is_built_in:  # so that a fault in these shows here, and stops no other harness's
                    adapter.actions()
                    adapter.commands()
                return adapter
            except (Exception, SystemExit) as fault:
                cause = f"{self.package}.adapter raised {fault!r}"
        from .failed_plugin import FailedPlugin

        return FailedPlugin(self.package if self.load_error else self.name, self.name, self.kind, cause)

    @property
    def is_built_in(self) -> bool:
        return self.package.startswith("harness_cockpit.")

    @property
    def command_name(self) -> str:
        return self.command or self.name

    @property
    def label(self) -> str:
        return f"{self.name} {self.kind}s" if self.kind and not self.load_error else self.name

    @property
    def signs(self) -> tuple[str, ...]:
        """The paths that show it to be in use."""
        return self.settings or self.markers

    def is_used(self, files: "Files") -> bool:
        kept = self.keeps and files.kept and os.path.lexists(files.kept / self.keeps)
        return bool(self.always or any(map(files.exists, self.signs)) or os.environ.get(self.variable) or kept)

    def owns(self, key: "Key") -> bool:
        return (key.harness == self.name and self.kind in (None, key.kind)) or key.harness in self.shows

    def shares_items_with(self, other: "Harness") -> bool:
        same_kind = None in (self.kind, other.kind) or self.kind == other.kind
        return (self.name == other.name and same_kind) or self.name in other.shows
