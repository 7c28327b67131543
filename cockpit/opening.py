"""How a command finds the roots that it works on."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from ..models.errors import Unreadable
from ..models.settings import Settings
from ..models.toml_file import nearest, toml_error
from ..models.wording import listed
from ..themes import NAMES
from .core.backend import Backend
from .core.plugins import harnesses
from .workspace.locations import Locations
from .workspace.settings import load_settings, load_themes, settings_document
from .workspace.workspace import find_root, roots_at

paths_argument = click.argument("paths", nargs=-1, metavar="[PATH...]", type=click.Path(path_type=Path))


def checked_settings(locations: Locations) -> Settings:
    """The user's settings, after checking that their theme and rebound actions exist. Raises `Unreadable`."""
    settings = load_settings(locations)
    if settings.theme not in NAMES and settings.theme not in (themes := load_themes(locations)):
        cause = f"there is no theme {settings.theme:.60}; {nearest(settings.theme, themes)}"
        raise toml_error(settings_document(locations), ["theme"], cause)
    if settings.keys:
        from .screens.rebinding import key_faults  # slow to import

        for name, cause in key_faults(settings.keys, harnesses()):
            raise toml_error(settings_document(locations), ["keys", name], cause)
    return settings


def _listed_roots(settings: Settings) -> list[Path]:
    return [Path.home() / os.path.expanduser(each) for each in settings.repositories]  # noqa: PTH111 - never raises


def missing_roots(settings: Settings, locations: Locations) -> Unreadable | None:
    """An error naming the settings' repositories that do not exist, or None. The others still open."""
    missing = [str(each) for each in _listed_roots(settings) if not os.path.isdir(each)]  # noqa: PTH112 - never raises
    cause = f"there is no folder {listed(missing)}"
    return toml_error(settings_document(locations), ["repositories"], cause) if missing else None


def usual_roots(settings: Settings) -> list[Path]:
    """The settings' repositories, after the one that the user is in if that has journals or is a checkout."""
    listed_roots = [each for each in _listed_roots(settings) if os.path.isdir(each)]  # noqa: PTH112
    markers = [marker for harness in harnesses() for marker in harness.signs]
    here = find_root(Path.cwd(), markers) if listed_roots else None
    markers.append(".git")  # a plain session leaves no journal
    at_work = [here] if here and here != Path.home() and any((here / marker).exists() for marker in markers) else []
    return [*at_work, *listed_roots]


def repositories_at(paths: Sequence[Path]) -> list[Path]:
    """The roots at `paths`, including each repository in a folder of them. Not for single-repository commands."""
    signs = [sign for harness in harnesses() for sign in harness.signs]
    return [root for path in paths or [Path.cwd()] for root in roots_at(path, signs)]


def open_all(paths: Sequence[Path], *, read_only: bool = False) -> Backend:
    """Opens every repository, for commands that show the whole board."""
    locations = Locations.of_user()
    backend = open_backend(repositories_at(paths or usual_roots(load_settings(locations))), read_only=read_only)
    if not paths and (missing := missing_roots(backend.settings, locations)):
        backend.readers[0].note_limit("settings", f"in the settings' {missing.cause}")
    return backend


def open_backend(paths: Sequence[Path] = (), *, read_only: bool = False) -> Backend:
    """Opens the roots of `paths` (default: the current folder) with the user's settings, for a command."""
    locations = Locations.of_user()
    settings = checked_settings(locations)
    return Backend.open(paths or [Path.cwd()], harnesses(), locations, read_only=read_only, settings=settings)
