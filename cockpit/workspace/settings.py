"""Finding the user's settings and themes. They are read from the user's config folder and nowhere else."""

from pathlib import Path

from ...models.document import Document
from ...models.errors import Unreadable
from ...models.settings import Settings, read_settings
from ...models.theme import Colours, read_theme
from ...models.wording import spelled
from ...themes import NAMES, built_in
from .files import read_document, require_document
from .locations import Locations


def settings_path(locations: Locations) -> Path:
    return locations.config / "settings.toml"


def settings_document(locations: Locations) -> Document:
    """The settings file, or an empty document if there is none. Raises `Unreadable`."""
    path = str(settings_path(locations))
    return read_document(locations.config, path) or Document.decode(path, b"")


def load_settings(locations: Locations) -> Settings:
    """The user's settings. Raises `Unreadable`."""
    document = settings_document(locations)
    settings = read_settings(document) if document.text else Settings.model_construct()
    if settings.theme in NAMES:
        return settings
    return settings.model_copy(update={"theme": spelled(settings.theme, load_themes(locations))})


def load_themes(locations: Locations) -> dict[str, Colours]:
    """All themes by name: the built-in ones, then the user's. Raises `Unreadable`."""
    themes = dict(built_in())
    for path in sorted(locations.config.glob("themes/[!.]*.toml")):
        if path.stem in themes:
            raise Unreadable(str(path), f'that name is built in; rename the file, and say extends = "{path.stem}"')
        themes[path.stem] = read_theme(require_document(locations.config, str(path)), built_in())
    return themes
