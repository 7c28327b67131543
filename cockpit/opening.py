"""How a command finds the roots that it works on."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import click

from ..models.errors import BadInput, Unreadable
from ..models.remote.address import Address, address_in
from ..models.settings import Settings
from ..models.toml_file import nearest, toml_error
from ..models.wording import listed
from ..themes import NAMES
from .core.backend import Backend
from .core.plugins import harnesses
from .output import complain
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


def split_off_machines(places: Iterable[str | Path], folder: Path) -> tuple[list[Path], list[Address]]:
    """The local paths, and the addresses on other machines. A folder that exists wins, also one named `a:b`."""
    paths, addresses = [], []
    for place in places:
        path = folder / os.path.expanduser(place)  # noqa: PTH111 - never raises
        if ":" in str(place) and not os.path.lexists(path) and (address := address_in(str(place))):
            addresses.append(address)
        else:
            paths.append(path)
    return paths, list(dict.fromkeys(addresses))


def _listed_roots(settings: Settings) -> list[Path]:
    return split_off_machines(settings.repositories, Path.home())[0]


def missing_roots(settings: Settings, locations: Locations) -> Unreadable | None:
    """An error naming the settings' repositories that do not exist, or None. The others still open."""
    missing = [str(each) for each in _listed_roots(settings) if not os.path.isdir(each)]  # noqa: PTH112 - never raises
    cause = f"there is no folder {listed(missing)}"
    return toml_error(settings_document(locations), ["repositories"], cause) if missing else None


def listed_machines(settings: Settings) -> list[Address]:
    return split_off_machines(settings.repositories, Path.home())[1]


def usual_roots(settings: Settings) -> list[Path]:
    """The settings' repositories, after the one that the user is in if that has journals or is a checkout."""
    listed_roots = [each for each in _listed_roots(settings) if os.path.isdir(each)]  # noqa: PTH112
    markers = [marker for harness in harnesses() for marker in harness.signs]
    here = find_root(Path.cwd(), markers) if listed_roots or listed_machines(settings) else None
    markers.append(".git")  # a plain session leaves no journal
    at_work = [here] if here and here != Path.home() and any((here / marker).exists() for marker in markers) else []
    return [*at_work, *listed_roots]


def _refuse_machines(paths: Sequence[Path]) -> None:
    for address in split_off_machines(paths, Path())[1]:
        raise BadInput(f"{address} is on another machine; run this there with `cockpit on {address} COMMAND`")


def repositories_at(paths: Sequence[Path]) -> list[Path]:
    """The roots at `paths`, including each repository in a folder of them. Not for single-repository commands."""
    _refuse_machines(paths)
    signs = [sign for harness in harnesses() for sign in harness.signs]
    return [root for path in paths or [Path.cwd()] for root in roots_at(path, signs)]


def places_to_open(paths: Sequence[Path], settings: Settings) -> tuple[list[Path], list[Address]]:
    """The local roots and the other machines that `paths` name, or else that the settings do."""
    local, machines = split_off_machines(paths, Path()) if paths else (usual_roots(settings), listed_machines(settings))
    return repositories_at(local) if local or not machines else [], machines


def open_all(paths: Sequence[Path], *, read_only: bool = False, machines: bool = False) -> Backend:
    """Opens every repository, for commands that show the whole board. `machines` says if this one can show others'."""
    locations = Locations.of_user()
    settings = checked_settings(locations)
    roots, addresses = places_to_open(paths, settings)
    if addresses and not machines:
        roots = repositories_at(paths or roots)
        complain(f"left out {listed(list(map(str, addresses)))}; use `cockpit on HOST:PATH COMMAND` for those")
    backend = Backend.open(roots, harnesses(), locations, read_only=read_only, settings=settings)
    if not paths and (missing := missing_roots(settings, locations)):
        note = f"in the settings' {missing.cause}"
        backend.readers[0].note_limit("settings", note) if roots else complain(note)
    return replace(backend, machines=addresses) if machines else backend


def open_backend(paths: Sequence[Path] = (), *, read_only: bool = False) -> Backend:
    """Opens the roots of `paths` (default: the current folder) with the user's settings, for a command."""
    _refuse_machines(paths)
    locations = Locations.of_user()
    settings = checked_settings(locations)
    return Backend.open(paths or [Path.cwd()], harnesses(), locations, read_only=read_only, settings=settings)
