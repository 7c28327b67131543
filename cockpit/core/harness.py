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
    """Describes a harness plug-in: its name, its package, and the paths that show it to be in use."""

    # The `harness` field of its items' keys.
    name: str
    # The package whose module `adapter` defines `ADAPTER`.
    package: str
    # Paths that show the harness is in use, and make their folder a root. Changes under them are not counted as code.
    markers: tuple[str, ...]
    # (what, where) pairs that the empty board lists, to say which files the harness reads.
    looks_for: tuple[tuple[str, str], ...]
    # The `kind` of all its items. Needed only where two adapters share a name.
    kind: str | None = None
    # An environment variable with which the user names journals that lie elsewhere.
    variable: str = ""
    # A folder in `Workspace.kept`. If it exists, the harness is in use too.
    keeps: str = ""
    # Configuration files, which count as code. If given, they replace `markers` as the sign that the harness is in use.
    settings: tuple[str, ...] = ()
    # Whether to read the harness even where no marker exists.
    always: bool = False
    # The `harness` names of rows that the core makes and this adapter draws.
    shows: tuple[str, ...] = ()
    # The word in `cockpit <command> ...` that groups its commands. Defaults to `name`.
    command: str = ""
    # That group's line in `cockpit --help`.
    command_help: str = ""
    # Those of its commands that also run as `cockpit <alias>`, unlisted.
    aliases: tuple[str, ...] = ()
    # An agent that two harnesses could claim goes to the one with the lower number. Built-in ones come first.
    order: int = 100
    # Why its entry point could not be loaded.
    load_error: str = ""
    # Paths that other tools use too. Where one exists the adapter is asked, but it makes no root and stays code.
    hints: tuple[str, ...] = ()

    @classmethod
    def failed(cls, entry_point: str, cause: str) -> "Harness":
        return cls("plug-in", entry_point, (), (), kind=entry_point, always=True, load_error=cause)

    @cached_property
    def adapter(self) -> "Adapter[Any, Any]":
        """The adapter, imported on first use so that an unused harness costs nothing. A `FailedPlugin` on error."""
        cause = self.load_error
        if not cause:
            try:
                adapter: Adapter[Any, Any] = import_module(f"{self.package}.adapter").ADAPTER
                if not self.is_built_in:  # call both now, so that an error in them fails this plug-in alone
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
        found = self.always or any(map(files.exists, (*self.signs, *self.hints)))
        return bool(found or os.environ.get(self.variable) or kept)

    def owns(self, key: "Key") -> bool:
        return (key.harness == self.name and self.kind in (None, key.kind)) or key.harness in self.shows

    def shares_items_with(self, other: "Harness") -> bool:
        same_kind = None in (self.kind, other.kind) or self.kind == other.kind
        return (self.name == other.name and same_kind) or self.name in other.shows
